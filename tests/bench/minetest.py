"""Runs the same flood and fire in Minetest and in Cairn, on one thread, and compares their CPU time.

Each time is that of the steps from the start of the scene until it is at rest, without building it. Minetest's is less
what as many idle steps cost. It has no players, saves nothing, and does all the work that is due in every step.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from engine import PROGRAM
from shapes import Cell

MOD = Path(__file__).resolve().parent / "minetest_mod"
MOST_SECONDS = 300
FULL_CELL = 255
SETTINGS = {
    "bind_address": "127.0.0.1",
    "ipv6_server": "false",
    "max_users": 0,
    "mg_name": "singlenode",
    "enable_fire": "true",
    "max_forceloaded_blocks": 1000,
    "server_map_save_interval": 2 * MOST_SECONDS,
    "server_unload_unused_data_timeout": 2 * MOST_SECONDS,
    # These intervals are shorter than a step, and no budget cuts the work of one short.
    "dedicated_server_step": 0.02,
    "liquid_update": 1 / 64,
    "abm_interval": 1 / 64,
    "nodetimer_interval": 1 / 64,
    "liquid_loop_max": 10**8,
    "abm_time_budget": 10**4,
}


@dataclass(frozen=True)
class Scene:
    """Cairn's side of a scene. The mod builds the one of the same name."""

    name: str
    edits: list[str]
    material: str
    cells_before: int
    least_changed: float


@dataclass(frozen=True)
class Result:
    seconds: float
    cells: int  # Filled with water, or burnt.


def edit(low: Cell, high: Cell, action: str) -> str:
    return f"[[edit]]\nbox = {[list(low), list(high)]}\n{action}\n"


def fill(low: Cell, high: Cell, material: str) -> str:
    return edit(low, high, f'material = "{material}"')


def flood() -> Scene:
    """Springs in the ceiling fill a closed box."""
    springs = [(x, 30, z) for x, z in product(range(1, 127), repeat=2) if (x + 2 * z) % 5 == 0]
    edits = [fill((0, 0, 0), (127, 31, 127), "bedrock"), fill((1, 1, 1), (126, 30, 126), "air")]
    edits += [fill(cell, cell, "spring") for cell in springs]
    return Scene("flood", edits, "water", cells_before=0, least_changed=0.99 * 126 * 29 * 126)


def fire() -> Scene:
    """A slab of wood, lit all over, burns out."""
    edits = [fill((0, 0, 0), (127, 0, 127), "bedrock"), fill((0, 1, 0), (127, 8, 127), "wood")]
    edits += [edit((x, 8, z), (x, 8, z), "ignite = true") for x, z in product(range(0, 128, 4), repeat=2)]
    return Scene("fire", edits, "wood", cells_before=128 * 8 * 128, least_changed=0.9 * 128 * 8 * 128)


def run_cairn(scene: Scene, folder: Path) -> Result:
    source = folder / "scene.toml"
    source.write_text("[world]\nsize = [128, 32, 128]\n" + "".join(scene.edits), encoding="utf-8")
    command = [PROGRAM, "run", str(source), "--ticks", "20000", "--until-rest", "--threads", "1", "--json"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=MOST_SECONDS).stdout)
    if not report["at_rest"]:
        raise RuntimeError(f"Cairn's {scene.name} did not come to rest")
    units = report["volume"].get(scene.material)
    cells = units // FULL_CELL if units else report["cells"].get(scene.material, 0)
    return Result(report["sim_cpu_seconds"], abs(cells - scene.cells_before))


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def run_minetest(scene: Scene, folder: Path) -> Result:
    server = shutil.which("minetestserver") or "/usr/games/minetestserver"
    world, config = folder / "world", folder / "minetest.conf"
    shutil.copytree(MOD, world / "worldmods" / "cairn_bench")
    (world / "world.mt").write_text("gameid = minetest\n", encoding="utf-8")
    settings = {**SETTINGS, "port": free_port(), "cairn_bench.scene": scene.name}
    config.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()), encoding="utf-8")
    # Unlike a limit of Python's, `timeout` holds even if this program is killed.
    command = ["timeout", "--foreground", "--signal=KILL", str(MOST_SECONDS), server]
    command += ["--config", str(config), "--world", str(world), "--logfile", ""]
    environment = {**os.environ, "HOME": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            log = process.communicate()[0].decode(errors="replace")
        finally:
            process.terminate()
    if not (world / "result.json").exists():
        raise RuntimeError(f"Minetest's {scene.name} failed, or took over {MOST_SECONDS} s:\n{log[-2000:]}")
    report = json.loads((world / "result.json").read_text(encoding="utf-8"))
    return Result(report["seconds"], int(report["cells"]))


def compare(scene: Scene) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = run_cairn(scene, Path(folder)), run_minetest(scene, Path(folder))
    for program, result in (("Cairn", ours), ("Minetest", theirs)):
        if result.cells < scene.least_changed:
            raise RuntimeError(f"{program}'s {scene.name} stopped after only {result.cells:,} cells")
    ratio = theirs.seconds / ours.seconds
    print(f"| {scene.name} | {theirs.seconds:.3f} | {ours.seconds:.3f} | {ratio:.1f} |", flush=True)


def main() -> None:
    print("| Scene | Minetest, CPU s | Cairn, CPU s | Minetest's time / Cairn's |\n|---|--:|--:|--:|")
    for scene in (flood(), fire()):
        compare(scene)


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError, subprocess.SubprocessError) as error:
        sys.exit(f"minetest: {error}")
