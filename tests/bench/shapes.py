"""The structures that calculix.py measures."""

import itertools
import math
from dataclasses import dataclass

Cell = tuple[int, int, int]
Cells = frozenset[Cell]


@dataclass(frozen=True)
class Shape:
    """Blocks of weight 1 over a floor at y = 0. Any water is one lake, at rest."""

    name: str
    blocks: Cells
    banks: Cells = frozenset()
    water: Cells = frozenset()

    def anchors(self) -> Cells:
        return self.banks | {(x, 0, z) for x, _, z in self.blocks | self.water}


def cuboid(corner: Cell, size: Cell) -> Cells:
    xs, ys, zs = (range(start, start + length) for start, length in zip(corner, size, strict=True))
    return frozenset(itertools.product(xs, ys, zs))


def cantilever(length: int, thickness: int) -> Shape:
    beam = cuboid((1, 4, 0), (length, thickness, thickness))
    return Shape(f"cantilever, {thickness} thick", beam, cuboid((0, 4, 0), (1, thickness, thickness)))


def plate(side: int) -> Shape:
    slab = cuboid((1, 4, 1), (side, 1, side))
    return Shape("clamped plate", slab, cuboid((0, 4, 0), (side + 2, 1, side + 2)) - slab)


def decks(length: int, width: int) -> list[Shape]:
    level = 6
    road = cuboid((1, level, 0), (length, 1, width))
    banks = cuboid((0, level, 0), (length + 2, 1, width)) - road
    pillar = cuboid((length // 4, 1, width // 2), (1, level - 1, 1))
    return [Shape("deck between banks", road, banks), Shape("deck on a pillar", road | pillar, banks)]


def in_shell(radius: int, *offset: int) -> bool:
    """Whether a point lies in the outer two cells of a disc or a ball."""
    return 0 <= radius - math.hypot(*offset) < 2


def arches(radius: int, width: int) -> list[Shape]:
    bounds = cuboid((0, 1, 0), (2 * radius + 1, radius + 1, width))
    whole = frozenset((x, y, z) for x, y, z in bounds if in_shell(radius, x - radius, y - 1))
    return [Shape("arch", whole), Shape("half an arch", whole & cuboid((0, 1, 0), (radius, radius + 1, width)))]


def dome(radius: int) -> Shape:
    bounds = cuboid((0, 1, 0), (2 * radius + 1, radius + 1, 2 * radius + 1))
    return Shape("dome", frozenset((x, y, z) for x, y, z in bounds if in_shell(radius, x - radius, y - 1, z - radius)))


def leaning_tower(height: int, side: int, rise_per_step: int) -> Shape:
    upright = cuboid((0, 1, 0), (side, height, side))
    return Shape("leaning tower", frozenset((x + (y - 1) // rise_per_step, y, z) for x, y, z in upright))


def lake_wall(height: int, thickness: int) -> Shape:
    """The world's own sides hold the rest of the lake."""
    length, width = 10, 4
    wall = cuboid((length, 1, 0), (thickness, height, width))
    return Shape("wall beside a lake", wall, water=cuboid((0, 1, 0), (length, height, width)))


def building(storeys: int, bays: int) -> Shape:
    """Floors on a grid of columns, within walls that have a window to each bay."""
    bay, storey = 10, 6
    side = bays * bay

    def is_solid(x: int, y: int, z: int) -> bool:
        is_floor, is_column = y % storey == 0, x % bay == 0 and z % bay == 0
        is_wall = x in (0, side) or z in (0, side)
        is_window = 2 <= y % storey <= 4 and 4 <= (x + z) % bay <= 6
        return is_floor or is_column or (is_wall and not is_window)

    bounds = cuboid((0, 1, 0), (side + 1, storeys * storey, side + 1))
    return Shape("building", frozenset(cell for cell in bounds if is_solid(*cell)))


def standard_shapes() -> list[Shape]:
    return [
        cantilever(length=20, thickness=1),
        cantilever(length=40, thickness=4),
        plate(side=32),
        *decks(length=40, width=7),
        *arches(radius=20, width=3),
        dome(radius=14),
        leaning_tower(height=40, side=6, rise_per_step=4),
        lake_wall(height=12, thickness=2),
        building(storeys=8, bays=4),
    ]
