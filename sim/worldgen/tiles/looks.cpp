#include "sim/worldgen/tiles/looks.hpp"

namespace cairn::tiles {
namespace {

using sim::CellPos;

constexpr Paint granite{Stuff::stone, 0x7c818e}, dark_granite{Stuff::stone, 0x686c79}, moss{Stuff::stone, 0x677f62},
    pale_granite{Stuff::stone, 0xa3a8b4}, flagstone{Stuff::stone, 0x51545f}, worn_flagstone{Stuff::stone, 0x5c606c},
    carpet{Stuff::stone, 0x9c3538}, dark_carpet{Stuff::stone, 0x8a2d33}, iron{Stuff::stone, 0x33343b},
    flame{Stuff::stone, 0xffb347}, gold{Stuff::stone, 0xf0c53c}, marble{Stuff::stone, 0xe9e5da},
    limestone{Stuff::stone, 0xc4bda9}, gravel{Stuff::stone, 0xdccfa8}, dark_gravel{Stuff::stone, 0xd0c198},
    sandstone{Stuff::stone, 0xcf9f62}, pale_sandstone{Stuff::stone, 0xe6c68c}, dune{Stuff::stone, 0xecd7a0},
    dark_dune{Stuff::stone, 0xe0c78b}, terracotta{Stuff::stone, 0xc47a4e}, dark_terracotta{Stuff::stone, 0xb56c44},
    turquoise{Stuff::stone, 0x35a8a4};
constexpr Paint grass{Stuff::dirt, 0x78b04e}, lush_grass{Stuff::dirt, 0x69a345}, soil{Stuff::dirt, 0x5e4430};
constexpr Paint timber{Stuff::wood, 0x7a5230}, pond{Stuff::water};
constexpr Paint hedge{Stuff::leaves, 0x2f6e38}, foliage{Stuff::leaves, 0x489440}, blossom{Stuff::leaves, 0xf2a9c4},
    poppy{Stuff::leaves, 0xdc4040}, buttercup{Stuff::leaves, 0xf7dc4a}, lavender{Stuff::leaves, 0x9678d8},
    cactus{Stuff::leaves, 0x5f9c5c};

/// A level plus sign.
void draw_cross(const Brush& brush, CellPos centre, int reach, Paint paint) {
  brush.fill(centre - CellPos{reach, 0, 0}, centre + CellPos{reach, 0, 0}, paint);
  brush.fill(centre - CellPos{0, 0, reach}, centre + CellPos{0, 0, reach}, paint);
}

void draw_portal(const Brush& brush, Paint posts, Paint lintel) {
  for (const int x : {5, 9}) brush.fill({x, 2, 0}, {x, 4, 0}, posts);
  brush.fill({5, 5, 0}, {9, 5, 0}, lintel);
}

// The dungeon.

void dungeon_wall(const Brush& brush, int x, bool covered) {
  for (int y = 2; y <= (covered ? 6 : 4); ++y) {
    const int wear = brush.noise({x, y, 0}, 12);
    brush.set({x, y, 0}, wear == 0 && y < 4 ? moss : wear < 3 ? dark_granite : granite);
  }
  if (!covered && x % 2 == 0) brush.set({x, 5, 0}, pale_granite);
}

void dungeon_gate(const Brush& brush) {
  draw_portal(brush, pale_granite, pale_granite);
  brush.fill({6, 6, 0}, {8, 6, 0}, pale_granite);
  for (const int x : {5, 9}) brush.set({x, 4, 1}, flame);
}

void brazier(const Brush& brush) {
  draw_cross(brush, {3, 2, 3}, 1, dark_granite);
  brush.fill({3, 3, 3}, {3, 4, 3}, pale_granite);
  brush.set({3, 5, 3}, iron);
  brush.set({3, 6, 3}, flame);
}

void tomb(const Brush& brush) {
  brush.fill({2, 2, 3}, {4, 2, 4}, marble);
  brush.fill({2, 3, 3}, {2, 3, 4}, pale_granite);
}

void altar(const Brush& brush) {
  brush.fill({6, 2, 6}, {8, 2, 8}, iron);
  brush.fill({7, 3, 7}, {7, 6, 7}, marble);
  brush.fill({6, 5, 7}, {8, 5, 7}, marble);
}

void stores(const Brush& brush) {
  brush.fill({2, 2, 2}, {3, 2 + brush.noise({2, 2, 2}, 2), 3}, timber);
  brush.set({4, 2, 2 + brush.noise({4, 2, 2}, 3)}, gold);
}

void hoard(const Brush& brush) {
  brush.fill({6, 2, 6}, {8, 2, 8}, gold);
  draw_cross(brush, {7, 3, 7}, 1, gold);
  brush.set({7, 4, 7}, turquoise);
}

// The garden.

void garden_wall(const Brush& brush, int x, bool /*covered*/) {
  brush.fill({x, 2, 0}, {x, 3, 0}, hedge);
  if (brush.noise({x, 3, 0}, 6) == 0) brush.set({x, 3, 0}, foliage);
}

void garden_gate(const Brush& brush) {
  draw_portal(brush, timber, timber);
  for (int x = 6; x <= 8; ++x) brush.set({x, 6, 0}, brush.noise({x, 6, 0}, 3) == 0 ? blossom : foliage);
}

void fruit_tree(const Brush& brush) {
  const Paint crown = brush.noise({3, 2, 3}, 3) == 0 ? blossom : foliage;
  brush.fill({2, 5, 1}, {4, 6, 5}, crown);
  brush.fill({1, 5, 2}, {5, 6, 4}, crown);
  brush.fill({2, 7, 2}, {4, 7, 4}, crown);
  brush.fill({3, 2, 3}, {3, 5, 3}, timber);
}

void flower_bed(const Brush& brush) {
  const Paint flower = std::array{poppy, buttercup, lavender, blossom}[brush.noise({3, 2, 3}, 4)];
  brush.fill({2, 1, 2}, {4, 1, 4}, soil);
  sim::Box{{2, 2, 2}, {4, 2, 4}}.for_each_cell([&](CellPos pos) {
    if ((pos.x + pos.z) % 2 == 0) brush.set(pos, flower);
  });
}

void topiary(const Brush& brush) {
  brush.set({3, 2, 3}, timber);
  brush.fill({2, 3, 2}, {4, 3, 4}, hedge);
  draw_cross(brush, {3, 4, 3}, 1, hedge);
  brush.fill({3, 5, 3}, {3, 6, 3}, hedge);
}

void fountain(const Brush& brush) {
  brush.fill({6, 1, 6}, {8, 1, 8}, pond);
  brush.fill({7, 1, 7}, {7, 3, 7}, marble);
  draw_cross(brush, {7, 4, 7}, 1, marble);
  draw_cross(brush, {7, 5, 7}, 1, marble);
  brush.set({7, 5, 7}, pond);
}

// The ruins.

void ruined_wall(const Brush& brush, int x, bool /*covered*/) {
  const int top = 3 + brush.noise({x / 3, 2, 0}, 3) / 2 + brush.noise({x, 3, 0}, 5) / 4;
  for (int y = 2; y <= top; ++y) brush.set({x, y, 0}, y == 4 ? pale_sandstone : sandstone);
}

void ruined_gate(const Brush& brush) {
  draw_portal(brush, pale_sandstone, pale_sandstone);
  brush.set({7, 5, 0}, turquoise);
}

void broken_column(const Brush& brush) {
  const int top = 3 + brush.noise({3, 2, 3}, 4);
  brush.fill({2, 2, 2}, {4, 2, 4}, sandstone);
  brush.fill({3, 3, 3}, {3, top, 3}, marble);
  if (top == 6) draw_cross(brush, {3, 7, 3}, 1, marble);
}

void palm(const Brush& brush) {
  if (brush.noise({3, 2, 3}, 4) == 0) return;
  draw_cross(brush, {3, 1, 3}, 1, lush_grass);
  brush.fill({3, 2, 3}, {3, 6, 3}, timber);
  draw_cross(brush, {3, 7, 3}, 2, foliage);
  for (const CellPos step : sim::sides) brush.set(CellPos{3, 6, 3} + step + step, foliage);
}

void waterhole(const Brush& brush) { brush.fill({6, 1, 6}, {8, 1, 8}, pond); }

void saguaro(const Brush& brush) {
  if (brush.noise({3, 2, 3}, 3) == 0) return;
  brush.fill({3, 2, 3}, {3, 5, 3}, cactus);
  brush.fill({2, 3, 3}, {2, 4, 3}, cactus);
  brush.set({4, 4, 3}, cactus);
}

void obelisk(const Brush& brush) {
  brush.fill({6, 2, 6}, {8, 2, 8}, sandstone);
  draw_cross(brush, {7, 3, 7}, 1, turquoise);
  brush.fill({7, 4, 7}, {7, 6, 7}, pale_sandstone);
  brush.set({7, 7, 7}, gold);
}

}  // namespace

constexpr std::array<Look, 3> builtin_looks{{
    {.name = "dungeon",
     .letter = 'd',
     .masonry = dark_granite,
     .trim = pale_granite,
     .ground = flagstone,
     .speckle = worn_flagstone,
     .paving = carpet,
     .inlay = dark_carpet,
     .wall = dungeon_wall,
     .gate = dungeon_gate,
     .designs = {{{"hall", brazier}, {"crypt", tomb, altar}, {"treasury", stores, hoard}}}},
    {.name = "garden",
     .letter = 'g',
     .masonry = limestone,
     .trim = marble,
     .ground = grass,
     .speckle = lush_grass,
     .paving = gravel,
     .inlay = dark_gravel,
     .wall = garden_wall,
     .gate = garden_gate,
     .designs = {{{"orchard", fruit_tree}, {"flowers", flower_bed}, {"fountain", topiary, fountain}}}},
    {.name = "ruins",
     .letter = 'r',
     .masonry = sandstone,
     .trim = pale_sandstone,
     .ground = dune,
     .speckle = dark_dune,
     .paving = terracotta,
     .inlay = dark_terracotta,
     .wall = ruined_wall,
     .gate = ruined_gate,
     .designs = {{{"columns", broken_column}, {"oasis", palm, waterhole}, {"obelisk", saguaro, obelisk}}}},
}};

void draw_lantern(const Brush& brush) {
  brush.fill({3, 2, 3}, {3, 4, 3}, iron);
  brush.set({3, 5, 3}, flame);
}

}  // namespace cairn::tiles
