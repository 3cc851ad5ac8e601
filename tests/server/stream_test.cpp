#include "tests/server/served.hpp"

namespace cairn::server {
namespace {

class Streaming : public Served {
 protected:
  /// Of the deltas of the next ticks. The cells are counted in the client's own mirror.
  double bytes_per_changed_cell(const Player& player, int ticks) {
    const double bytes_before = metrics.delta_bytes.Value();
    std::map<sim::ChunkPos, sim::Chunk> before;
    std::uint64_t changed = 0;
    for (int i = 0; i <= ticks; ++i) {
      if (i > 0) tick();
      for (const auto& [pos, chunk] : player->cells.chunks()) {
        const bool is_delta = before.contains(pos);
        sim::Chunk& old = before[pos];
        for (int y = 0; y < sim::chunk_edge; ++y) {
          const auto differs = [&, &now = chunk](sim::Plane plane) {
            return std::memcmp(old.layer(plane, y), now.layer(plane, y), sim::layer_cells) != 0;
          };
          if (std::ranges::none_of(sim::planes, differs)) continue;
          for (int spot = 0; is_delta && spot < sim::layer_cells; ++spot)
            changed += old.at(spot, y) == chunk.at(spot, y) ? 0 : 1;
          for (const sim::Plane plane : sim::planes) old.copy_layer(plane, y, chunk, plane);
        }
      }
    }
    EXPECT_GT(changed, 50'000U);
    const double cost = (metrics.delta_bytes.Value() - bytes_before) / static_cast<double>(changed);
    std::printf("%.3f bytes for each of %llu changed cells\n", cost, static_cast<unsigned long long>(changed));
    return cost;
  }
  /// In the last tick. A snapshot of the lowest chunk counts as 0.
  static std::set<char> formats_sent(const Player& player) {
    std::set<char> formats;
    for (const Frame& frame : player->last_frames) {
      const v1::ServerMessage message = FakePeer::parse(frame);
      if (message.has_delta()) formats.insert(message.delta().data().front());
      if (message.has_snapshot() && proto::read_chunk(message.snapshot().chunk()) == sim::chunk_of(bounds.low))
        formats.insert(0);
    }
    return formats;
  }
};

TEST_F(Streaming, AFloodCostsAtMostAByteForEachChangedCell) {
  const Player player = join();
  for (int i = 0; i < 40; ++i) {
    const sim::CellPos foot{-24 + i * 37 % 64, -8, -44 + i * 53 % 84};
    send(player, request::fill({foot, foot + sim::CellPos{i % 5, i % 7, i % 3}}, id("stone")));
  }
  ask(player, request::fill({bounds.low, {-30, 16, 47}}, id("water")));
  EXPECT_LE(bytes_per_changed_cell(player, 200), 1);
  expect_mirrored(player, bounds, false);
}

TEST_F(Streaming, OnlyThoseWhoAskGetCompactDeltasAndANewcomerCostsTheOthersNoSnapshot) {
  const Player compact = join(), plain = join();
  plain->reads_compact_deltas = false;
  ask(compact, request::fill({bounds.low, {-30, 16, -20}}, id("water")));
  tick(5);
  const Player newcomer = join();
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(formats_sent(compact), std::set<char>{5});
    EXPECT_EQ(formats_sent(plain), std::set<char>{1});
    tick();
  }
  for (int wait = 0; wait < 1000 && newcomer->tick.pending_chunks() > 0; ++wait) tick();
  for (const Player& player : {compact, plain, newcomer}) expect_mirrored(player, bounds, false);
}

TEST_F(Streaming, InATickThatChangesVeryMuchOnlySmallDeltasAreCompact) {
  constexpr sim::Box wide{{}, {159, 31, 127}}, slab{{0, 1, 0}, {127, 5, 127}};
  sim::Scene scene{wide};
  const sim::MaterialId stone = id("stone"), wood = id("wood");
  scene.edits.push_back({0, sim::Fill{{{}, {159, 0, 127}}, stone}});
  scene.edits.push_back({20, sim::Fill{{slab.low, {31, 5, 31}}, wood}});
  scene.edits.push_back({21, sim::Fill{slab, stone}});
  scene.edits.push_back({22, sim::Fill{slab, wood}});
  scene.edits.push_back({22, sim::Fill{{{150, 1, 9}, {152, 2, 9}}, wood}});
  serve(scene, {1});
  const Player player = join(wide);
  while (source->tick() < 19) tick();
  for (const std::set<char>& expected : {std::set<char>{5}, {1}, {1, 5}}) {
    tick();
    EXPECT_EQ(formats_sent(player), expected) << source->tick();
  }
  EXPECT_EQ(player->cells.mismatches(), 0U);
  wide.for_each_chunk(
      [&](sim::ChunkPos pos) { EXPECT_EQ(player->cells.chunk(pos).checksum(), world().chunk(pos).checksum()); });
}

TEST_F(Streaming, AStormIsSentAsSurfacesToThoseWhoAsk) {
  constexpr sim::Box wide{{}, {191, 63, 191}};
  sim::Scene scene{wide};
  for (int x = 0; x < wide.high.x; x += 32)
    scene.edits.push_back({10, sim::Fill{{{x, 0, 0}, {x + 15, 50, 191}}, id("water")}});
  serve(scene, {1});
  const Player compact = join(wide), plain = join(wide);
  plain->reads_compact_deltas = false;
  std::set<char> seen;
  for (int i = 0; i < 30; ++i) {
    tick();
    seen.merge(formats_sent(compact));
    EXPECT_FALSE(formats_sent(plain).contains(6));
  }
  EXPECT_TRUE(seen.contains(6));
  for (const Player& player : {compact, plain}) {
    EXPECT_EQ(player->cells.mismatches(), 0U);
    wide.for_each_chunk(
        [&](sim::ChunkPos pos) { EXPECT_EQ(player->cells.chunk(pos).checksum(), world().chunk(pos).checksum()); });
  }
}

TEST_F(Streaming, ACollapseCostsAtMostAByteForEachChangedCellAndAFarClientIsStillAnswered) {
  const Player player = join(), far_away = join({bounds.high, bounds.high});
  const sim::Box building{{-32, -8, -32}, {31, 50, 31}};
  for (int line = -32; line < 32; line += 7) {
    send(player, request::fill({{line, -8, -32}, {line, 50, 31}}, id("brick")));
    send(player, request::fill({{-32, -8, line}, {31, 50, line}}, id("stone")));
  }
  tick(2);
  send(player, request::fill({building.low, {31, 14, 31}}, sim::air));
  tick(2);
  const std::uint64_t asked_at = source->tick();
  EXPECT_EQ(ask(far_away, request::fill({{47, -8, 47}, {47, -8, 47}}, id("wood"))).ack().tick(), asked_at + 1);
  EXPECT_LE(bytes_per_changed_cell(player, 60), 1);
  EXPECT_TRUE(player->events.contains(v1::Event::KIND_LANDED));
}

TEST_F(Streaming, AClientWithAFullBufferIsSentNothingAndThenCatchesUp) {
  const Player player = join();
  ask(player, request::fill({{-20, 0, -20}, {20, 9, 20}}, id("water")));
  player->backlog = settings.buffer_bytes();
  const std::uint64_t streamed = service->streamer().bytes_streamed();
  tick(30);
  EXPECT_EQ(service->streamer().bytes_streamed(), streamed);
  player->backlog = 0;
  tick();
  expect_mirrored(player, bounds, false);
}

TEST_F(Streaming, AChunkIsSentAgainOnRequest) {
  const Player player = join();
  ask(player, request::fill({{0, -8, 0}, {0, -8, 0}}, id("stone")));
  player->cells = client::Mirror(v1::CHANNEL_CELLS);
  EXPECT_TRUE(ask(player, request::resend({0, -1, 0})).has_ack());
  expect_mirrored(player, bounds, false);
  EXPECT_EQ(refusal_of(player, request::resend({INT32_MAX, 0, 0})), v1::Refusal::REASON_OUTSIDE_WORLD);
  EXPECT_EQ(refusal_of(player, request::resend({}, static_cast<v1::Channel>(9))), v1::Refusal::REASON_UNSUPPORTED);
}

TEST_F(Streaming, AReturningClientIsSentOnlyWhatDiffers) {
  const Player builder = join(), first = join();
  ask(builder, request::fill({bounds.low, {47, -8, 47}}, id("stone")));
  first->gone = true;
  ask(builder, request::fill({{0, -7, 0}, {0, -7, 0}}, id("wood")));
  ask(builder, request::fill({{-32, -8, 0}, {-1, -8, 31}}, sim::air));

  const Player second = greet();
  second->cells = std::move(first->cells);
  const sim::Box region{bounds.low, {31, 55, 47}};
  v1::ClientMessage subscribe = request::subscribe(region);
  second->cells.list_known(subscribe.mutable_subscribe());
  proto::write(sim::ChunkPos{INT32_MIN, 0, INT32_MAX}, subscribe.mutable_subscribe()->add_known()->mutable_chunk());
  ask(second, subscribe);
  EXPECT_EQ(second->snapshots, 2);
  EXPECT_EQ(second->tick.pending_chunks(), 0U);
  expect_mirrored(second, region, false);
  ask(builder, request::fill({{-40, -7, -40}, {-40, -7, -40}}, id("wood")));
  EXPECT_EQ(second->snapshots, 2);
  expect_mirrored(second, region, false);
}

TEST_F(Streaming, TellsOfGenerationsAndOfWhatIsAwake) {
  const Player player = join(bounds, true);
  send(player, request::fill({{0, -8, 0}, {0, -6, 0}}, id("wood")));
  ask(player, request::fill({{0, -6, 0}, {3, -6, 0}}, id("wood")));
  EXPECT_EQ(player->stress.at({3, -6, 0}).material, 1 + 3);
  ask(player, request::fill({{40, 50, 40}, {40, 50, 40}}, id("water")));
  const v1::Awake awake = ask(player, request::ask_awake({{32, 32, 32}, bounds.high})).awake();
  ASSERT_GT(awake.phases_size(), 0);
  EXPECT_EQ(awake.phases(0).name(), "liquids");
  EXPECT_EQ(proto::read_chunk(awake.phases(0).chunks(0)), (sim::ChunkPos{1, 1, 1}));
}

}  // namespace
}  // namespace cairn::server
