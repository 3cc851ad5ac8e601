#pragma once

#include "cairn/disk/v1/disk.pb.h"
#include "proto/geometry.hpp"
#include "sim/engine/engine.hpp"

/// A simulation's state as messages. Reading throws proto::Malformed or std::invalid_argument.
namespace cairn::formats {

/// Of worlds, recordings and bakes alike, since all three hold a Setup and a Progress.
inline constexpr std::uint32_t format_version = 2;

using Numbers = google::protobuf::RepeatedField<std::int32_t>;

/// For a cell or a chunk.
template <class Pos>
void append(const Pos& pos, Numbers* to) {
  for (const std::int32_t part : {pos.x, pos.y, pos.z}) to->Add(part);
}
/// There must be three numbers for each of `count` positions.
std::vector<sim::CellPos> read_positions(const Numbers& from, std::size_t count);

/// Only the materials, the reactions and the rules for players.
disk::v1::Setup encode_amendable(const sim::Scene& scene);
sim::Scene read_amendable(const disk::v1::Setup& setup);
disk::v1::Setup encode_setup(const sim::Engine& simulation);
/// The same in two parts. A scene's edits may hold whole models, but never change, so another thread can add them.
disk::v1::Setup encode_setup_without_edits(const sim::Engine& simulation);
void add_edits(std::span<const sim::TimedEdit> edits, disk::v1::Setup& setup);
sim::Scene read_scene(const disk::v1::Setup& setup);

disk::v1::Progress encode_progress(const sim::Progress& progress);
/// `version` is that of the file.
sim::Progress read_progress(disk::v1::Progress progress, std::uint32_t version = format_version);
/// Without its chunks.
sim::Saved read_saved(const disk::v1::Setup& setup, const disk::v1::Progress& progress, std::uint32_t version);

using Chunks = std::vector<disk::v1::Chunk>;

disk::v1::Chunk encode_chunk(sim::ChunkPos pos, const sim::Chunk& cells);
/// Hands over each chunk that is not blank, some at a time.
void encode_all_chunks(sim::Engine& simulation, const std::function<void(Chunks)>& take);

/// Null if it is damaged.
std::unique_ptr<sim::Chunk> decode_chunk(const disk::v1::Chunk& chunk);
/// Adds the sound chunks to `decoded`, and returns the others' positions.
std::vector<sim::ChunkPos> decode_chunks(const Chunks& chunks, sim::Workers& workers,
                                         std::vector<sim::ChunkDiff>& decoded);

}  // namespace cairn::formats
