"""Measures by CPU time what watchers cost a world and its gateways, during the demo's flood."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from engine import PROGRAM

# The dam is breached at the first of these.
FIRST_TICK, LAST_TICK = 500, 900
FEW, MANY = 20, 2000
MOST_GROWTH, LEAST_PER_CORE, LEAST_TICK_RATE = 1.5, 2000, 19.5
WATCH = ["--edit-rate", "0", "--no-avatars"]


@dataclass
class Process:
    pid: int
    address: str
    http: str = ""

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9

    def metric(self, name: str) -> float:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        found = re.search(rf"^cairn_{name} (\S+)$", direct.open(f"http://{self.http}/metrics").read().decode(), re.M)
        return float(found[1]) if found else 0

    def await_tick(self, tick: int) -> None:
        deadline = time.monotonic() + 120
        while (left := tick - self.metric("tick")) > 0:
            if time.monotonic() > deadline:
                raise TimeoutError(f"the world did not reach tick {tick}")
            time.sleep(min(left / 20, 5))


@dataclass
class Run:
    """In cores, and in bytes a second."""

    world: float
    gateways: float
    broker: float
    published: float
    sent: float
    tick_rate: float


def start(stack: ExitStack, command: list[str], announcement: str) -> Process:
    log = stack.enter_context(tempfile.NamedTemporaryFile("w+"))  # noqa: SIM115
    process = stack.enter_context(subprocess.Popen(command, stderr=log))
    stack.callback(process.terminate)
    while not (found := re.search(announcement, Path(log.name).read_text())):
        if process.poll() is not None:
            raise RuntimeError(Path(log.name).read_text())
        time.sleep(0.05)
    return Process(process.pid, *found.groups())


def start_cairn(stack: ExitStack, arguments: list[str]) -> Process:
    command = [PROGRAM, *arguments, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    return start(stack, command, r"clients on (\S+), HTTP on (\S+)\n")


def measure(clients: int, gateway_count: int, play: list[str]) -> Run:
    with ExitStack() as stack:
        nats = [shutil.which("nats-server") or "/usr/sbin/nats-server", "-a", "127.0.0.1", "-p", "-1"]
        broker = start(stack, nats, r"client connections on (\S+)\n")
        link = ["--nats", broker.address, "--world", "demo"] if gateway_count > 0 else []
        world = start_cairn(
            stack, ["serve", "--data", f"{stack.enter_context(tempfile.TemporaryDirectory())}/w", *link]
        )
        gateways = [start_cairn(stack, ["gateway", *link]) for _ in range(gateway_count)]
        doors = gateways or [world]
        world.await_tick(FIRST_TICK - 200)
        load = [PROGRAM, "load", "--connect", ",".join(door.address for door in doors), "--clients", str(clients)]
        load += ["--ramp", "5", "--seconds", str((LAST_TICK - FIRST_TICK + 260) / 20), "--json", *play]
        tester = stack.enter_context(subprocess.Popen(load, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        stack.callback(tester.terminate)

        def sample(tick: int) -> list[float]:
            world.await_tick(tick)
            cpu = [world.cpu_seconds(), sum(each.cpu_seconds() for each in gateways), broker.cpu_seconds()]
            sent = sum(door.metric("sent_bytes_total") for door in doors)
            return [*cpu, world.metric("broker_sent_bytes_total"), sent, world.metric("tick"), time.monotonic()]

        *totals, seconds = (last - first for first, last in zip(sample(FIRST_TICK), sample(LAST_TICK), strict=True))
        report = json.loads(tester.communicate()[0])
        if tester.returncode != 0:
            raise RuntimeError(f"the load test failed: {report}")
    run = Run(*(total / seconds for total in totals))
    run.tick_rate = min(run.tick_rate, report["tick_rate"])
    doing = "watch" if play == WATCH else "walk"
    print(
        f"| {clients:,} {doing} | {gateway_count} | {run.world:.1%} | {run.gateways:.1%} "
        f"| {run.broker:.1%} | {run.published / 1e3:,.0f} | {run.sent / clients / 1e3:.0f} | {run.tick_rate:.1f} |",
        flush=True,
    )
    return run


def main() -> int:
    print("| Clients | Gateways | World | Gateways | NATS | Published, kB/s | To a client, kB/s | Ticks a second |")
    print("|---" * 8 + "|")
    measure(MANY, 0, WATCH)
    few, many, alone = measure(FEW, 2, WATCH), measure(MANY, 2, WATCH), measure(MANY, 1, WATCH)
    measure(MANY // 2, 2, ["--edit-rate", "0"])
    growth, per_core = many.world / few.world, MANY / alone.gateways
    print(f"\n{MANY:,} watchers cost the world {growth:.2f} times what {FEW} do.")
    print(f"A gateway's core serves {per_core:,.0f}.")
    keeps_up = min(many.tick_rate, alone.tick_rate) >= LEAST_TICK_RATE
    return 0 if growth <= MOST_GROWTH and per_core >= LEAST_PER_CORE and keeps_up else 1


if __name__ == "__main__":
    sys.exit(main())
