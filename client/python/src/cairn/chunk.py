"""A chunk is four planes of 32 layers. See docs/protocol.md."""

from collections.abc import Mapping
from typing import NamedTuple

import xxhash
import zstandard

from cairn import compact, surfaces
from cairn.compact import LAYER, PLANE
from cairn.errors import Malformed
from cairn.geometry import AnyPoint, Point, point
from cairn.v1 import cairn_pb2 as pb

CHUNK = 4 * PLANE
_FORMAT = 1
_MASKS = 16
_BLANK = bytes(LAYER)
_TOP_BITS = int.from_bytes(b"\x80" * LAYER)
_LOW_BITS = int.from_bytes(b"\x7f" * LAYER)


class Cell(NamedTuple):
    material: int
    level: int
    variant: int
    burn: int


def bytes_at(chunks: Mapping[Point, bytearray], cell: AnyPoint) -> bytes:
    """A cell's byte in each plane."""
    x, y, z = point(cell)
    chunk = chunks.get((x // 32, y // 32, z // 32))
    return bytes(chunk[LAYER * (y % 32) + 32 * (z % 32) + x % 32 :: PLANE] if chunk else 4)


def _add(old: bytearray, added: bytes) -> bytes:
    """Byte by byte, modulo 256. One large sum whose top bits cannot carry is far quicker than a loop."""
    if old == _BLANK:
        return added
    a, b = int.from_bytes(old), int.from_bytes(added)
    return (((a & _LOW_BITS) + (b & _LOW_BITS)) ^ ((a ^ b) & _TOP_BITS)).to_bytes(LAYER)


def _decompress(packed: bytes) -> bytes:
    try:
        # The library allocates whatever size a frame states.
        if not _MASKS <= zstandard.frame_content_size(packed) <= _MASKS + CHUNK:
            raise Malformed("chunk data states a size that no chunk has")
        return zstandard.decompress(packed)
    except zstandard.ZstdError as error:
        raise Malformed(f"chunk data is damaged: {error}") from error


def apply(chunk: bytearray, data: bytes) -> None:
    if not data:
        return
    if data[0] == compact.FORMAT:
        compact.apply(chunk, data)
        return
    if data[0] == surfaces.FORMAT and not (data := surfaces.apply(chunk, data)):
        return
    if data[0] != _FORMAT:
        raise Malformed(f"chunk data has the unknown format {data[0]}")
    body = _decompress(data[1:])
    masks = int.from_bytes(body[:_MASKS], "little")  # Four little-endian masks read as one of 128 bits.
    if len(body) != _MASKS + LAYER * masks.bit_count():
        raise Malformed("chunk data does not have the layers that it lists")
    layers = (layer for layer in range(128) if masks >> layer & 1)
    for layer, start in zip(layers, range(_MASKS, len(body), LAYER), strict=True):
        place = slice(layer * LAYER, (layer + 1) * LAYER)
        chunk[place] = _add(chunk[place], body[start : start + LAYER])


def checksum(chunk: bytearray) -> int:
    total = 0
    for seed in range(128):
        if not chunk.startswith(_BLANK, seed * LAYER):
            total ^= xxhash.xxh64_intdigest(chunk[seed * LAYER : (seed + 1) * LAYER], seed)
    return total


def updated(before: bytearray | None, update: pb.ChunkData) -> bytearray:
    """A new chunk, so that whoever holds the old one, such as a thread that meshes it, never sees it change."""
    chunk = bytearray(before or CHUNK)
    apply(chunk, update.data)
    if checksum(chunk) != update.checksum:
        raise Malformed(f"chunk {point(update.chunk)} fails its checksum")
    return chunk
