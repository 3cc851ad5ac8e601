"""Random legal requests from several clients, on loopback, against a server that is killed again and again.

A witness times its pings meanwhile, and after each restart looks for the edits that it had acknowledged.
"""

import argparse
import contextlib
import multiprocessing
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from checkout import ROOT, cairn, pb

TOKENS = {role: f"a-token-for-the-{role}" for role in ("operator", "player", "viewer")}
ROLES = ("player", "player", "viewer", "player", "player", "viewer")
FAR = 500_000
REQUESTS_PER_SECOND = 45
MATERIALS = ("air", "air", "water", "water", "lava", "oil", "sand", "stone", "stone", "wood", "steel", "methane")


def position(x: int, y: int, z: int) -> pb.Position:
    return pb.Position(x=x, y=y, z=z)


class Mischief:
    """Makes requests that are within the documented limits, and often at them."""

    def __init__(self, seed: str, welcome: pb.Welcome) -> None:
        self.chance = random.Random(seed)
        self.materials = {material.name: material.id for material in welcome.materials}
        self.home = self.anywhere()
        self.kinds = [self.subscribe, self.inspect, self.ask_flow, self.ask_awake]
        if welcome.role != pb.ROLE_VIEWER:
            self.kinds += [self.fill] * 6 + [self.set, self.explode] * 2 + [self.what_if, self.ignite, self.spawn_ooze]

    def anywhere(self) -> tuple[int, int]:
        return self.chance.randrange(-FAR, FAR), self.chance.randrange(-FAR, FAR)

    def place(self) -> tuple[int, int, int]:
        x, z = self.home if self.chance.random() < 0.5 else self.anywhere()
        return x + self.chance.randrange(100), self.chance.randrange(20, 200), z + self.chance.randrange(100)

    def box(self, *shapes: tuple[int, int, int]) -> pb.Box:
        low, size = self.place(), self.chance.choice(shapes)
        high = (min(a + b - 1, most) for a, b, most in zip(low, size, (FAR, 255, FAR), strict=True))
        return pb.Box(low=position(*low), high=position(*(max(a, b) for a, b in zip(low, high, strict=True))))

    def edit_box(self) -> pb.Box:
        return self.box(
            (1, 1, 1), (3, 3, 3), (8, 8, 8), (32, 32, 32), (128, 2, 128), (181, 1, 181), (32768, 1, 1), (1024, 32, 1)
        )

    def material(self) -> int:
        return self.materials[self.chance.choice(MATERIALS)]

    def cells(self, most: int) -> pb.SetCells:
        count, material = self.chance.choice((1, 4, 16, 256, most)), self.material()
        x, y, z = self.place()
        if self.chance.random() < 0.3:
            places = [self.place() for _ in range(min(count, 1024))]
        else:
            near = self.chance.randrange
            places = [(x + near(40), y + near(40), z + near(40)) for _ in range(count)]
        return pb.SetCells(cells=[pb.Placement(position=position(*at), material=material) for at in places])

    def subscribe(self) -> pb.ClientMessage:
        region = self.box((64, 64, 64), (400, 256, 400), (1376, 256, 1376))
        region.low.y = 0
        stress, heat, flow = (self.chance.random() < 0.5 for _ in range(3))
        return pb.ClientMessage(subscribe=pb.Subscribe(region=region, stress=stress, heat=heat, flow=flow))

    def inspect(self) -> pb.ClientMessage:
        return pb.ClientMessage(inspect=pb.Inspect(position=position(*self.place())))

    def ask_flow(self) -> pb.ClientMessage:
        return pb.ClientMessage(ask_flow=pb.AskFlow(box=self.box((1, 1, 1), (16, 16, 16), (4096, 1, 1))))

    def ask_awake(self) -> pb.ClientMessage:
        return pb.ClientMessage(ask_awake=pb.AskAwake(box=self.box((2 * FAR, 256, 2 * FAR))))

    def fill(self) -> pb.ClientMessage:
        return pb.ClientMessage(fill=pb.Fill(box=self.edit_box(), material=self.material()))

    def set(self) -> pb.ClientMessage:
        return pb.ClientMessage(set=self.cells(16384))

    def what_if(self) -> pb.ClientMessage:
        return pb.ClientMessage(what_if=self.cells(4096))

    def explode(self) -> pb.ClientMessage:
        x, _, z = self.place()
        centre, force = position(x, self.chance.randrange(20, 80), z), self.chance.choice((50, 1_000_000))
        return pb.ClientMessage(explode=pb.Explode(centre=centre, radius=self.chance.choice((3, 15)), force=force))

    def ignite(self) -> pb.ClientMessage:
        return pb.ClientMessage(ignite=pb.Ignite(box=self.edit_box()))

    def spawn_ooze(self) -> pb.ClientMessage:
        head, material = position(*self.place()), self.materials["ooze"]
        spawn = pb.SpawnOoze(head=head, material=material, particles=4096, heading=position(1, 0, 1))
        return pb.ClientMessage(spawn_ooze=spawn)


def pester(port: int, role: str, seed: str) -> Counter[str]:
    """Until the server dies. Returns how the requests were answered."""
    replies: Counter[str] = Counter()

    def read(session: cairn.session.Session, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            message = session.receive(left) or pb.ServerMessage()
            if message.HasField("refusal"):
                replies[pb.Refusal.Reason.Name(message.refusal.reason)[7:].lower()] += 1
            elif message.number != 0 and not message.HasField("welcome"):
                replies["answered"] += 1

    with contextlib.suppress(cairn.Disconnected):
        for connection in range(1000):
            with contextlib.closing(cairn.link.Link("127.0.0.1", port, None, 60)) as link:
                # Not a Client, which would spend the cores and gigabytes on mirroring these regions.
                session = cairn.session.Session(link, pb.Hello(version=1, token=TOKENS[role]), 60)
                while session.welcome is None:
                    session.receive(1)
                mischief = Mischief(f"{seed} {connection}", session.welcome)
                # A new connection has a new share.
                for _ in range(mischief.chance.choice((20, 100, 1000))):
                    with contextlib.suppress(cairn.Refused):
                        session.send(mischief.chance.choice(mischief.kinds)())
                    read(session, 1 / REQUESTS_PER_SECOND)
    return replies


@dataclass
class Report:
    pings: list[float] = field(default_factory=list)
    starts: list[float] = field(default_factory=list)
    peak_mib: float = 0
    marks: list[tuple[int, int, int]] = field(default_factory=list)
    lost_marks: int = 0
    replies: Counter[str] = field(default_factory=Counter)


def leave_mark(client: cairn.Client, x: int, z: int, report: Report) -> None:
    """On the floor where the others never come. While they fill the memory, it may be refused as busy."""
    mark = (FAR + 10_000 + x, 0, z)
    with contextlib.suppress(cairn.Refused):
        client.set([(mark, client.material("steel").id)])
        report.marks.append(mark)


def witness(port: int, until: float, chance: random.Random, report: Report) -> None:
    with cairn.Client(port=port, token=TOKENS["operator"], timeout=120, reconnect=False) as client:
        while (began := time.monotonic()) < until:
            client.ping()
            report.pings.append(time.monotonic() - began)
        # Just before the kill.
        leave_mark(client, chance.randrange(1000), chance.randrange(1000), report)


def check_marks(port: int, report: Report) -> None:
    with cairn.Client(port=port, token=TOKENS["operator"], timeout=600, reconnect=False) as client:
        # The floods and collapses of the last life may leave no memory for the marks. In a pause they are evicted.
        client.pause()
        report.lost_marks += sum(client.inspect(mark).material != client.material("steel").id for mark in report.marks)
        client.resume()
        # One is left before any flood, so that there is always one to look for.
        if not report.marks:
            leave_mark(client, 0, 0, report)


def soak(seconds: float, lives: int, seed: int, terrain: bool, flags: list[str]) -> Report:
    chance, report = random.Random(seed), Report()
    with tempfile.TemporaryDirectory() as folder, multiprocessing.Pool(len(ROLES), os.nice, (10,)) as pool:
        scene, text = Path(folder, "scene.toml"), (ROOT / "examples" / "endless.toml").read_text()
        scene.write_text(text if terrain else re.sub(r"\[terrain\][^[]*", "", text))
        command = [os.environ["CAIRN"], "serve", str(scene), "--data", f"{folder}/world", *flags]
        command += ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        command += [f"--{role}-token={token}" for role, token in TOKENS.items()]
        log = Path(folder, "log")
        for life in range(lives + 1):
            with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as server:
                try:
                    began = time.monotonic()
                    while not (found := re.search(r"game clients on [^ ]+:(\d+)", log.read_text())):
                        if server.poll() is not None:
                            raise RuntimeError(log.read_text())
                        time.sleep(0.01)
                    port = int(found[1])
                    check_marks(port, report)
                    report.starts.append(time.monotonic() - began)
                    roles = ROLES if life < lives else ()
                    clients = pool.starmap_async(
                        pester, [(port, r, f"{seed} {life} {i}") for i, r in enumerate(roles)], 1
                    )
                    if roles:
                        witness(port, time.monotonic() + seconds / lives * chance.uniform(0.5, 1.5), chance, report)
                    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
                    report.peak_mib = max(report.peak_mib, int(peak[0]) / 1024)
                finally:
                    server.kill()
            report.replies += sum(clients.get(), Counter())
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `cairn serve`.")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--kills", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-terrain", action="store_true", help="in an empty world as wide")
    parser.add_argument("--memory-mib", type=int, default=64)
    options, flags = parser.parse_known_args()
    flags.append(f"--memory-mib={options.memory_mib}")
    report = soak(options.seconds, options.kills, options.seed, not options.no_terrain, flags)
    pings = sorted(1000 * ping for ping in report.pings)
    print(
        f"ping: median {pings[len(pings) // 2]:.0f} ms, 99% {pings[len(pings) * 99 // 100]:.0f}, worst {pings[-1]:.0f}"
    )
    print(f"peak memory {report.peak_mib:.0f} MiB; slowest start {max(report.starts):.1f} s")
    print(f"{len(report.marks)} marks acknowledged, {report.lost_marks} lost; requests: {dict(report.replies)}")
    sys.exit(pings[-1] > 300 or report.lost_marks > 0 or report.peak_mib > 2 * options.memory_mib + 150)


if __name__ == "__main__":
    main()
