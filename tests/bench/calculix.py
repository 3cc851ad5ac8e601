"""Compares Cairn's structural analysis with CalculiX's finite elements, each on one thread.

A shape's demand is a third of its peak tension, which is the square of the least span that holds it. CalculiX's
time is that of its whole process, files included; Cairn's is that of its first analysis.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import bricks
import engine
from shapes import Shape, standard_shapes

HEADINGS = ("Shape", "Blocks", "CalculiX's demand", "Cairn's", "Ratio", "CalculiX, ms", "Cairn, ms", "Times faster")


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def compare(shape: Shape, folder: Path) -> None:
    reference, reference_seconds = bricks.measure(shape, folder)
    demand, seconds = engine.measure(shape, reference, folder)
    print_row(
        shape.name,
        f"{len(shape.blocks):,}",
        f"{reference:,.2f}",
        f"{demand:,.2f}",
        f"{demand / reference:.2f}" if reference > 0 else "",
        f"{reference_seconds * 1000:,.0f}",
        f"{seconds * 1000:,.2f}",
        f"{reference_seconds / seconds:,.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, metavar="MODEL.vox", help="more shapes to compare")
    paths = parser.parse_args().models
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shapes = standard_shapes() + [engine.load_model(path, folder) for path in paths]
        print_row(*HEADINGS)
        print("|---" + "|--:" * (len(HEADINGS) - 1) + "|")
        for shape in shapes:
            compare(shape, folder)


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError) as error:
        sys.exit(f"calculix: {error}")
