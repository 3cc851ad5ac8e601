#include "server/commands/biome_report.hpp"
#include "server/commands/commands.hpp"
#include "server/commands/tile_report.hpp"
#include "server/formats/input_error.hpp"
#include "server/picture/picture.hpp"
#include "server/store/files.hpp"

namespace cairn::commands {
namespace {

void show_terrain(const sim::Scene& scene, const GenerateOptions& options) {
  if (!scene.terrain || options.map_seed || options.reroll || !options.pins.empty() ||
      !(options.load + options.save).empty()) {
    throw formats::InputError(store::shown(options.path) + " has no [tiles] table" +
                              (scene.terrain ? ", so there are no rooms to seed, pin, load or save"
                                             : " and no [terrain], so there is nothing to generate"));
  }
  const BiomeReport report(*scene.terrain, scene.bounds);
  if (!options.picture.empty()) store::write_file(options.picture, report.draw(options.picture_width).as_png());
  options.json ? report.print_as_json() : report.print();
}

}  // namespace

int generate(const GenerateOptions& options) {
  if (!options.save.empty()) store::require_replaceable(options.save, formats::tile_table_magic, "a tile table");
  if (!options.picture.empty()) store::require_replaceable(options.picture, picture::png_magic, "a PNG picture");
  formats::TiledScene loaded =
      formats::load_tiled_scene(options.path, {options.map_seed, options.reroll, options.load, options.pins});
  if (!loaded.tiles) {
    show_terrain(loaded.scene, options);
    return 0;
  }
  if (!options.save.empty()) store::write_file(options.save, formats::tile_table_text(loaded.tiles->map));
  if (!options.picture.empty()) {
    loaded.scene.settle = 0;
    sim::Simulation simulation(std::move(loaded.scene), {options.threads});
    store::write_file(options.picture,
                      draw_isometric(simulation, picture::Colouring::material, options.picture_width).as_png());
  }
  options.json ? print_tiles_as_json(*loaded.tiles) : print_tile_map(*loaded.tiles);
  return 0;
}

}  // namespace cairn::commands
