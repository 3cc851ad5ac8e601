"""A shape's demand by finite elements: CalculiX, with one 8-node brick to a block."""

import math
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from shapes import Cell, Cells, Shape

# Plain bricks (C3D8) are too stiff in bending when a member is one block thick.
ELEMENT = "C3D8I"
POISSON_RATIO = 0.25

# Corners, faces and integration points, each in CalculiX's order.
CORNERS = ((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1))
FACES = ((0, 0, -1), (0, 0, 1), (0, -1, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0))
POINTS = tuple((x, y, z) for z in (-1, 1) for y in (-1, 1) for x in (-1, 1))

# For each face, the weights that extrapolate from the integration points to its centre.
FACE_WEIGHTS = [[(1 + math.sqrt(3) * (x * i + y * j + z * k)) / 8 for x, y, z in POINTS] for i, j, k in FACES]

Node = tuple[Cell, Cell]  # Its position, and the least of the blocks that share it.


def moved(cell: Cell, step: Cell) -> Cell:
    return cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]


def node_at(position: Cell, block: Cell, blocks: Cells) -> Node:
    """Blocks share a corner only if faces around it join them, since an edge alone holds nothing."""
    around = blocks & {moved(position, (-x, -y, -z)) for x, y, z in CORNERS}
    joined = [block]
    for member in joined:
        joined += [other for face in FACES if (other := moved(member, face)) in around and other not in joined]
    return position, min(joined)


def corners_of(face: Cell) -> list[Cell]:
    axis = [abs(step) for step in face].index(1)
    return [corner for corner in CORNERS if corner[axis] == (face[axis] > 0)]


def fixed_nodes(shape: Shape) -> set[Node]:
    anchors = shape.anchors()
    held = [(block, face) for block in shape.blocks for face in FACES if moved(block, face) in anchors]
    return {node_at(moved(block, corner), block, shape.blocks) for block, face in held for corner in corners_of(face)}


def water_pressures(blocks: Sequence[Cell], water: Cells) -> Iterator[str]:
    surface = max((y + 1 for _, y, _ in water), default=0)
    for element, block in enumerate(blocks, 1):
        for side, face in enumerate(FACES, 1):
            if moved(block, face) in water:
                yield f"{element},P{side},{surface - (block[1] + 0.5 + face[1] / 2)}"


def input_lines(shape: Shape) -> Iterator[str]:
    blocks = sorted(shape.blocks)
    elements = [[node_at(moved(block, corner), block, shape.blocks) for corner in CORNERS] for block in blocks]
    numbers = {node: number for number, node in enumerate(sorted({node for nodes in elements for node in nodes}), 1)}
    yield "*NODE"
    yield from (f"{number},{x},{y},{z}" for ((x, y, z), _), number in numbers.items())
    yield f"*ELEMENT,TYPE={ELEMENT},ELSET=BLOCKS"
    for element, nodes in enumerate(elements, 1):
        yield ",".join(map(str, [element, *(numbers[node] for node in nodes)]))
    yield "*BOUNDARY"
    yield from (f"{numbers[node]},1,3" for node in sorted(fixed_nodes(shape)))
    yield from ("*MATERIAL,NAME=SOLID", "*ELASTIC", f"1e6,{POISSON_RATIO}", "*DENSITY", "1.")
    yield "*SOLID SECTION,ELSET=BLOCKS,MATERIAL=SOLID"
    yield from ("*STEP", "*STATIC", "*DLOAD", "BLOCKS,GRAV,1.,0.,-1.,0.")
    yield from water_pressures(blocks, shape.water)
    yield from ("*EL PRINT,ELSET=BLOCKS", "S", "*END STEP")


def principal_tension(stress: Sequence[float]) -> float:
    """The greatest eigenvalue, by the trigonometric solution of the cubic."""
    xx, yy, zz, xy, xz, yz = stress
    mean = (xx + yy + zz) / 3
    xx, yy, zz = xx - mean, yy - mean, zz - mean
    radius = math.sqrt((xx * xx + yy * yy + zz * zz) / 6 + (xy * xy + xz * xz + yz * yz) / 3)
    if radius < 1e-12:
        return mean
    determinant = xx * yy * zz + 2 * xy * xz * yz - xx * yz * yz - yy * xz * xz - zz * xy * xy
    cosine = max(-1.0, min(1.0, determinant / (2 * radius**3)))
    return mean + 2 * radius * math.cos(math.acos(cosine) / 3)


def face_tensions(stresses: Sequence[Sequence[float]]) -> Iterator[float]:
    for first in range(0, len(stresses), len(POINTS)):
        components = list(zip(*stresses[first : first + len(POINTS)], strict=True))
        for weights in FACE_WEIGHTS:
            yield principal_tension([sum(w * v for w, v in zip(weights, part, strict=True)) for part in components])


def read_stresses(path: Path) -> list[list[float]]:
    rows = map(str.split, path.read_text().splitlines())
    return [[float(word) for word in row[2:8]] for row in rows if row and row[0].isdigit()]


def measure(shape: Shape, folder: Path) -> tuple[float, float]:
    """The demand, and the seconds for which CalculiX ran."""
    (folder / "shape.inp").write_text("\n".join(input_lines(shape)) + "\n")
    environment = {"PATH": os.environ["PATH"], "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    run = subprocess.run(["ccx", "shape"], cwd=folder, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    stresses = read_stresses(folder / "shape.dat") if run.returncode == 0 else []
    if len(stresses) != len(POINTS) * len(shape.blocks):
        raise RuntimeError(f"CalculiX did not solve {shape.name}:\n{run.stdout[-1000:]}{run.stderr}")
    return max(face_tensions(stresses)) / 3, seconds
