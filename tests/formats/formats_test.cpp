#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "server/formats/limits.hpp"
#include "server/formats/scene_file.hpp"
#include "server/formats/vox_file.hpp"
#include "sim/simulation.hpp"

namespace cairn::formats {
namespace {

using namespace std::string_literals;
using sim::Box;
using sim::CellPos;
using sim::Simulation;
using std::string;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Happening = sim::Event::Kind;
using Dictionary = std::vector<std::pair<string, string>>;

string words(const std::vector<int>& values) {
  string bytes;
  for (const int value : values) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

int length(const auto& list) { return static_cast<int>(list.size()); }
string chunk(const string& tag, const string& content) { return tag + words({length(content), 0}) + content; }
string vox(const string& chunks, int version = 200) {
  return "VOX " + words({version}) + "MAIN" + words({0, length(chunks)}) + chunks;
}

string dictionary(const Dictionary& entries) {
  string bytes = words({length(entries)});
  for (const auto& [key, value] : entries) {
    bytes.append(words({length(key)})).append(key).append(words({length(value)})).append(value);
  }
  return bytes;
}

string shape(CellPos size, const std::vector<Voxel>& voxels) {
  string list = words({length(voxels)});
  for (const auto& [pos, index] : voxels) list += words({pos.x | pos.y << 8 | pos.z << 16 | index << 24});
  return chunk("SIZE", words({size.x, size.y, size.z})) + chunk("XYZI", list);
}

/// Index i gets the colour `first` + i.
string palette(int first) {
  string bytes;
  for (int colour = first + 1; colour <= first + 256; ++colour) {
    bytes += {static_cast<char>(colour >> 16), static_cast<char>(colour >> 8), static_cast<char>(colour), '\xff'};
  }
  return chunk("RGBA", bytes);
}

string transform(int id, int child, const Dictionary& frame = {}, int layer = -1, const Dictionary& own = {}) {
  const string later_frame = dictionary({{"_f", "1"}, {"_t", "90 90 90"}});
  return chunk("nTRN", words({id}) + dictionary(own) + words({child, -1, layer, 2}) + dictionary(frame) + later_frame);
}
string group(int id, const std::vector<int>& children) {
  return chunk("nGRP", words({id, 0, length(children)}) + words(children));
}
string leaf(int id, int shape_index) { return chunk("nSHP", words({id, 0, 1, shape_index, 0})); }
string dot() { return shape({1, 1, 1}, {{{}, 1}}); }

/// Each node has the next as its child `branches` times over.
string chain(int depth, int branches) {
  string nodes;
  for (int id = 0; id < depth; ++id) nodes += group(id, std::vector<int>(branches, id + 1));
  return nodes + leaf(depth, 0);
}

std::vector<CellPos> positions(const string& chunks) {
  std::vector<CellPos> all;
  for (const Voxel& voxel : parse_vox(vox(chunks)).voxels) all.push_back(voxel.pos);
  return all;
}

TEST(Vox, TurnsZUpWithoutMirroring) {
  for (const int version : {150, 200}) {
    const VoxModel model = parse_vox(vox(chunk("NOTE", "skipped") + shape({2, 3, 4}, {{{1, 0, 3}, 7}}), version));
    EXPECT_EQ(model.size, (CellPos{2, 4, 3}));
    ASSERT_EQ(model.voxels.size(), 1);
    EXPECT_EQ(model.voxels[0].pos, (CellPos{1, 3, 2}));
    EXPECT_EQ(model.voxels[0].index, 7);
  }
}

TEST(Vox, HasTheDefaultPaletteUnlessItBringsItsOwn) {
  const auto colours = parse_vox(vox(dot())).palette;
  const std::vector<std::pair<int, std::uint32_t>> expected{{1, 0xffffff},   {2, 0xffffcc},   {7, 0xffccff},
                                                            {215, 0x000033}, {216, 0xee0000}, {218, 0xbb0000},
                                                            {226, 0x00ee00}, {236, 0x0000ee}, {255, 0x111111}};
  for (const auto& [index, colour] : expected) EXPECT_EQ(colours.at(index), colour) << index;
  EXPECT_EQ(parse_vox(vox(dot() + palette(0x123400))).palette[5], 0x123405);
}

TEST(Vox, PlacesEachShapeByItsCentre) {
  const string graph = group(0, {1, 2}) + leaf(1, 0) + transform(2, 3, {{"_t", "10 0 0"}}) + leaf(3, 1);
  EXPECT_THAT(positions(dot() + shape({5, 1, 1}, {{{}, 1}}) + graph), ElementsAre(CellPos{}, CellPos{8, 0, 0}));
}

TEST(Vox, TurnsAChildsTranslationWithItsParent) {
  const string quarter_turn = "17";  // About z, from x to y.
  const string graph = group(0, {1, 2}) + leaf(1, 0) + transform(2, 3, {{"_r", quarter_turn}}) +
                       transform(3, 4, {{"_t", "5 0 0"}}) + leaf(4, 1);
  EXPECT_THAT(positions(dot() + shape({2, 2, 1}, {{{0, 0, 0}, 1}, {{1, 0, 0}, 1}}) + graph),
              ElementsAre(CellPos{1, 0, 5}, CellPos{1, 0, 1}, CellPos{1, 0, 0}));
}

TEST(Vox, EachOfThe48OrientationsIsDifferent) {
  const string corner = shape({2, 3, 4}, {{{0, 0, 0}, 1}, {{1, 0, 0}, 1}, {{0, 2, 0}, 1}, {{0, 0, 3}, 1}});
  std::set<std::vector<CellPos>> seen;
  for (int signs = 0; signs < 8; ++signs) {
    for (const int axes : {1, 2, 4, 6, 8, 9}) {
      seen.insert(positions(corner + transform(0, 1, {{"_r", std::to_string(signs << 4 | axes)}}) + leaf(1, 0)));
    }
  }
  EXPECT_EQ(seen.size(), 48);
}

TEST(Vox, LeavesOutWhatIsHidden) {
  const Dictionary hidden{{"_hidden", "1"}};
  const Dictionary far{{"_t", "9 9 9"}};
  const string graph = group(0, {1, 2, 3}) + transform(1, 4, {}, 0, {{"_hidden", "0"}}) + transform(2, 4, far, 1) +
                       transform(3, 4, far, 0, hidden) + leaf(4, 0);
  const VoxModel model = parse_vox(vox(dot() + graph + chunk("LAYR", words({1}) + dictionary(hidden) + words({-1}))));
  EXPECT_EQ(model.voxels.size(), 1);
  EXPECT_EQ(model.size, (CellPos{1, 1, 1}));
}

TEST(Vox, WithoutAGraphOnlyTheFirstFrameShows) { EXPECT_EQ(positions(dot() + dot()).size(), 1); }

TEST(Vox, IsRefusedWhenCutOffAtAnyLength) {
  const string whole = vox(dot() + transform(0, 1, {{"_t", "1 2 3"}}) + group(1, {2}) + leaf(2, 0) + palette(0));
  ASSERT_EQ(parse_vox(whole).voxels.size(), 1);
  for (std::size_t kept = 0; kept < whole.size(); ++kept) EXPECT_THROW(parse_vox(whole.substr(0, kept)), VoxError);
}

TEST(Vox, ADamagedByteIsRefusedOrLeavesVoxelsInsideTheBox) {
  const string whole = vox(dot() + transform(0, 1, {{"_t", "1 2 3"}, {"_r", "17"}}) + group(1, {2}) + leaf(2, 0));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const char value : {'\0', '\2', '\x7f', '\xff'}) {
      string damaged = whole;
      damaged[at] = value;
      try {
        const VoxModel model = parse_vox(damaged);
        EXPECT_TRUE((Box{{}, model.size - CellPos{1, 1, 1}}.contains(model.voxels.at(0).pos)));
      } catch (const VoxError& error) {
        EXPECT_STRNE(error.what(), "");
      }
    }
  }
}

TEST(Vox, FaultsAreNamed) {
  const Dictionary faults{{"GIF89a", "not a MagicaVoxel"},
                          {vox(dot(), 300), "version 300"},
                          {vox(""), "voxels are missing"},
                          {vox(shape({257, 1, 1}, {})), "1 to 256"},
                          {vox(shape({1, 1, 1}, {{{1, 0, 0}, 1}})), "beyond"},
                          {vox(dot() + group(0, {0})), "cycle"},
                          {vox(dot() + chain(deepest_graph, 1)), "deep"},
                          {vox(dot() + chain(40, 2)), "unfolds"},
                          {vox(shape({1, 1, 1}, std::vector<Voxel>(5000, {{}, 1})) + chain(2, 100)), "shows more than"},
                          {vox(dot() + group(0, {5})), "no node 5"},
                          {vox(dot() + leaf(0, 1)), "no shape 1"},
                          {vox(dot() + leaf(0, 0) + leaf(0, 0)), "share an id"},
                          {vox(dot() + group(0, {})), "nothing in it is visible"},
                          {vox(dot() + transform(0, 1, {{"_r", "0"}}) + leaf(1, 0)), "rotation"},
                          {vox(dot() + transform(0, 1, {{"_t", "2147483647 0 0"}}) + leaf(1, 0)), "translation"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse_vox(fault.first); }, ThrowsMessage<VoxError>(HasSubstr(fault.second)));
  }
}

class SceneFile : public testing::Test {
 protected:
  void SetUp() override {
    string pattern = std::filesystem::temp_directory_path() / "cairn-scene-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const string& name, const string& bytes) const { std::ofstream(folder / name, std::ios::binary) << bytes; }
  [[nodiscard]] sim::Scene load(const string& text) const {
    write("scene.toml", text);
    return load_scene(folder / "scene.toml");
  }
  void expect_refusal(const string& text, const string& place, const string& problem) const {
    EXPECT_THAT([&] { return load(text); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("scene.toml:" + place), HasSubstr(problem))));
  }

  std::filesystem::path folder;
  const string world = "[world]\nsize = [16, 16, 16]\n";
  const string edit = world + "[[edit]]\n";
  const string box = edit + "box = [[0, 0, 0], [1, 1, 1]]\n";
};

TEST_F(SceneFile, ReadsTheWorld) {
  const auto scene = load("version = 1\n" + world + "origin = [-8, -1, 0]\nseed = 7\ncollapse = false\nedges = 'wall'");
  EXPECT_EQ(scene.bounds, (Box{{-8, -1, 0}, {7, 14, 15}}));
  EXPECT_EQ(scene.seed, 7);
  EXPECT_FALSE(scene.collapse);
}

TEST_F(SceneFile, ReadsEachKindOfEditInOrder) {
  const auto scene = load(edit + "box = [[5, 1, 5], [2, 3, 2]]\nmaterial = 'Water'\nvariant = 9\ntick = 4\n" +
                          "[[edit]]\nbox = [[0, 0, 0], [1, 1, 1]]\nignite = true\n" +
                          "[[edit]]\nexplode = [1, 2, 3]\nradius = 40\nforce = 50");
  ASSERT_EQ(scene.edits.size(), 3);
  const auto fill = std::get<sim::Fill>(scene.edits[0].edit);
  EXPECT_EQ(scene.edits[0].tick, 4);
  EXPECT_EQ(fill.box, (Box{{2, 1, 2}, {5, 3, 5}}));
  EXPECT_EQ(fill.material, scene.materials.id("water"));
  EXPECT_EQ(fill.variant, 9);
  EXPECT_EQ(std::get<sim::Ignite>(scene.edits[1].edit).box, (Box{{}, {1, 1, 1}}));
  const auto blast = std::get<sim::Explode>(scene.edits[2].edit);
  EXPECT_EQ(std::tuple(blast.centre, blast.radius, blast.force), std::tuple(CellPos{1, 2, 3}, 40, 50));
}

TEST_F(SceneFile, AddsAndChangesMaterials) {
  const auto materials = load(world + "[materials.Oak]\nkind = 'solid'\ncolour = '#A0b1c2'\nbreaks_into = 'Chips'\n" +
                              "anchor = true\n[materials.chips]\nkind = 'powder'\n[materials.stone]\nspan = 3.5")
                             .materials;
  const auto oak = materials.id("oak");
  EXPECT_EQ(materials.spec(oak).colour, 0xa0b1c2);
  EXPECT_TRUE(materials[oak].anchor);
  EXPECT_EQ(materials[oak].breaks_into, materials.id("chips"));
  const sim::Materials builtin;
  EXPECT_EQ(materials.spec(materials.id("stone")).span, 3.5);
  EXPECT_EQ(materials.spec(materials.id("stone")).weight, builtin.spec(builtin.id("stone")).weight);
}

TEST_F(SceneFile, AcceptsAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(load("\xef\xbb\xbf# Br\xc3\xbc\r\n[world]\r\nsize = [1, 2, 3]\r\n").bounds.size(), (CellPos{1, 2, 3}));
}

TEST_F(SceneFile, MistakesInTheFileAndTheWorldAreLocated) {
  expect_refusal("\xff\xfe[\0w\0"s, "1:", "UTF-16");
  expect_refusal("[\0w\0"s, "1:", "UTF-16");
  expect_refusal(vox(dot()), "1:", "a model, not a scene");
  expect_refusal("", "1:", "[world]");
  expect_refusal(world + "seed = = 1", "3:", "parsing");
  expect_refusal("version = 2\nnovelty = 1", "1: version", "newer");
  expect_refusal("version = 0", "1: version", "from 1 to 1");
  expect_refusal("version = '1'", "1: version", "without quotes");
  expect_refusal(world + "edges = \u201cwrap\u201d", "3:", "curly");
  expect_refusal(world + "sede = 4", "3: world.sede", "did you mean 'seed'?");
  expect_refusal(world + "[[edits]]", "3: edits", "did you mean 'edit'?");
  expect_refusal(world + "edges = 'warp'", "3: world.edges", "'wall'");
  expect_refusal(world + "collapse = 1", "3: world.collapse", "true or false");
  expect_refusal(world + "origin = [0, 0, 20000000]", "3: world.origin", "within");
  expect_refusal("[world]\nsize = [16, 2000000000, 16]", "2: world.size", "limits");
  expect_refusal("[world]\nsize = [16, 0, 16]", "2: world.size", "2048");
  expect_refusal("[world]\nsize = [16, 16]", "2: world.size", "three whole numbers");
}

TEST_F(SceneFile, MistakesInMaterialsAreLocated) {
  const string oak = world + "[materials.oak]\nkind = 'solid'\n";
  expect_refusal(world + "[materials.oak]", "3: materials.oak", "'kind' is missing");
  expect_refusal(world + "[materials.oak]\nkind = 'soild'", "4: materials.oak.kind", "did you mean 'solid'?");
  expect_refusal(world + "[materials.'a,b']", "3: materials.a,b", "a name must be");
  expect_refusal(world + "[materials.rubble]\nkind = 'solid'", "3: materials", "breaks_into");
  expect_refusal(oak + "weight = 0", "5: materials.oak.weight", "from 0.0001");
  expect_refusal(oak + "span = '3'", "5: materials.oak.span", "without quotes");
  expect_refusal(oak + "span = nan", "5: materials.oak.span", "must be a number");
  expect_refusal(oak + "color = '#ffffff'", "5: materials.oak.color", "did you mean 'colour'?");
  expect_refusal(oak + "colour = 'red'", "5: materials.oak.colour", "#rrggbb");
  expect_refusal(oak + "breaks_into = 'ruble'", "5: materials.oak.breaks_into", "did you mean 'rubble'?");
  expect_refusal(oak + "[materials.OAK]", "5: materials.OAK", "twice");
}

TEST_F(SceneFile, MistakesInEditsAreLocated) {
  expect_refusal(world + "[edit]", "3: edit", "[[edit]]");
  expect_refusal(edit + "tick = 1", "3: edit", "needs one of");
  expect_refusal(edit + "box = [[0, 0, 0], [1, 16, 1]]\nmaterial = 'sand'", "4: edit.box", "outside");
  expect_refusal(edit + "explode = [0, -1, 0]\nradius = 1\nforce = 1", "4: edit.explode", "outside");
  expect_refusal(edit + "explode = [0, 0, 0]\nradius = 65\nforce = 1", "5: edit.radius", "1 to 64");
  expect_refusal(box + "ignite = false", "3: edit", "does nothing");
  expect_refusal(box + "material = 'watr'", "5: edit.material", "'watr'; did you mean 'water'?");
  expect_refusal(box + R"(material = "a\u001b\n\u009b")", "5: edit.material", R"('a\x1b\x0a\x9b')");
  expect_refusal(box + "material = 'wood'\nignite = true", "5: edit.material", "'ignite'");
  expect_refusal(box + "radius = 3", "5: edit.radius", "'box'");
  expect_refusal(box + "tick = -1", "5: edit.tick", "from 0");
}

TEST_F(SceneFile, RefusesWhatWouldExhaustTheMachine) {
  const string vast = "[world]\nsize = [1048576, 2048, 1048576]\n[[edit]]\nmaterial = 'stone'\n";
  expect_refusal(vast + "box = [[0, 0, 0], [1048575, 0, 1048575]]", "5: edit.box", "32768 columns");
  expect_refusal(vast + "box = [[0, 0, 0], [4095, 2047, 4095]]", "5: edit.box", "524288 chunks");
  string deep_key;
  for (int part = 0; part < 100'000; ++part) deep_key += "a.";
  expect_refusal(world + deep_key + "a = 1", "3:", "dots");
  std::filesystem::resize_file(folder / "scene.toml", most_scene_bytes + 1);
  EXPECT_THAT([&] { load_scene(folder / "scene.toml"); }, ThrowsMessage<InputError>(HasSubstr("32 MiB")));
}

TEST_F(SceneFile, PlacesAModelWithItsMaterialsAndColours) {
  write("row.vox", vox(shape({3, 2, 1}, {{{0, 0, 0}, 12}, {{1, 0, 0}, 31}, {{2, 0, 0}, 32}}) + palette(0x100)));
  const auto scene = load(edit + "vox = 'row.vox'\nat = [4, 0, 6]\npalette = { 12 = 'wood', '20-31' = 'Glass' }");
  EXPECT_THAT(scene.palette, ElementsAre(0x100 + 12, 0x100 + 31, 0x100 + 32));
  const Simulation simulation(scene);
  EXPECT_EQ(simulation.world().at({4, 0, 7}), scene.materials.cell(scene.materials.id("wood"), 1));
  EXPECT_EQ(simulation.world().at({5, 0, 7}), scene.materials.cell(scene.materials.id("glass"), 2));
  EXPECT_EQ(simulation.world().at({6, 0, 7}), scene.materials.cell(scene.materials.id("stone"), 3));
}

TEST_F(SceneFile, AFullPaletteLendsItsNearestColour) {
  std::vector<Voxel> voxels(255);
  for (int i = 0; i < 255; ++i) voxels[i] = {{i % 16, i / 16, 0}, static_cast<std::uint8_t>(i + 1)};
  write("blues.vox", vox(shape({16, 16, 1}, voxels) + palette(0)));
  write("other.vox", vox(dot() + palette(0x020040)));
  const auto scene = load(edit + "vox = 'blues.vox'\nat = [0, 0, 0]\n[[edit]]\nvox = 'other.vox'\nat = [0, 1, 0]");
  ASSERT_EQ(scene.palette.size(), 255);
  EXPECT_EQ(scene.palette.at(std::get<sim::Place>(scene.edits[1].edit).cells[0].variant - 1), 0x41);
}

TEST_F(SceneFile, MistakesWithModelsAreLocated) {
  write("wide.vox", vox(shape({9, 1, 1}, {{{}, 1}})));
  write("half.vox", vox(dot()).substr(0, 30));
  const string model = edit + "at = [0, 0, 0]\nvox = ";
  expect_refusal(model + "'half.vox'", "5: edit.vox", "half.vox: the file is cut off");
  expect_refusal(model + "'tiles\\a.vox'", "5: edit.vox", "write / between folders");
  expect_refusal(model + "'absent.vox'", "5: edit.vox", "absent.vox: cannot be read");
  expect_refusal(model + "'.'", "5: edit.vox", "folder");
  expect_refusal(model + "'wide.vox'\npalette = { 256 = 'wood' }", "6: edit.palette.256", "1 to 255");
  expect_refusal(model + "'wide.vox'\npalette = { 1-5 = 'wood', 5 = 'sand' }", "6: edit.palette.5", "already");
  expect_refusal(edit + "at = [8, 0, 0]\nvox = 'wide.vox'", "4: edit.at", "outside");
}

Simulation example(const string& name) { return Simulation(load_scene(CAIRN_SOURCE_DIR "/examples/" + name)); }

std::set<Happening> run_to(Simulation& simulation, std::uint64_t tick) {
  std::set<Happening> seen;
  while (simulation.tick() < tick) {
    for (const sim::Event& event : simulation.step().events) seen.insert(event.kind);
  }
  return seen;
}

int count(const Simulation& simulation, const string& material, const Box& box) {
  const sim::MaterialId id = simulation.world().materials().id(material);
  int found = 0;
  box.for_each_cell([&](CellPos pos) { found += simulation.world().at(pos).material == id ? 1 : 0; });
  return found;
}

TEST(Examples, TheDemoFloodsBurnsAndTopples) {
  Simulation demo(demo_scene());
  const Box downstream{{100, 1, 48}, {159, 8, 79}};
  const Box last_roof{{105, 17, 23}, {120, 19, 35}};
  const Box spire{{138, 76, 104}, {139, 81, 105}};
  const Box deck{{84, 9, 50}, {91, 9, 77}};
  EXPECT_THAT(demo.problems(), IsEmpty());
  EXPECT_THAT(run_to(demo, 499), IsEmpty());
  EXPECT_EQ(count(demo, "water", downstream), 0);
  EXPECT_GT(count(demo, "thatch", last_roof), 0);
  run_to(demo, 999);
  EXPECT_EQ(count(demo, "steel", spire), spire.volume());
  EXPECT_TRUE(run_to(demo, 1099).contains(Happening::toppled));
  EXPECT_GT(count(demo, "rubble", {{60, 9, 90}, {120, 25, 120}}), 1000);
  EXPECT_EQ(count(demo, "planks", deck), deck.volume());
  run_to(demo, 1200);
  EXPECT_EQ(count(demo, "planks", deck), 0);
  EXPECT_EQ(count(demo, "thatch", last_roof), 0);
  EXPECT_GT(count(demo, "water", downstream), 100);
}

TEST(Examples, EachStandsUntilItsLastEditAndThenComesDown) {
  struct Story {
    string file;
    std::uint64_t last_edit;
    Happening result;
    CellPos vacated;
  };
  for (const Story& story : {Story{"jenga.toml", 120, Happening::toppled, {52, 24, 18}},
                             Story{"bridge.toml", 120, Happening::came_loose, {55, 21, 15}},
                             Story{"crane.toml", 100, Happening::toppled, {32, 41, 16}},
                             Story{"impossible-tower.toml", 100, Happening::field_failed, {33, 52, 35}}}) {
    SCOPED_TRACE(story.file);
    Simulation simulation = example(story.file);
    EXPECT_THAT(simulation.problems(), IsEmpty());
    EXPECT_THAT(run_to(simulation, story.last_edit - 1), IsEmpty());
    EXPECT_TRUE(sim::is_solid(simulation.world().at(story.vacated).material));
    EXPECT_THAT(run_to(simulation, 600), testing::IsSupersetOf({story.result, Happening::landed}));
    EXPECT_EQ(simulation.world().at(story.vacated).material, sim::air);
    EXPECT_TRUE(simulation.at_rest());
  }
}

/// Builds on the world's lowest layer, which holds whatever stands in it.
bool stands(const std::vector<std::pair<string, Box>>& parts) {
  sim::Scene scene{.bounds = {{}, {127, 2047, 127}}};
  for (const auto& [material, box] : parts) scene.edits.push_back({0, sim::Fill{box, scene.materials.id(material)}});
  return Simulation(scene).problems().empty();
}

TEST(BuiltInSolids, ATwoStoreyHouseStands) {
  for (const char* wall : {"wood", "brick", "stone"}) {
    EXPECT_TRUE(stands({{wall, {{1, 0, 1}, {20, 11, 16}}},
                        {"air", {{2, 0, 2}, {19, 11, 15}}},
                        {"floor", {{2, 5, 2}, {19, 5, 15}}},
                        {"air", {{4, 0, 1}, {6, 3, 1}}},
                        {"glass", {{9, 2, 1}, {17, 3, 1}}},
                        {"glass", {{3, 7, 1}, {18, 9, 1}}},
                        {"wood", {{0, 12, 0}, {21, 12, 17}}}}))
        << wall;
  }
}

TEST(BuiltInSolids, ALopsidedTreeStands) {
  EXPECT_TRUE(stands({{"leaves", {{4, 10, 4}, {18, 15, 14}}},
                      {"wood", {{9, 0, 9}, {9, 13, 9}}},
                      {"wood", {{9, 11, 9}, {15, 11, 9}}}}));
}

TEST(BuiltInSolids, ABridgeOfFortyCellsStands) {
  for (const char* deck : {"wood", "brick", "stone", "steel"}) {
    EXPECT_TRUE(stands(
        {{"stone", {{0, 0, 0}, {47, 9, 5}}}, {"air", {{4, 0, 0}, {43, 9, 5}}}, {deck, {{0, 10, 0}, {47, 10, 5}}}}))
        << deck;
  }
}

TEST(BuiltInSolids, ACaveUnderSoilAndATunnelInDirtStand) {
  EXPECT_TRUE(stands({{"stone", {{0, 0, 0}, {63, 15, 63}}},
                      {"dirt", {{0, 16, 0}, {63, 19, 63}}},
                      {"air", {{8, 1, 8}, {55, 12, 55}}}}));
  EXPECT_TRUE(stands({{"dirt", {{0, 0, 0}, {31, 8, 31}}}, {"air", {{8, 1, 0}, {23, 6, 31}}}}));
}

TEST(BuiltInSolids, ReachAsFarAndAsHighAsDocumented) {
  const std::vector<std::tuple<string, int, int>> solids{{"stone", 24, 2048}, {"brick", 20, 1028}, {"steel", 64, 2048},
                                                         {"glass", 10, 514},  {"dirt", 10, 257},   {"wood", 32, 2048},
                                                         {"leaves", 24, 514}, {"floor", 48, 2048}};
  for (const auto& [name, reach, height] : solids) {
    SCOPED_TRACE(name);
    const std::pair<string, Box> wall{"bedrock", {{}, {0, 2, 0}}};
    EXPECT_TRUE(stands({wall, {name, {{1, 2, 0}, {reach, 2, 0}}}}));
    EXPECT_FALSE(stands({wall, {name, {{1, 2, 0}, {reach + 1, 2, 0}}}}));
    EXPECT_TRUE(stands({{name, {{}, {0, height - 1, 0}}}}));
    EXPECT_TRUE(height == sim::tallest_world || !stands({{name, {{}, {0, height, 0}}}}));
  }
}

}  // namespace
}  // namespace cairn::formats
