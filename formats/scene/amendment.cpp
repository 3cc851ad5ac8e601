#include "formats/scene/amendment.hpp"

#include "formats/scene/scene_materials.hpp"
#include "formats/scene/scene_reactions.hpp"
#include "formats/scene/scene_terrain.hpp"
#include "formats/scene/scene_world.hpp"
#include "formats/text/text.hpp"

namespace cairn::formats {
namespace {

constexpr auto amendable_keys = std::to_array<std::string_view>({"version", "materials", "reaction", "players"});

sim::Materials amended_materials(const Field& table, const sim::Materials& before) {
  std::vector<sim::MaterialSpec> specs;
  for (const sim::MaterialId id : before.ids()) specs.push_back(before.spec(id));
  const std::uint32_t batch = std::ranges::max(specs, {}, &sim::MaterialSpec::batch).batch + 1;
  sim::Materials after = read_materials(table, specs, before.climate(), batch);
  for (const Field& entry : table.entries()) {
    const std::string name = lower_case(entry.key());
    const sim::MaterialSpec& spec = after.spec(after.id(name));
    const std::optional<sim::MaterialId> known = before.find(name);
    // Ids are in order of kind, and cells hold ids.
    if (!known && spec.kind < sim::Kind::powder)
      entry.refuse("a running world can gain solids and powders, but no liquid or gas; change one that it has");
    if (!known) continue;
    const sim::MaterialSpec& old = before.spec(*known);
    if (spec.kind != old.kind || spec.anchor != old.anchor || (spec.absorbs.empty() && !old.absorbs.empty()))
      entry.refuse("in a running world a material keeps its kind, and whether it is an anchor or makes oozes");
  }
  return after;
}

}  // namespace

std::string read_amendment(const std::filesystem::path& path, std::size_t most_bytes) {
  std::string text = read_file(path, most_bytes);
  parse_toml(text, path.string());
  return text;
}

sim::Scene amended(sim::Scene scene, std::string_view text, const std::string& file_name) {
  const toml::table document = parse_toml(text, file_name);
  const Field root(document, file_name);
  if (const auto version = root.find("version")) version->require_version("scene", newest_scene_version);
  root.allow_only(amendable_keys);
  if (document.size() == (document.contains("version") ? 1 : 0))
    root.refuse("it has no [materials], [[reaction]] or [players]");
  if (const auto materials = root.find("materials")) scene.materials = amended_materials(*materials, scene.materials);
  if (const auto reactions = root.find("reaction")) read_reactions(*reactions, scene);
  if (const auto players = root.find("players")) scene.players = read_players(*players, scene);
  require_terrain_at_rest(root, scene);
  return scene;
}

}  // namespace cairn::formats
