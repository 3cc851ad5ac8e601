"""Measures what a script that checks each edit adds to the tick, with 500 bots, by the server's own metrics."""

import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from engine import PROGRAM

HERE = Path(__file__).resolve().parent
MOST_ADDED = 0.10


def play(data: str) -> dict[str, float]:
    command = [PROGRAM, "serve", "--data", data, "--script", str(HERE / "rules.lua")]
    command += ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announcements = (re.search(r"clients on (\S+), HTTP on (\S+)", line) for line in server.stderr or [])
            game, http = next(found for found in announcements if found).groups()
            load = [PROGRAM, "load", "--connect", game, "--clients", "500", "--seconds", "30", "--only-build"]
            subprocess.run(load, capture_output=True, check=True)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            text = direct.open(f"http://{http}/metrics").read().decode()
        finally:
            server.terminate()
    return {name: float(value) for name, value in re.findall(r"^(cairn_\S+) (\S+)$", text, re.MULTILINE)}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        metrics = play(f"{folder}/world")
    script = next(value for name, value in metrics.items() if name.endswith('_sum{phase="script"}'))
    rest, edits = metrics["cairn_tick_seconds_sum"] - script, metrics["cairn_edits_total"]
    ticks = metrics["cairn_ticks_total"]
    print(f"{edits:,.0f} edits in {ticks:,.0f} ticks of {1000 * rest / ticks:.1f} ms")
    print(f"The script adds {script / rest:.1%}, which is {1e6 * script / edits:.0f} µs for each edit.")
    return 0 if script / rest < MOST_ADDED and metrics["cairn_script_errors_total"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
