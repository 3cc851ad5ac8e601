"""Decodes the start of a surface delta: how far a liquid has risen at each spot. See docs/protocol.md."""

from cairn.compact import LAYER, PLANE
from cairn.errors import Malformed

FORMAT = 6
_FULL = 255


class _Bits:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, count: int) -> int:
        first, skipped = divmod(self.at, 8)
        self.at += count
        if self.at > 8 * len(self.data):
            raise Malformed("a surface delta is cut short")
        return int.from_bytes(self.data[first : first + 5], "little") >> skipped & (1 << count) - 1


def _move(chunk: bytearray, spot: int, liquid: int, rise: int) -> None:
    height = len(chunk[spot:PLANE:LAYER].rstrip(b"\0"))
    old, top = _FULL * height, spot + LAYER * (height - 1)
    if height > 0 and chunk[top] == liquid:
        old -= _FULL - chunk[PLANE + top]
    new = old + rise
    if not 0 <= new <= 32 * _FULL:
        raise Malformed("a surface delta moves liquid out of its chunk")
    for y in range(min(old, new) // _FULL, -(-max(old, new) // _FULL)):
        level = max(0, min(new - _FULL * y, _FULL))
        chunk[LAYER * y + spot] = liquid if level else 0
        chunk[PLANE + LAYER * y + spot] = level


def apply(chunk: bytearray, data: bytes) -> bytes:
    """Moves the surfaces, and returns the rest of the delta."""
    bits = _Bits(data)
    liquid = bits.take(16) >> 8
    for z in range(32):
        width = bits.take(4)
        moving = bits.take(32) if width else 0
        for x in range(32):
            if moving >> x & 1 and (coded := bits.take(width)):
                _move(chunk, 32 * z + x, liquid, coded >> 1 ^ -(coded & 1))
    return data[(bits.at + 7) // 8 :]
