#include <gtest/gtest.h>

#include <random>

#include "client/load/delta_cache.hpp"
#include "client/mirror.hpp"
#include "client/requests.hpp"
#include "proto/chunk_codec.hpp"
#include "proto/compact_delta.hpp"
#include "proto/framing.hpp"
#include "proto/surface_delta.hpp"

namespace cairn::proto {
namespace {

void scribble(sim::Chunk& chunk, std::mt19937& random) {
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  for (unsigned n = random() % 200; n > 0; --n) {
    chunk.set(random() % sim::layer_cells, random() % sim::chunk_edge, {byte(), byte(), byte(), byte()});
  }
  chunk.fill_layer(sim::planes[random() % sim::plane_count], random() % sim::chunk_edge, byte() % 2);
}

TEST(ChunkCodec, DeltasAndSnapshotsRebuildEveryCell) {
  std::mt19937 random(1);
  sim::Chunk source;
  sim::Chunk follower;
  for (int round = 0; round < 50; ++round) {
    scribble(source, random);
    apply_delta(encode_delta(follower, source), follower);
    sim::Chunk joiner;
    apply_delta(encode_snapshot(source), joiner);
    for (int y = 0; y < sim::chunk_edge; ++y) {
      for (int spot = 0; spot < sim::layer_cells; ++spot) {
        ASSERT_TRUE(follower.at(spot, y) == source.at(spot, y) && joiner.at(spot, y) == source.at(spot, y));
      }
    }
    ASSERT_EQ(follower.checksum(), source.checksum());
  }
}

TEST(ChunkCodec, CutOffDataIsRefusedAndChangesNothing) {
  std::mt19937 random(2);
  sim::Chunk source;
  scribble(source, random);
  const std::string data = encode_snapshot(source);
  sim::Chunk chunk;
  for (std::size_t length = 1; length < data.size(); ++length) {
    EXPECT_THROW(apply_delta(data.substr(0, length), chunk), Malformed);
  }
  EXPECT_THROW(apply_delta('\2' + data.substr(1), chunk), Malformed);
  EXPECT_TRUE(chunk.is_blank());
}

TEST(ChunkCodec, ReadsFormatOneAsDocumented) {
  using namespace std::string_literals;
  // A zstd frame made by hand: the masks in a raw block, then one layer of 7s in a run-length block.
  const std::string header = "\1\x28\xb5\x2f\xfd\x60\x10\x03"s;
  const std::string masks = "\x80\0\0"s + "\4\0\0\0"s + std::string(12, '\0');
  sim::Chunk chunk;
  apply_delta(header + masks + "\x03\x20\0\7"s, chunk);
  EXPECT_EQ(chunk.at(1023, 2), sim::Cell{.material = 7});
  EXPECT_EQ(chunk.at(0, 1), sim::Cell{});
  EXPECT_EQ(chunk.checksum(), 0x764ec05d71352c4eU);
}

/// Changes a few cells near one another, mostly to bytes that the model treats apart.
void stir(sim::Chunk& chunk, std::mt19937& random) {
  const auto byte = [&] { return static_cast<std::uint8_t>(random() % 4 == 0 ? random() : random() % 3 - 1); };
  const unsigned first_spot = random(), first_y = random();
  for (unsigned n = random() % 400; n > 0; --n) {
    const unsigned spot = first_spot + random() % 4 + random() % 4 * sim::chunk_edge, y = first_y + random() % 5;
    const sim::Plane plane = random() % 2 == 0 ? sim::level_plane : sim::planes[random() % sim::plane_count];
    chunk.writable_layer(plane, static_cast<int>(y % sim::chunk_edge))[spot % sim::layer_cells] = byte();
  }
  chunk.pack();
}

TEST(CompactDeltas, RebuildAnyChange) {
  std::mt19937 random(3);
  for (int history = 0; history < 20; ++history) {
    sim::Chunk source, follower;
    for (int round = 0; round < 60; ++round) {
      round % 10 == 9 ? scribble(source, random) : stir(source, random);
      const std::string delta = encode_compact_delta(follower, source).value();
      ASSERT_EQ(delta.empty(), follower.checksum() == source.checksum());
      apply_delta(delta, follower);
      ASSERT_EQ(encode_delta(follower, source), "") << history << ", " << round;
    }
  }
}

TEST(CompactDeltas, AreNotMadeOfTooManyCells) {
  sim::Chunk chunk;
  for (int y = 0; y < most_compact_cells / sim::layer_cells; ++y) chunk.fill_layer(sim::material_plane, y, 200);
  EXPECT_LT(encode_compact_delta(sim::Chunk::blank(), chunk).value().size(), 200U);
  chunk.set(0, sim::chunk_last, {.material = 200});
  EXPECT_FALSE(encode_compact_delta(sim::Chunk::blank(), chunk));
}

TEST(CompactDeltas, OfRandomBytesStayInTheChunkAndAreNeverReadFromDisk) {
  std::mt19937 random(4);
  sim::Chunk chunk;
  for (int round = 0; round < 40; ++round) {
    std::string data(1 + random() % 300, static_cast<char>(ChunkFormat::compact));
    std::generate(data.begin() + 1, data.end(), [&] { return round % 4 == 0 ? 0xff : random(); });
    const std::vector<CellChange> changes = decode_compact_delta(data, chunk);
    for (const CellChange& change : changes) ASSERT_TRUE(change.spot < sim::layer_cells && change.y < sim::chunk_edge);
    apply_changes(changes, chunk);
    EXPECT_THROW(apply_delta(data, chunk, ChunkFormat::disk), Malformed);
  }
}

/// Sets the surface at a spot, in units, over a floor of blocks.
void flood(sim::Chunk& chunk, int spot, int floor, int units) {
  for (int y = 0; y < sim::chunk_edge; ++y) {
    const auto level = static_cast<std::uint8_t>(std::clamp(units - y * sim::full_level, 0, int{sim::full_level}));
    const sim::Cell liquid = level == 0 ? sim::Cell{} : sim::Cell{.material = 8, .level = level};
    chunk.set(spot, y, y < floor ? sim::Cell{.material = 200} : liquid);
  }
}

TEST(SurfaceDeltas, RebuildAnyChange) {
  std::mt19937 random(5);
  sim::Chunk source, copy, follower;
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < 100; ++i)
      flood(source, static_cast<int>(random() % 1024), 2, static_cast<int>(random() % 9000));
    if (round % 3 == 1) round % 10 == 9 ? scribble(source, random) : stir(source, random);
    sim::LayerMask layers = sim::all_layers;
    const std::string delta = Tide(copy, source, layers).encode(copy, source, layers);
    apply_delta(encode_delta(copy, source, layers), copy);
    apply_delta(delta, follower);
    ASSERT_EQ(encode_delta(copy, source), "") << round;
    ASSERT_EQ(encode_delta(follower, source), "") << round;
  }
}

TEST(SurfaceDeltas, SayAllOfAWaveAndNothingOfADropInTheAir) {
  std::mt19937 random(6);
  sim::Chunk before, after;
  for (sim::Chunk* chunk : {&before, &after}) {
    for (int spot = 0; spot < sim::layer_cells; ++spot)
      flood(*chunk, spot, spot % 7, static_cast<int>(random() % 4000));
  }
  sim::LayerMask layers = sim::all_layers;
  const Tide wave(before, after, layers);
  EXPECT_TRUE(wave.is_worth_sending());
  EXPECT_LT(wave.encode(before, after, layers).size(), 2U * sim::layer_cells);
  EXPECT_EQ(layers, 0U);

  for (int spot = 0; spot < sim::layer_cells; ++spot) {
    before.set(spot, 25, {.material = 8, .level = 40});
    after.set(spot, 24, {.material = 8, .level = 40});
  }
  EXPECT_FALSE(Tide(before, after, sim::all_layers).is_worth_sending());
}

TEST(SurfaceDeltas, ThatAreDamagedChangeNothingUnlessTheyDecode) {
  std::mt19937 random(7);
  sim::Chunk source, copy;
  for (int spot = 0; spot < 300; ++spot) flood(source, spot, 1, 300 + spot);
  sim::LayerMask layers = sim::all_layers;
  const std::string delta = Tide(copy, source, layers).encode(copy, source, layers);
  EXPECT_THROW(apply_delta(delta, copy, ChunkFormat::disk), Malformed);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = delta.substr(0, round % 2 == 0 ? delta.size() : 1 + random() % delta.size());
    damaged[random() % damaged.size()] = static_cast<char>(random());
    sim::Chunk chunk;
    try {
      apply_delta(damaged, chunk);
    } catch (const Malformed&) {
      ++refused;
      ASSERT_TRUE(chunk.is_blank()) << round;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(DeltaCache, TellsTheSameBytesForDifferentChunksApart) {
  client::DeltaCache cache;
  std::set<std::string> deltas;
  for (const int spot : {3, 9, 3}) {
    sim::Chunk chunk;
    chunk.set(spot, sim::chunk_last, {.material = 8, .level = 40});
    const std::string delta = *deltas.insert(encode_compact_delta(chunk, sim::Chunk::blank()).value()).first;
    cache.apply(delta, chunk.checksum(), chunk);
    EXPECT_TRUE(chunk.is_blank());
  }
  EXPECT_EQ(deltas.size(), 1U);
}

TEST(Framing, MessagesSurviveAnyCutOfTheStream) {
  const v1::ClientMessage large = client::request::set(std::vector<sim::Placement>(100, {{1, -2, 3}, 9}));
  const std::string stream = frame(large) + frame(client::request::ping());
  for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
    FrameReader reader;
    std::string again;
    for (const std::string& part : {stream.substr(0, cut), stream.substr(cut)}) {
      reader.append(part);
      for (v1::ClientMessage message; reader.next(message);) again += frame(message);
    }
    ASSERT_EQ(again, stream);
  }
}

TEST(Framing, RefusesBadLengthsWithoutWaitingForTheBody) {
  for (const std::string& bytes : {std::string("\x81\x80\x40"), std::string(10, '\xff'), std::string("\1\xff")}) {
    FrameReader reader;
    reader.append(bytes);
    v1::ClientMessage message;
    EXPECT_THROW(reader.next(message), Malformed);
  }
}

TEST(Mirror, CountsAChunkThatFailsItsChecksum) {
  sim::Chunk source;
  source.set(0, 0, {.material = 3});
  v1::ServerMessage message;
  message.mutable_delta()->set_data(encode_snapshot(source));
  message.mutable_delta()->set_checksum(source.checksum());
  client::Mirror mirror(v1::CHANNEL_CELLS);
  mirror.apply(message);
  EXPECT_EQ(mirror.mismatches(), 0U);
  mirror.apply(message);
  EXPECT_EQ(mirror.mismatches(), 1U);
}

}  // namespace
}  // namespace cairn::proto
