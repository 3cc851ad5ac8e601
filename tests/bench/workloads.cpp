#include "tests/bench/workloads.hpp"

#include <random>
#include <stdexcept>

#include "tests/bench/life.hpp"

namespace cairn::bench {
namespace {

using namespace sim;

/// A world with a floor of bedrock.
class Lot {
 public:
  explicit Lot(CellPos size) : scene{.bounds = {{}, size - CellPos{1, 1, 1}}, .seed = 1}, far(scene.bounds.high) {
    std::vector<MaterialSpec> specs = builtin_materials();
    specs.push_back({.name = "concrete", .weight = 2, .span = 64, .height = 16384, .drop = 8});
    specs.push_back({.name = "slime", .weight = 1, .absorbs = "oil", .viscosity = 4});
    scene.materials = Materials(specs);
    scene.reactions = builtin_reactions(scene.materials);
    box({}, {far.x, 0, far.z}, "bedrock");
  }

  void box(CellPos low, CellPos high, std::string_view material, std::uint64_t tick = 0) {
    scene.edits.push_back({tick, Fill{{low, high}, scene.materials.id(material)}});
  }
  /// Calls `visit(x, z)` for the corner of each square of a grid.
  template <class Visit>
  void grid(int spacing, Visit visit) const {
    for (int x = 0; x <= far.x; x += spacing) {
      for (int z = 0; z <= far.z; z += spacing) visit(x, z);
    }
  }
  /// Storeys of square rooms.
  void rooms(const Box& outline, int bay, int storey) {
    const auto [low, high] = outline;
    for (int y = low.y; y <= high.y; y += storey) box({low.x, y, low.z}, {high.x, y, high.z}, "concrete");
    for (int x = low.x; x <= high.x; x += bay) box({x, low.y, low.z}, {x, high.y, high.z}, "concrete");
    for (int z = low.z; z <= high.z; z += bay) box({low.x, low.y, z}, {high.x, high.y, z}, "concrete");
  }

  Scene scene;
  CellPos far;
};

/// Columns of water collapse in every chunk.
Scene storm(int scale) {
  Lot lot({512 * scale, 64, 512});
  lot.grid(16, [&](int x, int z) {
    if ((x + z) % 32 == 0) lot.box({x, 1, z}, {x + 15, 60, z + 15}, "water");
  });
  return lot.scene;
}

/// Springs in the ceiling fill a closed box.
Scene flood(int scale) {
  Lot lot({128 * scale, 32, 128});
  lot.box({}, lot.far, "bedrock");
  lot.box({1, 1, 1}, lot.far - CellPos{1, 1, 1}, "air");
  lot.grid(1, [&](int x, int z) {
    if ((x + 2 * z) % 5 == 0) lot.box({x, 30, z}, {x, 30, z}, "spring");
  });
  return lot.scene;
}

/// A slab of wood, lit all over, burns out.
Scene fire(int scale) {
  Lot lot({128 * scale, 32, 128});
  lot.box({0, 1, 0}, {lot.far.x, 8, lot.far.z}, "wood");
  lot.grid(4, [&](int x, int z) { lot.scene.edits.push_back({1, Ignite{{{x, 8, z}, {x, 8, z}}}}); });
  return lot.scene;
}

/// A block a tick is cut from one building of a town.
Scene edits(int scale) {
  Lot lot({256 * scale, 64, 256});
  lot.grid(128, [&](int x, int z) { lot.rooms({{x + 16, 1, z + 16}, {x + 112, 49, z + 112}}, 8, 16); });
  std::mt19937 random(1);
  for (std::uint64_t tick = 1; tick <= 1000; ++tick) {
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    const CellPos pos{16 + 8 * below(13), 1 + below(49), 16 + below(97)};
    lot.box(pos, pos, "air", tick);
  }
  return lot.scene;
}

Lot lake(CellPos size) {
  Lot lot(size);
  lot.box({0, 1, 0}, {lot.far.x, 39, lot.far.z}, "stone");
  lot.box({20, 10, 20}, {lot.far.x - 20, 39, lot.far.z - 20}, "water");
  return lot;
}

/// Rock, lake and sky at rest. An edit in the far future keeps the run going.
Scene idle(int scale) {
  Lot lot = lake({512 * scale, 256, 512});
  lot.box(lot.far, lot.far, "air", 1'000'000);
  return lot.scene;
}

/// A bucket is poured into an ocean every ten ticks.
Scene bucket(int scale) {
  Lot lot = lake({1024 * scale, 64, 1024});
  for (std::uint64_t tick = 20; tick < 420; tick += 10) lot.box({100, 44, 100}, {100, 44, 100}, "water", tick);
  return lot.scene;
}

/// In each of 1,024 chunks, one spring drips into a drain.
Scene drips(int scale) {
  Lot lot({1024 * scale, 32, 1024});
  lot.grid(32, [&](int x, int z) {
    lot.box({x + 15, 7, z + 15}, {x + 17, 9, z + 17}, "bedrock");
    lot.box({x + 16, 8, z + 16}, {x + 16, 8, z + 16}, "spring");
    lot.box({x + 16, 7, z + 16}, {x + 16, 7, z + 16}, "air");
    lot.box({x + 16, 0, z + 16}, {x + 16, 0, z + 16}, "drain");
  });
  return lot.scene;
}

/// Thousands of springs in the sky pour onto a floor of drains.
Scene rain(int scale) {
  Lot lot({512 * scale, 64, 512});
  lot.box({}, {lot.far.x, 0, lot.far.z}, "drain");
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  Place springs;
  for (int i = 0; i < 8192 * scale; ++i) {
    springs.cells.push_back({{below(512 * scale), 8 + below(56), below(512)}, lot.scene.materials.id("spring")});
  }
  lot.scene.edits.push_back({0, springs});
  return lot.scene;
}

/// Three cells wide and 4,096 long, with springs and drains by turns.
Scene river(int scale) {
  Lot lot({4096 * scale, 32, 32});
  lot.box({0, 1, 14}, {lot.far.x, 4, 18}, "stone");
  lot.box({0, 2, 15}, {lot.far.x, 4, 17}, "air");
  for (int x = 0; x < lot.far.x; x += 128) {
    lot.box({x, 2, 15}, {x, 3, 17}, "spring");
    lot.box({x + 64, 1, 15}, {x + 64, 1, 17}, "drain");
  }
  return lot.scene;
}

/// Sand pours onto a loaded bridge.
Scene bridge(int scale) {
  Lot lot({128 * scale, 64, 64});
  for (int x = 0; x < lot.far.x; x += 128) {
    for (const int pier : {20, 100}) lot.box({x + pier, 1, 20}, {x + pier + 5, 16, 43}, "steel");
    lot.box({x + 20, 17, 20}, {x + 105, 20, 43}, "steel");
    lot.box({x + 30, 21, 24}, {x + 45, 26, 39}, "stone");
    for (std::uint64_t tick = 1; tick <= 400; ++tick) lot.box({x + 60, 50, 30}, {x + 63, 50, 33}, "sand", tick);
  }
  return lot.scene;
}

/// The stilts are cut from under a building of a million blocks.
Scene collapse(int scale, int width, int bay, int storey) {
  Lot lot({288 * scale, 64, 288});
  lot.grid(288, [&](int corner, int) {
    const Box outline{{corner + 16, 12, 16}, {corner + 16 + width, 60, 16 + width}};
    lot.rooms(outline, bay, storey);
    for (int x = outline.low.x; x <= outline.high.x; x += bay) {
      for (int z = outline.low.z; z <= outline.high.z; z += bay) lot.box({x, 1, z}, {x, 11, z}, "concrete");
    }
    lot.box({outline.low.x, 1, outline.low.z}, {outline.high.x, 11, outline.high.z}, "air", 1);
  });
  return lot.scene;
}

/// A thousand pieces of 50 blocks tumble into a heap.
Scene heap(int scale) {
  Lot lot({96 * scale, 128, 96});
  std::mt19937 random(1);
  const auto any = [&](double most) {
    const auto part = [&] { return most * (static_cast<double>(random() % 201) / 100 - 1); };
    return Vector3{part(), part(), part()};
  };
  Box{{}, {10 * scale - 1, 9, 9}}.for_each_cell([&](CellPos slot) {
    const CellPos low{8 + 8 * slot.x + 16 * (slot.x / 10), 6 + 8 * slot.y, 8 + 8 * slot.z};
    lot.scene.edits.push_back(
        {1, Launch{{low, low + CellPos{4, 1, 4}}, lot.scene.materials.id("steel"), 0, any(4), any(3)}});
  });
  return lot.scene;
}

Scene soup(int scale) { return life({1024 * scale, 1, 1024}, random_soup({1024 * scale, 1, 1024})); }

/// Sixteen oozes of 500 particles crawl side by side.
Scene oozes(int scale) {
  Lot lot({512 * scale, 32, 256});
  for (int x = 16; x < lot.far.x; x += 32) {
    lot.scene.edits.push_back({0, SpawnOoze{{x, 1, 16}, lot.scene.materials.id("slime"), 500, {0, 0, 1}}});
  }
  return lot.scene;
}

constexpr std::array all{
    Workload{"storm", storm, 40},
    Workload{"flood", flood, 5000},
    Workload{"fire", fire, 5000},
    Workload{"edits", edits, 1000, false},
    Workload{"idle", idle, 100'000, false, 20},
    Workload{"bucket", bucket, 400, false, 19},
    Workload{"drips", drips, 40, true, 20},
    Workload{"rain", rain, 20, true, 64},
    Workload{"river", river, 200, true, 200},
    Workload{"bridge", bridge, 400},
    Workload{"shafts", [](int scale) { return collapse(scale, 212, 4, 48); }, 500},
    Workload{"rooms", [](int scale) { return collapse(scale, 256, 8, 8); }, 500},
    Workload{"heap", heap, 200},
    Workload{"life", soup, 200},
    Workload{"oozes", oozes, 100},
};

}  // namespace

std::span<const Workload> workloads() { return all; }

const Workload& workload(std::string_view name) {
  const auto* found = std::ranges::find(all, name, &Workload::name);
  if (found == all.end()) throw std::invalid_argument("there is no scene called " + std::string(name));
  return *found;
}

}  // namespace cairn::bench
