"""A shape's demand by Cairn, from the program that $CAIRN names."""

import csv
import json
import math
import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from shapes import Cell, Cells, Shape

PROGRAM = os.environ.get("CAIRN", str(Path(__file__).resolve().parents[2] / "build" / "cairn"))
LEAST_SPAN = 0.1
MODEL_ROOM = (2048, 2048, 2048)

Rows = dict[Cell, dict[str, str]]


def preamble(size: Iterable[int], span: float) -> str:
    world = f"[world]\nsize = {list(size)}\ncollapse = false\n"
    return world + f'[materials.sample]\nkind = "solid"\nweight = 1\nspan = {span}\nheight = 1e9\n'


def fills(cells: Cells, material: str) -> Iterator[str]:
    """An edit for each row of cells along x."""
    for x, y, z in sorted(cells):
        if (x - 1, y, z) not in cells:
            end = x
            while (end + 1, y, z) in cells:
                end += 1
            yield f'[[edit]]\nbox = {[[x, y, z], [end, y, z]]}\nmaterial = "{material}"\n'


def scene_of(shape: Shape, span: float) -> str:
    anchors = shape.anchors()
    size = [max(values) + 1 for values in zip(*shape.blocks, *anchors, *shape.water, strict=True)]
    size[0] += 1  # The world's side would take the push of a lake off a wall that touched it.
    edits = [*fills(anchors, "bedrock"), *fills(shape.blocks, "sample"), *fills(shape.water, "water")]
    return preamble(size, span) + "".join(edits)


def analyse(scene: str, folder: Path) -> tuple[Rows, float]:
    """The dump's row for each block, and the seconds of the first analysis."""
    source, dump = folder / "scene.toml", folder / "cells.csv"
    source.write_text(scene, encoding="utf-8")
    command = [PROGRAM, "run", str(source), "--ticks", "0", "--threads", "1", "--json", "--dump", str(dump)]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 0:
        raise RuntimeError(f"cairn run failed: {run.stderr.strip()}")
    with dump.open(newline="") as file:
        blocks = (row for row in csv.DictReader(file) if row["material"] == "sample")
        rows = {(int(row["x"]), int(row["y"]), int(row["z"])): row for row in blocks}
    return rows, json.loads(run.stdout)["first_analysis_seconds"]


def load_model(path: Path, folder: Path) -> Shape:
    """A .vox file set down on the floor, less the blocks that nothing holds."""
    quoted = json.dumps(str(path.resolve()), ensure_ascii=False)
    edit = f'[[edit]]\nvox = {quoted}\nat = [0, 0, 0]\nmaterial = "sample"\n'
    placed, _ = analyse(preamble(MODEL_ROOM, span=1) + edit, folder)
    if not placed:
        raise RuntimeError(f"{path} has no voxels")
    lift = 1 - min(y for _, y, _ in placed)
    whole = Shape(path.stem, frozenset((x, y + lift, z) for x, y, z in placed))
    rows, _ = analyse(scene_of(whole, span=1), folder)
    return Shape(path.stem, frozenset(cell for cell, row in rows.items() if row["generation"] != "-1"))


def measure(shape: Shape, expected_demand: float, folder: Path) -> tuple[float, float]:
    """The demand, and the seconds of the first analysis."""
    # Aim at a utilisation of 4. Near or below 1 it may not be a solved figure, and none is stored above 63.
    span = max(LEAST_SPAN, math.sqrt(max(expected_demand, 0) / 4))
    rows, seconds = analyse(scene_of(shape, span), folder)
    return max(float(row["utilisation"]) for row in rows.values()) * span**2, seconds
