apiVersion: v2
name: cairn
description: A physics server for voxel games, as one lasting world or as an Agones Fleet of matches
type: application
version: 0.1.0
appVersion: 0.1.0
