"""Mirrors a corner of a Cairn world, drops sand and throws a stone, and verifies every checksum. See README.md."""

import argparse
import json
import math
import os
import socket
import struct
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from io import BufferedIOBase

import xxhash
import zstandard
from cairn.v1 import cairn_pb2 as pb

LAYER = 32 * 32
CHUNK = 4 * 32 * LAYER  # Four planes of 32 layers. A layer's place among the 128 is also its seed.
Chunks = defaultdict[tuple[int, int, int], bytearray]
Vector = tuple[float, float, float]
Json = bool | int | float | str | Sequence["Json"] | Mapping[str, "Json"] | None


def frame(message: bytes) -> bytes:
    prefix, length = bytearray(), len(message)
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + message


def read_frame(stream: BufferedIOBase) -> bytes:
    def read(count: int) -> bytes:
        if len(data := stream.read(count)) < count:
            raise ConnectionError("the server closed the connection")
        return data

    length = 0
    for shift in range(0, 70, 7):
        byte = read(1)[0]
        length |= (byte & 0x7F) << shift
        if byte < 0x80 and length <= 1 << 20:
            return read(length)
        if byte < 0x80:
            break
    raise ValueError("a message has a bad length")


def apply(chunk: bytearray, data: bytes) -> None:
    if not data:
        return
    body = zstandard.ZstdDecompressor().decompress(data[1:], max_output_size=16 + CHUNK)
    masks = int.from_bytes(body[:16], "little")  # Four little-endian masks read as one of 128 bits.
    layers = [layer for layer in range(128) if masks >> layer & 1]
    if data[0] != 1 or len(body) != 16 + LAYER * len(layers):
        raise ValueError("chunk data is damaged")
    for layer, (added,) in zip(layers, struct.iter_unpack(f"{LAYER}s", body[16:]), strict=True):
        place = slice(layer * LAYER, (layer + 1) * LAYER)
        chunk[place] = bytes((a + b) % 256 for a, b in zip(chunk[place], added, strict=True))


def checksum(chunk: bytearray) -> int:
    total = 0
    for seed, (layer,) in enumerate(struct.iter_unpack(f"{LAYER}s", chunk)):
        if layer != bytes(LAYER):
            total ^= xxhash.xxh64_intdigest(layer, seed)
    return total


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@dataclass
class Shape:
    first: pb.Shape  # Part 0, which has the centre, size and weight.
    chunks: dict[tuple[int, int, int], bytearray] = field(default_factory=dict)

    def material_at(self, x: int, y: int, z: int) -> int:
        chunk = self.chunks.get((x // 32, y // 32, z // 32))
        return chunk[LAYER * (y % 32) + 32 * (z % 32) + x % 32] if chunk else 0


@dataclass
class Body:
    shape: Shape
    pose: pb.Body

    @property
    def position(self) -> Vector:
        return self.pose.x / 256, self.pose.y / 256, self.pose.z / 256

    def to_world(self, x: float, y: float, z: float) -> Vector:
        """Where a point of its shape is."""
        pose, centre = self.pose, self.shape.first.centre
        length = math.hypot(pose.qx, pose.qy, pose.qz, pose.qw)
        axis, w = (pose.qx / length, pose.qy / length, pose.qz / length), pose.qw / length
        offset = x - centre.x, y - centre.y, z - centre.z
        once = cross(axis, offset)
        twice = cross(axis, once)
        x, y, z = (self.position[i] + offset[i] + 2 * (w * once[i] + twice[i]) for i in range(3))
        return x, y, z


class Bodies(dict[int, Body]):
    """The loose pieces in the region, by id."""

    def __init__(self) -> None:
        self.unfinished: dict[int, Shape] = {}
        self.finished: dict[int, Shape] = {}  # Each takes effect with its body's next pose.

    def add_part(self, part: pb.Shape) -> None:
        if part.part == 0:
            self.unfinished[part.body] = Shape(part)
        chunk, at = bytearray(CHUNK), part.chunk.chunk
        apply(chunk, part.chunk.data)
        if checksum(chunk) != part.chunk.checksum:
            raise ValueError(f"the shape of body {part.body} fails its checksum")
        self.unfinished[part.body].chunks[at.x, at.y, at.z] = chunk
        if part.part == part.parts - 1:
            self.finished[part.body] = self.unfinished.pop(part.body)

    def follow(self, tick: pb.Tick) -> None:
        for gone in tick.bodies_gone:
            self.pop(gone, None)
            self.unfinished.pop(gone, None)
            self.finished.pop(gone, None)
        for pose in tick.bodies:
            if pose.id in self.finished:
                self[pose.id] = Body(self.finished.pop(pose.id), pose)
            elif pose.id in self:
                self[pose.id].pose = pose


class Client:
    def __init__(self, connection: socket.socket, token: str = "") -> None:
        self.stream = connection.makefile("rwb")
        self.channels: defaultdict[int, Chunks] = defaultdict(lambda: defaultdict(lambda: bytearray(CHUNK)))
        self.chunks = self.channels[pb.CHANNEL_CELLS]
        self.bodies = Bodies()
        # From the server's script. Only the latest are kept, in case nothing takes them.
        self.game_messages: deque[tuple[str, Json]] = deque(maxlen=1024)
        self.said: deque[str] = deque(maxlen=1024)
        self.hud = pb.Hud()
        self.number = self.subscription = self.verified = 0
        self.welcome = self.request(pb.ClientMessage(hello=pb.Hello(version=1, token=token))).welcome

    def receive(self) -> pb.ServerMessage:
        message = pb.ServerMessage()
        message.ParseFromString(read_frame(self.stream))
        kind = message.WhichOneof("body")
        if kind == "goodbye":
            raise ConnectionError(f"{pb.Goodbye.Reason.Name(message.goodbye.reason)}: {message.goodbye.detail}")
        for gone in message.unload.chunks:
            self.channels[message.unload.channel].pop((gone.x, gone.y, gone.z), None)
        if kind in ("snapshot", "delta"):
            update = message.snapshot if kind == "snapshot" else message.delta
            chunks, key = self.channels[update.channel], (update.chunk.x, update.chunk.y, update.chunk.z)
            if kind == "snapshot":
                chunks.pop(key, None)
            apply(chunks[key], update.data)
            if checksum(chunks[key]) != update.checksum:
                raise ValueError(f"chunk {key} fails its checksum")  # A game would send Resend.
            self.verified += 1
        elif kind == "shape":
            self.bodies.add_part(message.shape)
            self.verified += 1
        elif kind == "tick":
            self.bodies.follow(message.tick)
        elif kind == "amended":
            self.welcome = message.amended
        elif kind == "game":
            self.game_messages.append((message.game.name, json.loads(message.game.json or "null")))
        elif kind == "said":
            self.said.append(message.said)
        elif kind == "hud":
            self.hud = message.hud
        return message

    def request(self, message: pb.ClientMessage) -> pb.ServerMessage:
        message.number = self.number = self.number + 1
        self.stream.write(frame(message.SerializeToString()))
        self.stream.flush()
        while (reply := self.receive()).number != message.number:
            pass
        if reply.HasField("refusal"):
            raise ValueError(f"{pb.Refusal.Reason.Name(reply.refusal.reason)}: {reply.refusal.detail}")
        if message.HasField("subscribe"):
            self.subscription = message.number
        return reply

    def send_game(self, name: str, value: Json = None) -> Json:
        """Sends a message to the server's script, and returns its answer. None stands for no value."""
        game = pb.GameMessage(name=name, json="" if value is None else json.dumps(value, allow_nan=False))
        answer: Json = json.loads(self.request(pb.ClientMessage(game=game)).ack.json or "null")
        return answer

    def sync(self, at_least: int = 0) -> int:
        """Reads until the mirror equals the region at a tick no earlier than this one, and returns that tick."""
        while True:
            tick = self.receive().tick
            if tick.subscription == self.subscription and tick.pending_chunks == 0 and tick.tick >= at_least:
                return tick.tick

    def count(self, material: int) -> int:
        return sum(chunk.count(material, 0, 32 * LAYER) for chunk in self.chunks.values())

    def flow_at(self, x: int, y: int, z: int) -> tuple[float, ...]:
        """The velocity of liquid in cells a tick, if the subscription asked for flow."""
        chunk = self.channels[pb.CHANNEL_FLOW].get((x // 32, y // 32, z // 32), bytearray(CHUNK))
        planes = chunk[LAYER * (y % 32) + 32 * (z % 32) + x % 32 :: 32 * LAYER]
        return tuple(part / 127 for part in struct.unpack("3bx", planes))


def throw_stone(client: Client, start: pb.Position) -> None:
    stone = next(material.id for material in client.welcome.materials if material.name == "stone")
    box = pb.Box(low=start, high=pb.Position(x=start.x + 1, y=start.y + 1, z=start.z + 1))
    launch = pb.Launch(box=box, material=stone, velocity=pb.Vector(x=3), spin=pb.Vector(z=-2))
    ack = client.request(pb.ClientMessage(launch=launch)).ack
    for ticks in range(0, 200, 20):
        tick = client.sync(ack.tick + ticks)
        if ack.body not in client.bodies:
            print(f"tick {tick}: the stone is a body no more")
            return
        place = ", ".join(f"{part:.1f}" for part in client.bodies[ack.body].position)
        print(f"tick {tick}: the stone is at {place}")


def connect_by_flags(description: str) -> socket.socket:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7420)
    options = parser.parse_args()
    return socket.create_connection((options.host, options.port))


def main() -> None:
    with connect_by_flags(__doc__) as connection:
        client = Client(connection, os.environ.get("CAIRN_TOKEN", ""))
        sand = next(material.id for material in client.welcome.materials if material.name == "sand")
        low, top = client.welcome.bounds.low, client.welcome.bounds.high.y
        region = pb.Box(low=low, high=pb.Position(x=low.x + 31, y=top, z=low.z + 31))
        client.request(pb.ClientMessage(subscribe=pb.Subscribe(region=region)))
        print(f"tick {client.sync()}: {client.count(sand)} cells of sand")
        heap = pb.Box(low=pb.Position(x=low.x, y=top - 2, z=low.z), high=pb.Position(x=low.x + 2, y=top, z=low.z + 2))
        ack = client.request(pb.ClientMessage(fill=pb.Fill(box=heap, material=sand))).ack
        print(f"tick {client.sync(ack.tick + 20)}: {client.count(sand)} cells of sand")
        throw_stone(client, pb.Position(x=low.x + 8, y=top - 1, z=low.z + 16))
        print(f"{client.verified} checksums verified")


if __name__ == "__main__":
    main()
