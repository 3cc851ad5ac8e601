"""Walks an avatar, lists the others that it sees, and digs the block that it stands on. See README.md."""

import os
import socket
from collections.abc import Iterator
from io import BytesIO

from cairn.v1 import cairn_pb2 as pb
from mirror import Client, Vector, connect_by_flags, frame


def varints(stream: BytesIO) -> Iterator[int]:
    value = shift = 0
    while byte := stream.read(1):
        value, shift = value | (byte[0] & 0x7F) << shift, shift + 7
        if byte[0] < 0x80:
            yield value
            value = shift = 0


class Walker(Client):
    """A client that follows avatars. It predicts nothing, so its own is where the server last said."""

    def __init__(self, connection: socket.socket, token: str = "") -> None:
        self.others: dict[int, pb.Avatar] = {}
        self.own = pb.OwnAvatar()
        super().__init__(connection, token)

    @property
    def position(self) -> Vector:
        return self.own.x / 4096, self.own.y / 4096, self.own.z / 4096

    def receive(self) -> pb.ServerMessage:
        message = super().receive()
        if message.avatars.HasField("own"):
            self.own = message.avatars.own
        for gone in message.avatars.gone:
            del self.others[gone]
        self.others.update((avatar.id, avatar) for avatar in message.avatars.entered)
        moves = BytesIO(message.avatars.moves)
        numbers = varints(moves)
        for number in numbers:
            avatar = self.others[number]
            x, y, z = (step >> 1 ^ -(step & 1) for step in (next(numbers), next(numbers), next(numbers)))
            yaw, bearing = moves.read(2)
            avatar.MergeFrom(pb.Avatar(stance=pb.Stance.Name(bearing % 4)))
            avatar.x, avatar.y, avatar.z = avatar.x + x, avatar.y + y, avatar.z + z
            avatar.yaw, avatar.pitch = yaw, (bearing // 4 - 16) * 4
        return message

    def spawn(self) -> None:
        """Returns once the avatar has come down."""
        self.request(pb.ClientMessage(spawn_avatar=pb.SpawnAvatar()))
        while self.own.stance not in (pb.STANCE_STANDING, pb.STANCE_SWIMMING):
            self.receive()

    def steer(self, wish: pb.Input) -> None:
        """It holds until the next. An input has no reply unless it is refused."""
        self.stream.write(frame(pb.ClientMessage(input=wish).SerializeToString()))
        self.stream.flush()

    def dig_below(self) -> list[pb.Amount]:
        """Raises ValueError if someone else has had the block first."""
        x, y, z = self.position
        ray = pb.CastRay(direction=pb.Vector(y=-1), distance=4, skip_bodies=True, skip_avatars=True)
        getattr(ray, "from").CopyFrom(pb.Vector(x=x, y=y + 1, z=z))  # Python keeps that word for itself.
        hit = self.request(pb.ClientMessage(cast_ray=ray)).hit
        if hit.kind != pb.Hit.KIND_CELL:
            return []
        cell = pb.Box(low=hit.cell, high=hit.cell)
        expected = pb.Expect(box=cell, materials=[hit.material])
        dig = pb.ClientMessage(fill=pb.Fill(box=cell), expect=[expected], report_removed=True)
        return list(self.request(dig).ack.removed)


def main() -> None:
    with connect_by_flags(__doc__) as connection:
        client = Walker(connection, os.environ.get("CAIRN_TOKEN", ""))
        client.spawn()
        x, y, z = (int(part) for part in client.position)
        region = pb.Box(low=pb.Position(x=x - 16, y=y - 16, z=z - 16), high=pb.Position(x=x + 16, y=y + 16, z=z + 16))
        client.request(pb.ClientMessage(subscribe=pb.Subscribe(region=region, avatars=True)))
        for wish in (pb.Input(x=127), pb.Input()):
            client.steer(wish)
            tick = client.sync(client.sync() + 20)
            print(f"tick {tick}: at {', '.join(f'{part:.1f}' for part in client.position)}")
        print("sees", [avatar.name for avatar in client.others.values()])
        names = {material.id: material.name for material in client.welcome.materials}
        for removed in client.dig_below():
            print(f"dug {removed.amount} of {names[removed.material]}")


if __name__ == "__main__":
    main()
