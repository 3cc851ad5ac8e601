#include "cli/commands/biome_report.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/tile_report.hpp"
#include "cli/picture/picture.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"

namespace cairn::commands {
namespace {

void show_terrain(const sim::Scene& scene, const GenerateOptions& options) {
  if (!scene.terrain || options.map_seed || options.reroll || !options.pins.empty() ||
      !(options.load + options.save).empty()) {
    throw formats::InputError(formats::shown(options.path) + " has no [tiles] table" +
                              (scene.terrain ? ", so there are no rooms to seed, pin, load or save"
                                             : " and no [terrain], so there is nothing to generate"));
  }
  const BiomeReport report(*scene.terrain, scene.bounds);
  if (!options.picture.empty()) formats::write_file(options.picture, report.draw(options.picture_width).as_png());
  options.json ? report.print_as_json() : report.print();
}

}  // namespace

int generate(const GenerateOptions& options) {
  if (!options.save.empty()) formats::require_replaceable(options.save, formats::tile_table_magic, "a tile table");
  if (!options.picture.empty()) formats::require_replaceable(options.picture, picture::png_magic, "a PNG picture");
  formats::TiledScene loaded =
      formats::load_tiled_scene(options.path, {options.map_seed, options.reroll, options.load, options.pins});
  if (!loaded.tiles) {
    show_terrain(loaded.scene, options);
    return 0;
  }
  if (!options.save.empty()) formats::write_file(options.save, formats::tile_table_text(loaded.tiles->map));
  if (!options.picture.empty()) {
    loaded.scene.settle = 0;
    sim::Engine simulation(std::move(loaded.scene), {options.threads});
    formats::write_file(options.picture,
                        draw_isometric(simulation, picture::Colouring::material, options.picture_width).as_png());
  }
  options.json ? print_tiles_as_json(*loaded.tiles) : print_tile_map(*loaded.tiles);
  return 0;
}

}  // namespace cairn::commands
