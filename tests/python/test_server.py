"""Runs the example against the server whose path is in the environment variable CAIRN."""

import math
import os
import re
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from example import FOLDER, GENERATED, mirror, pb, walk

TOKEN = "a-token-for-a-player"
SCENE = """
version = 1
world.size = [64, 32, 32]
edit = [{ box = [[0, 0, 0], [63, 0, 31]], material = "bedrock" }]
"""


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        scene = Path(self.enterContext(tempfile.TemporaryDirectory())) / "floor.toml"
        scene.write_text(SCENE)
        command = [os.environ["CAIRN"], "serve", str(scene), "--no-save", "--tick-rate", "200", "--player-token", TOKEN]
        command += ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        server = self.enterContext(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        for line in server.stderr or []:
            if found := re.search(r"game clients on [^ ]+:(\d+)", line):
                self.port = int(found[1])
                return
        self.fail("the server did not start")

    def run_example(self, token: str, name: str = "mirror.py") -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(FOLDER / name), "--port", str(self.port)]
        environment = {**os.environ, "PYTHONPATH": GENERATED, "CAIRN_TOKEN": token}
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False)

    def test_the_example_sees_its_sand_arrive_and_its_stone_fly(self) -> None:
        result = self.run_example(TOKEN)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(re.findall(r"(\d+) cells of sand", result.stdout), ["0", "27"])
        self.assertRegex(result.stdout, r"the stone is at \d")
        self.assertRegex(result.stdout, r"\b\d\d+ checksums verified")

    def test_a_wrong_token_is_named(self) -> None:
        result = self.run_example("not-the-token-of-anyone")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("REASON_BAD_TOKEN", result.stderr)

    def test_the_walking_example_is_seen_to_walk_and_gets_the_block_that_it_digs(self) -> None:
        watcher = walk.Walker(self.enterContext(socket.create_connection(("127.0.0.1", self.port), 60)), TOKEN)
        self.addCleanup(watcher.stream.close)
        dirt = next(material.id for material in watcher.welcome.materials if material.name == "dirt")
        ground = pb.Box(low=pb.Position(y=1), high=pb.Position(x=63, y=1, z=31))
        watcher.request(pb.ClientMessage(fill=pb.Fill(box=ground, material=dirt)))
        watcher.request(pb.ClientMessage(subscribe=pb.Subscribe(region=ground, avatars=True)))
        result = self.run_example(TOKEN, "walk.py")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("dug 1 of dirt", result.stdout)
        places = []
        while watcher.others or not places:
            watcher.receive()
            places += [avatar.x / 64 for avatar in watcher.others.values()]
        self.assertGreater(places[-1] - places[0], 3)
        self.assertAlmostEqual(places[-1], float(re.findall(r"at ([\d.]+),", result.stdout)[-1]), delta=0.1)

    def connect(self) -> mirror.Client:
        client = mirror.Client(self.enterContext(socket.create_connection(("127.0.0.1", self.port), 60)), TOKEN)
        self.addCleanup(client.stream.close)
        return client

    def test_a_what_if_names_the_stress(self) -> None:
        client = self.connect()
        stone = next(material.id for material in client.welcome.materials if material.name == "stone")
        question = pb.ClientMessage()
        for x, y in [(0, 1), *((x, 2) for x in range(40))]:
            question.what_if.cells.add(position=pb.Position(x=x, y=y), material=stone)
        self.assertEqual(client.request(question).problems.problems[0].stress, pb.Problem.STRESS_BENDING)

    def test_flow_is_mirrored_beside_the_cells(self) -> None:
        client = self.connect()
        ids = {material.name: material.id for material in client.welcome.materials}
        client.request(pb.ClientMessage(subscribe=pb.Subscribe(region=client.welcome.bounds, flow=True)))
        client.sync()
        drop = pb.Box(low=pb.Position(x=40, y=30, z=5), high=pb.Position(x=40, y=30, z=5))
        ack = client.request(pb.ClientMessage(fill=pb.Fill(box=drop, material=ids["water"]))).ack
        client.sync(ack.tick + 2)
        self.assertEqual({client.flow_at(40, y, 5) for y in range(32)}, {(0, 0, 0), (0, -1, 0)})
        self.assertEqual(client.count(ids["bedrock"]), 64 * 32)

    def test_a_launch_is_a_body_until_its_blocks_are_in_the_cells(self) -> None:
        client = self.connect()
        wood = next(material.id for material in client.welcome.materials if material.name == "wood")
        client.request(pb.ClientMessage(subscribe=pb.Subscribe(region=client.welcome.bounds)))
        client.sync()
        beam = pb.Box(low=pb.Position(x=10, y=2, z=16), high=pb.Position(x=49, y=2, z=16))
        launch = pb.Launch(box=beam, material=wood, velocity=pb.Vector(y=2), spin=pb.Vector(y=0.2))
        ack = client.request(pb.ClientMessage(launch=launch)).ack
        client.sync(ack.tick + 5)
        body = client.bodies[ack.body]
        self.assertEqual([body.shape.material_at(x, 0, 0) for x in range(41)], [wood] * 40 + [0])
        self.assertEqual((len(body.shape.chunks), client.count(wood)), (2, 0))
        end = body.to_world(40, 0.5, 0.5)
        self.assertAlmostEqual(math.dist(end, body.position), 20)
        # A spin about y turns east toward north.
        self.assertLess(end[2], body.position[2])
        while client.bodies:
            self.assertLess(client.sync(), ack.tick + 4000)
        self.assertEqual(client.count(wood), 40)

    def test_the_mirror_follows_its_region_and_outlives_a_refusal(self) -> None:
        client = self.connect()
        bedrock = next(material.id for material in client.welcome.materials if material.name == "bedrock")
        for x in (0, 32):
            region = pb.Box(low=pb.Position(x=x), high=pb.Position(x=x))
            client.request(pb.ClientMessage(subscribe=pb.Subscribe(region=region)))
            client.sync()
            self.assertEqual(list(client.chunks), [(x // 32, 0, 0)])
            self.assertEqual(client.count(bedrock), 32 * 32)
            with self.assertRaisesRegex(ValueError, "REASON_OUTSIDE_WORLD"):
                client.request(pb.ClientMessage(inspect=pb.Inspect(position=pb.Position(x=-1))))
