import io
import json
import socket
import unittest

import zstandard
from example import ROOT, compact, mirror, pb

VECTORS = json.loads((ROOT / "tests" / "vectors" / "vectors.json").read_text())


def cells_from(runs: list[list[int]]) -> bytearray:
    cells = bytearray(mirror.CHUNK)
    for plane, first, count, value in runs:
        start = plane * 32768 + first
        cells[start : start + count] = bytes([value]) * count
    return cells


class VectorTest(unittest.TestCase):
    def receive(self, message: object) -> None:
        """Hands the client a message as a server would."""
        self.server_end.sendall(mirror.frame(pb.ServerMessage.SerializeToString(message)))
        self.client.receive()

    def setUp(self) -> None:
        client_end, self.server_end = socket.socketpair()
        self.addCleanup(client_end.close)
        self.addCleanup(self.server_end.close)
        self.server_end.sendall(mirror.frame(pb.ServerMessage(number=1, welcome=pb.Welcome()).SerializeToString()))
        self.client = mirror.Client(client_end)
        self.addCleanup(self.client.stream.close)

    def test_chunks_decode_to_their_cells_and_checksums(self) -> None:
        for x, case in enumerate(VECTORS["chunks"]):
            for step in case["steps"]:
                with self.subTest(case["name"]):
                    data, checksum = bytes.fromhex(step["data"]), int(step["checksum"], 16)
                    update = pb.ChunkData(chunk=pb.Position(x=x), data=data, checksum=checksum)
                    self.receive(pb.ServerMessage(**{step["kind"]: update}))
                    self.assertEqual(self.client.chunks[x, 0, 0], cells_from(step["cells"]))

    def test_compact_deltas_decode_to_their_cells(self) -> None:
        for case in VECTORS["compact_chunks"]:
            chunk = bytearray(mirror.CHUNK)
            for step in case["steps"]:
                with self.subTest(case["name"]):
                    data = bytes.fromhex(step["data"])
                    (compact if data[0] == compact.FORMAT else mirror).apply(chunk, data)
                    self.assertEqual(chunk, cells_from(step["cells"]))

    def test_a_wrong_checksum_is_noticed(self) -> None:
        with self.assertRaisesRegex(ValueError, "fails its checksum"):
            self.receive(pb.ServerMessage(snapshot=pb.ChunkData(checksum=1)))

    def test_malformed_chunks_are_rejected(self) -> None:
        for case in VECTORS["malformed_chunks"]:
            with self.subTest(case["name"]), self.assertRaises((ValueError, zstandard.ZstdError)):
                mirror.apply(bytearray(mirror.CHUNK), bytes.fromhex(case["data"]))

    def test_streams_are_cut_into_messages_and_written_from_them(self) -> None:
        for case in VECTORS["framing"]:
            with self.subTest(case["name"]):
                messages = [bytes.fromhex(message) for message in case["messages"]]
                stream = io.BytesIO(bytes.fromhex(case["stream"]))
                self.assertEqual([mirror.read_frame(stream) for _ in messages], messages)
                self.assertEqual(b"".join(map(mirror.frame, messages)), stream.getvalue())
                self.assertRaises(ConnectionError, mirror.read_frame, stream)

    def test_malformed_streams_are_rejected(self) -> None:
        for case in VECTORS["malformed_framing"]:
            with self.subTest(case["name"]), self.assertRaises(ValueError):
                mirror.read_frame(io.BytesIO(bytes.fromhex(case["stream"])))
