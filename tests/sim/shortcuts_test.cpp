// Each path that handles many cells at once must equal the plain one that takes them one by one.
#include <gtest/gtest.h>

#include <random>

#include "core/cell_words.hpp"
#include "sim/bodies/shape/shape.hpp"
#include "sim/engine/engine.hpp"
#include "sim/grid/flooding.hpp"
#include "sim/heat/burn_clock.hpp"
#include "sim/structure/equilibrium/seeds.hpp"

namespace cairn::sim {
namespace {

constexpr Box one_chunk = Box::of({-1, 0, 2});
constexpr ColumnPos only_column{-1, 2};

Footprint scattered(std::mt19937& random, unsigned in_eight) {
  return Footprint::whole().where([&](int) { return random() % 8 < in_eight; });
}

void expect_same_changes(const Changes& bulk, const Changes& plain, const Materials& materials) {
  EXPECT_EQ(bulk.cells, plain.cells);
  EXPECT_EQ(bulk.warm, plain.warm);
  EXPECT_EQ(bulk.placed, plain.placed);
  ASSERT_EQ(bulk.chunks.size(), plain.chunks.size());
  ASSERT_EQ(bulk.columns.size(), plain.columns.size());
  const auto notes = [](const ChunkChange& each) { return std::tuple(each.layers_by_part, each.solids, each.rows); };
  EXPECT_TRUE(std::ranges::equal(bulk.chunks, plain.chunks, {}, notes, notes));
  const auto weights = [](const ColumnChange& each) { return std::pair(each.weights.blocks, each.weights.liquid); };
  EXPECT_TRUE(std::ranges::equal(bulk.columns, plain.columns, {}, weights, weights));
  std::array<Ledger, 2> ledgers;
  ledgers[0].enter("edits", bulk.tally);
  ledgers[1].enter("edits", plain.tally);
  for (const MaterialId id : materials.ids()) {
    if (id != air) {
      EXPECT_EQ(ledgers[0].of(id, "edits"), ledgers[1].of(id, "edits")) << materials.name(id);
    }
  }
}

TEST(Shortcut, AFillEqualsSettingEachCell) {
  std::mt19937 random(1);
  Workers workers(1);
  const Materials materials;
  World bulk(one_chunk, materials), plain(one_chunk, materials);
  const auto cell_of = [&](const char* name) { return materials.cell(materials.id(name)); };
  const std::array cells{Cell{},           cell_of("water"), cell_of("water").holding(9),
                         cell_of("lava"),  cell_of("sand"),  cell_of("stone"),
                         cell_of("smoke"), cell_of("wood"),  Cell{materials.id("wood"), 0, 7, 2, -300}};
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const Cell cell = cells.at(random() % cells.size());
    const Footprint where = scattered(random, random() % 9);
    bulk.open_column(only_column).fill(5, where, cell);
    where.for_each_spot([&](int spot) { plain.set(cell_at(only_column, spot, 5), cell); });
    expect_same_changes(bulk.collect_changes(workers), plain.collect_changes(workers), materials);
    EXPECT_EQ(bulk.hash(workers), plain.hash(workers));
  }
}

void expect_due_as_each_cell_says(const Tick& tick, const Footprint& burning) {
  const BurnClock pace(tick);
  const Footprint plain = burning.where([&](int spot) {
    const CellPos pos = cell_at(only_column, spot, 0);
    return pace.stages_due(pos, tick.world.at(pos)) > 0;
  });
  EXPECT_EQ(pace.due_among(burning, tick.world.chunk(chunk_of(one_chunk.low)), one_chunk.low), plain)
      << tick.kernels.name << ", tick " << tick.number;
}

TEST(Shortcut, TheCellsThatBurnDownAreThoseWithAStageDue) {
  std::mt19937 random(2);
  Workers workers(1);
  ObjectTable objects;
  TickTraffic traffic;
  for (const double ticks : {1, 3, 7, 8, 9, 80, 333, 32'768, 60'000}) {
    SCOPED_TRACE(ticks);
    std::vector<MaterialSpec> specs = builtin_materials();
    specs.push_back({.name = "peat", .flammability = 1, .burn_ticks = ticks});
    World world(one_chunk, Materials(specs, {.fire_speed = ticks > 1000 ? 0.5 : 1}));
    const MaterialId peat = world.materials().id("peat");
    Column& column = world.open_column(only_column);
    column.fill(0, Footprint::whole(), {peat});
    column.fill(0, scattered(random, 3), {world.materials().id("wood")});
    column.fill(0, scattered(random, 1), {.material = peat, .state = BlockState::loose});
    for (const Kernels& kernels : supported_kernels()) {
      for (int round = 0; round < 40; ++round)
        expect_due_as_each_cell_says({random(), random(), world, objects, workers, kernels, traffic},
                                     scattered(random, 7));
    }
  }
}

TEST(Shortcut, EveryInstructionSetConductsAnyHeatAlike) {
  std::mt19937 random(3);
  const Materials materials;
  HeatTables tables(materials);
  for (int round = 0; round < 24; ++round) {
    tables.ebbs = round % 2 == 0;
    const auto any_material = [&] { return materials.ids()[random() % materials.ids().size()]; };
    std::array<HeatLayer, 3> layers{};
    for (HeatLayer& layer : layers) {
      for (Heat& heat : layer.heat) heat = static_cast<Heat>(static_cast<Heat>(random()) >> round / 2);
      for (auto& conductivity : layer.conductivity) conductivity = tables.conductivity[any_material()];
    }
    std::array<std::uint8_t, layer_cells> ids{};
    std::ranges::generate(ids, any_material);
    const auto conducted = [&](const Kernels& kernels) {
      HeatPlanes after{};
      kernels.conduct({layers.data(), &layers[1], &layers[2]}, ids.data(), tables, after);
      return after;
    };
    for (const Kernels& kernels : supported_kernels())
      EXPECT_EQ(conducted(kernels), conducted(supported_kernels().back())) << kernels.name << ", round " << round;
  }
}

TEST(Shortcut, WordsAndVectorsFindTheCellsThatAPlainTestDoes) {
  std::mt19937 random(4);
  for (int round = 0; round < 64; ++round) {
    std::array<std::uint8_t, layer_cells> cells{};
    std::ranges::generate(cells, [&] { return static_cast<std::uint8_t>(random() % 3 == 0 ? 2 * round : random()); });
    const auto least = static_cast<std::uint8_t>(2 * round), most = static_cast<std::uint8_t>(least + random() % 128);
    const auto plain = [&](int from, int to) {
      return Footprint::whole().where([&](int spot) { return cells[spot] >= from && cells[spot] <= to; });
    };
    Footprint equal, above;
    for (int spot = 0; spot < layer_cells; spot += word_cells) {
      equal.rows[chunk_index(spot)] |= cells_equal(word_at(&cells[spot]), least) << within_chunk(spot);
      above.rows[chunk_index(spot)] |= cells_at_least(word_at(&cells[spot]), least + 2) << within_chunk(spot);
    }
    EXPECT_EQ(equal, plain(least, least));
    EXPECT_EQ(above, plain(least + 2, UINT8_MAX));

    const Footprint chosen = scattered(random, 3);
    auto painted = cells;
    chosen.for_each_spot([&](int spot) { painted[spot] = most; });
    for (const Kernels& kernels : supported_kernels()) {
      EXPECT_EQ(kernels.find(cells.data(), least, most), plain(least, most)) << kernels.name;
      auto copy = cells;
      kernels.paint(copy.data(), chosen, most);
      EXPECT_EQ(copy, painted) << kernels.name;
    }
  }
}

TEST(Shortcut, ALoopThatGoesBackTakesEachItemOnce) {
  for (const int threads : {1, 2, 3, 7}) {
    Workers workers(threads);
    for (std::size_t count = 0; count < 30; ++count) {
      std::vector<int> visits(count);
      workers.for_each_again(count, [&](std::size_t i) { ++visits.at(i); });
      EXPECT_EQ(visits, std::vector<int>(count, 1)) << threads << " threads";
    }
  }
}

TEST(Shortcut, AddersCountTheNeighboursThatALoopDoes) {
  std::mt19937 random(6);
  constexpr int margin = WideLayer::margin;
  const std::vector<MaterialId> counted{2, 200};
  for (unsigned round = 0; round < 12; ++round) {
    // By y, and then as `LayersAround`. The later rounds are dense enough to need every digit.
    std::vector<std::array<MaterialId, layer_cells>> layers(std::size_t{9} * (2 * margin + 1));
    const auto layer_at = [&](CellPos pos) -> auto& {
      return layers[9 * (pos.y + margin) + 3 * (chunk_index(pos.x) + 1) + chunk_index(pos.z) + 1];
    };
    for (auto& layer : layers)
      std::ranges::generate(layer, [&] { return random() % 13 <= round ? counted[random() % 2] : 3; });
    const auto neighbourhood = static_cast<Neighbourhood>(round / 4);
    const NeighbourCount which{counted, reach_of(neighbourhood, static_cast<Axes>(3 - round % 4)),
                               neighbourhood == Neighbourhood::von_neumann};
    std::array<int, layer_cells> expected{};
    Box{{}, {chunk_last, 0, chunk_last}}.for_each_cell([&](CellPos pos) {
      Box{CellPos{} - which.reach, which.reach}.for_each_cell([&](CellPos step) {
        if (which.faces_only && std::abs(step.x) + std::abs(step.y) + std::abs(step.z) > 1) return;
        const CellPos other = pos + step;
        expected[spot_of(pos.x, pos.z)] += layer_at(other)[spot_of(other.x, other.z)] != 3 ? 1 : 0;
      });
    });
    const std::array bounds{expected[0], expected[0] + 2, 2 * expected[0] + 3};
    for (const Kernels& kernels : supported_kernels()) {
      std::array<WideLayer, 2 * margin + 1> found{};
      WideLayers wide{};
      for (int y = -margin; y <= margin; ++y) {
        LayersAround around{};
        for (int i = 0; i < 9; ++i) around.at(i / 3).at(i % 3) = layers[9 * (y + margin) + i].data();
        kernels.find_around(around, counted, found.at(y + margin));
        wide.at(y + margin) = &found.at(y + margin);
      }
      Counts counts;
      kernels.count_neighbours(wide, which, counts);
      Footprint kept = Footprint::whole();
      kernels.keep_counts(counts, bounds, kept);
      for (int spot = 0; spot < layer_cells; ++spot) {
        ASSERT_EQ(counts.at(spot), expected[spot]) << kernels.name << " in round " << round;
        ASSERT_EQ(kept.has(spot),
                  std::ranges::count_if(bounds, [&](int bound) { return expected[spot] >= bound; }) % 2 == 1);
      }
    }
  }
}

TEST(Shortcut, AChunkKnowsItsZeroLayersAndTakesMemoryOnlyForWhatItHolds) {
  std::mt19937 random(7);
  Chunk chunk;
  for (int round = 0; round < 600; ++round) {
    const Plane plane = stored_planes.at(random() % stored_planes.size());
    const int y = static_cast<int>(random() % 2) * chunk_last;
    const auto value = static_cast<std::uint8_t>(random() % 4 == 0 ? 9 : 0);
    Chunk borrower;
    const std::uint64_t before = chunk.checksum(stored_planes);
    chunk.lend_to(borrower);
    chunk.fill_cells(plane, y, random() % 4 == 0 ? scattered(random, 4) : Footprint::whole(), value);
    chunk.pack();
    ASSERT_EQ(borrower.checksum(stored_planes), before);
    chunk.take_back(borrower);
    const std::span cells(chunk.layer(plane, y), layer_cells);
    ASSERT_EQ(chunk.is_zero(plane, y), std::ranges::count(cells, 0) == layer_cells);
    ASSERT_EQ(chunk.bytes(), ChunkCopy::of({}, chunk).cells->bytes());
  }
  for (const Plane plane : stored_planes) {
    for (const int y : {0, chunk_last}) chunk.fill_layer(plane, y, 0);
  }
  EXPECT_TRUE(chunk.is_blank());
  EXPECT_EQ(chunk.bytes(), Chunk::blank().bytes());
}

TEST(Shortcut, SeedsByTheirSpotsWaitInTheOrderOfOneList) {
  std::mt19937 random(8);
  const Box bounds{{-2, 0, -2}, {1, 63, 1}};
  const auto any_cell = [&] {
    return bounds.low +
           CellPos{static_cast<int>(random() % 4), static_cast<int>(random() % 64), static_cast<int>(random() % 4)};
  };
  SeedQueue queue;
  std::map<CellPos, std::pair<Lane, int>> plain;
  for (int turn = 0; turn < 400; ++turn) {
    const std::array added{any_cell(), any_cell(), any_cell()};
    queue.add(added);
    for (const CellPos block : added) plain.try_emplace(block, Lane::small, turn);
    const CellPos bottom = any_cell();
    const Box stretch{bottom, bottom + CellPos{0, 12, 0}};
    turn % 2 == 0 ? queue.erase(stretch.low, stretch.high) : queue.move_to_large_lane(stretch.low, stretch.high);
    std::erase_if(plain, [&](const auto& entry) { return turn % 2 == 0 && stretch.contains(entry.first); });
    for (auto& [block, place] : plain) place.first = stretch.contains(block) ? Lane::large : place.first;
    ASSERT_EQ(queue.contains(added[0]), plain.contains(added[0]));
    if (turn % 50 != 0) continue;
    StateWriter writer;
    std::exchange(queue, {}).save(writer);
    const SavedState saved = writer.take();
    StateReader reader(saved);
    queue.restore(reader, bounds);
  }
  std::vector<CellPos> listed, expected;
  std::vector<ChunkPos> chunks, expected_chunks;
  queue.list(listed);
  queue.list_chunks(chunks);
  for (const auto& entry : plain) expected_chunks.push_back(chunk_of(expected.emplace_back(entry.first)));
  std::ranges::stable_sort(expected, {}, [&](CellPos block) { return plain.at(block); });
  sort_and_merge(expected_chunks);
  EXPECT_EQ(listed, expected);
  EXPECT_EQ(chunks, expected_chunks);
}

TEST(Shortcut, AFloodByRowsReachesTheCellsThatOneByCellsDoes) {
  std::mt19937 random(5);
  for (unsigned round = 0; round < 12; ++round) {
    ChunkMask open{}, by_rows{}, by_cells{};
    for (int y = 0; y < chunk_edge; ++y) open[y] = scattered(random, 2 + round % 4);
    const CellPos seed{within_chunk(static_cast<int>(random() >> 1)), static_cast<int>(round), 17};
    open[seed.y].add(spot_of(seed.x, seed.z));
    by_rows[seed.y].add(spot_of(seed.x, seed.z));
    const LayerMask layers = flood(by_rows, open, bit(seed.y));
    for (std::vector due{seed}; !due.empty();) {
      const CellPos pos = due.back();
      due.pop_back();
      const int spot = spot_of(pos.x, pos.z);
      if (chunk_of(pos) != ChunkPos{} || !open[pos.y].has(spot) || by_cells[pos.y].has(spot)) continue;
      by_cells[pos.y].add(spot);
      for (const CellPos step : {CellPos{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
        due.insert(due.end(), {pos + step, pos - step});
    }
    for (int y = 0; y < chunk_edge; ++y) {
      EXPECT_EQ(by_rows[y], by_cells[y]) << "round " << round << ", layer " << y;
      EXPECT_EQ((layers & bit(y)) != 0, by_cells[y].any());
    }
  }
}

TEST(Shortcut, ThreadsSplitALargeBodyIntoThePiecesThatOneDoes) {
  std::mt19937 random(6);
  const MaterialId stone = Materials().id("stone");
  rigid::Blocks blocks;
  for (int place = 0; place < 1 << 18; ++place) {
    if (random() % 8 < 3) blocks.push_back(BodyBlock::of({place & 63, place >> 12, place >> 6 & 63}, {stone}));
  }
  Workers workers(3);
  const auto alone = rigid::connected_pieces(blocks), shared = rigid::connected_pieces(blocks, {}, &workers);
  ASSERT_GT(alone.size(), 100U);
  EXPECT_GT(alone.front().blocks.size(), blocks.size() / 2);
  EXPECT_TRUE(std::ranges::equal(alone, shared, [](const rigid::Piece& one, const rigid::Piece& other) {
    return std::ranges::equal(one.blocks, other.blocks, {}, &BodyBlock::order, &BodyBlock::order);
  }));
}

TEST(Shortcut, ADripInOneRowFlowsAsIfAllRowsWereAwake) {
  std::mt19937 random(4);
  Scene scene{.bounds = {{-3, 0, -3}, {40, 11, 40}}};
  const std::array names{"water", "oil", "sand", "smoke", "air", "stone"};
  for (std::uint64_t tick = 1; tick < 300; tick += 3) {
    const auto near_a_seam = [&] { return static_cast<int>(random() % 2 * chunk_edge + random() % 6) - 3; };
    const CellPos pos{near_a_seam(), static_cast<int>(random() % 12), near_a_seam()};
    scene.edits.push_back({tick, Fill{{pos, pos}, scene.materials.id(names.at(random() % names.size()))}});
  }
  scene.collapse = false;
  Engine sleepy(scene), awake(scene);
  for (int tick = 0; tick < 330; ++tick) {
    awake.wake_everything();
    awake.step();
    sleepy.step();
    ASSERT_EQ(sleepy.hash(), awake.hash()) << "tick " << tick;
  }
}

}  // namespace
}  // namespace cairn::sim
