#include <spdlog/fmt/fmt.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/starting_world.hpp"
#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/vox/vox_writer.hpp"
#include "formats/world/files.hpp"

namespace cairn::commands {

int export_region(const ExportOptions& options) {
  formats::require_replaceable(options.to, formats::vox_magic, "a .vox file");
  const auto simulation = starting_world(options.path, {options.threads});
  const sim::Box& bounds = simulation->world().bounds();
  const std::vector<int>& given = options.box;
  const sim::Box region =
      given.empty() ? bounds : sim::Box::between({given[0], given[1], given[2]}, {given[3], given[4], given[5]});
  if (!bounds.contains(region)) {
    throw formats::InputError(fmt::format("--box reaches outside the world, which is from {} to {}",
                                          formats::to_text(bounds.low), formats::to_text(bounds.high)));
  }
  const formats::VoxExport model =
      formats::export_vox(simulation->world(), simulation->scene().palette, region, simulation->objects());
  formats::write_file(options.to, model.bytes);
  fmt::print("Wrote {} voxels, from {} to {}, to {}.\n", model.voxels, formats::to_text(model.box.low),
             formats::to_text(model.box.high), formats::shown(options.to));
  return 0;
}

}  // namespace cairn::commands
