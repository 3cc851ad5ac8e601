#include "formats/world/state_codec.hpp"

#include "formats/text/limits.hpp"
#include "formats/world/design_codec.hpp"
#include "formats/world/material_codec.hpp"
#include "formats/world/migrations.hpp"
#include "proto/chunk_codec.hpp"
#include "proto/edits.hpp"
#include "proto/enums.hpp"

namespace cairn::formats {
namespace {

constexpr std::size_t chunks_at_a_time = 256;

void require(bool met, const char* problem) {
  if (!met) throw proto::Malformed(problem);
}

void write(const sim::TimedEdit& from, disk::v1::ScheduledEdit* to) {
  to->set_tick(from.tick);
  to->set_notice(from.notice);
  to->set_unless_edited(from.unless_edited);
  const auto* place = std::get_if<sim::Place>(&from.edit);
  if (place == nullptr) {
    *to->mutable_request() = proto::make_request(from.edit);
    return;
  }
  disk::v1::PackedCells* cells = to->mutable_cells();
  for (const sim::Placement& cell : place->cells) {
    append(cell.pos, cells->mutable_positions());
    cells->mutable_materials()->push_back(static_cast<char>(cell.material));
    cells->mutable_variants()->push_back(static_cast<char>(cell.variant));
  }
}

sim::Edit read_edit(const disk::v1::ScheduledEdit& edit) {
  if (!edit.has_cells()) return proto::read_edit(edit.request());
  const std::string& materials = edit.cells().materials();
  const std::string& variants = edit.cells().variants();
  require(materials.size() == variants.size(), "a model's lists differ in length");
  sim::Place place;
  for (const sim::CellPos pos : read_positions(edit.cells().positions(), materials.size())) {
    const std::size_t i = place.cells.size();
    place.cells.push_back({pos, static_cast<sim::MaterialId>(materials[i]), static_cast<std::uint8_t>(variants[i])});
  }
  return place;
}

void write(const std::string& name, const sim::SavedState& from, disk::v1::State* to) {
  to->set_name(name);
  to->mutable_numbers()->Add(from.begin(), from.end());
}

sim::SavedState read_state(const disk::v1::State& state) { return {state.numbers().begin(), state.numbers().end()}; }

/// Reports print it.
bool is_plain_word(std::string_view word) {
  constexpr std::size_t longest = 32;
  return !word.empty() && word.size() <= longest &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos;
}

void write(const std::vector<sim::ColumnPos>& from, Numbers* to) {
  for (const auto [x, z] : from) {
    to->Add(x);
    to->Add(z);
  }
}

std::vector<sim::ColumnPos> read_columns(const Numbers& from) {
  std::vector<sim::ColumnPos> columns;
  for (int i = 0; i + 1 < from.size(); i += 2) columns.push_back({from[i], from[i + 1]});
  return columns;
}

}  // namespace

std::vector<sim::CellPos> read_positions(const Numbers& from, std::size_t count) {
  require(static_cast<std::size_t>(from.size()) == 3 * count, "a list of positions has the wrong length");
  std::vector<sim::CellPos> positions;
  positions.reserve(count);
  for (int i = 0; i < from.size(); i += 3) positions.push_back({from[i], from[i + 1], from[i + 2]});
  return positions;
}

disk::v1::Setup encode_amendable(const sim::Scene& scene) {
  disk::v1::Setup setup;
  formats::write(scene.materials, &setup);
  setup.mutable_players_may_edit()->Add(scene.players.may_edit.begin(), scene.players.may_edit.end());
  for (const sim::Box& region : scene.players.protected_regions) proto::write(region, setup.add_protected_regions());
  for (const auto& [between, into, chance] : scene.reactions) {
    disk::v1::Reaction* reaction = setup.add_reactions();
    for (const sim::MaterialId id : {between[0], between[1], into[0], into[1]}) {
      reaction->mutable_materials()->push_back(static_cast<char>(id));
    }
    reaction->set_chance(chance);
  }
  const sim::AvatarRules& rules = scene.players.avatars;
  disk::v1::AvatarRules* avatars = setup.mutable_avatars();
  avatars->set_speed(rules.speed);
  avatars->set_jump(rules.jump);
  avatars->set_step(rules.step);
  avatars->set_weight(rules.weight);
  avatars->set_reach(rules.reach);
  if (rules.spawn) proto::write(*rules.spawn, avatars->mutable_spawn());
  return setup;
}

disk::v1::Setup encode_setup_without_edits(const sim::Engine& simulation) {
  const sim::Scene& scene = simulation.scene();
  disk::v1::Setup setup = encode_amendable(scene);
  setup.set_has_start(simulation.has_start());
  setup.set_settle(scene.settle);
  proto::write(scene.bounds, setup.mutable_bounds());
  setup.set_seed(scene.seed);
  setup.set_collapse(scene.collapse);
  for (const sim::Edge& edge : scene.edges) proto::write_edge(edge, setup.add_edges());
  setup.mutable_palette()->Add(scene.palette.begin(), scene.palette.end());
  formats::write(scene.rules, setup.mutable_rules());
  if (scene.terrain) formats::write(*scene.terrain, setup.mutable_terrain());
  return setup;
}

void add_edits(std::span<const sim::TimedEdit> edits, disk::v1::Setup& setup) {
  for (const sim::TimedEdit& edit : edits) write(edit, setup.add_edits());
}

disk::v1::Setup encode_setup(const sim::Engine& simulation) {
  disk::v1::Setup setup = encode_setup_without_edits(simulation);
  add_edits(simulation.script(), setup);
  return setup;
}

sim::Scene read_amendable(const disk::v1::Setup& setup) {
  sim::Scene scene{proto::read_box(setup.bounds()), setup.seed(), setup.collapse(), read_materials(setup)};
  for (const disk::v1::Reaction& reaction : setup.reactions()) {
    require(reaction.materials().size() == 4 && reaction.chance() <= sim::certain, "a reaction is out of range");
    const auto id = [&](std::size_t i) { return static_cast<sim::MaterialId>(reaction.materials()[i]); };
    scene.reactions.push_back({{id(0), id(1)}, {id(2), id(3)}, reaction.chance()});
  }
  scene.players.may_edit.assign(setup.players_may_edit().begin(), setup.players_may_edit().end());
  for (const v1::Box& region : setup.protected_regions()) {
    scene.players.protected_regions.push_back(proto::read_box(region));
  }
  if (!setup.has_avatars()) return scene;
  const disk::v1::AvatarRules& rules = setup.avatars();
  scene.players.avatars = {rules.speed(), rules.jump(), rules.step(), rules.weight(), rules.reach()};
  if (rules.has_spawn()) scene.players.avatars.spawn = proto::read_box(rules.spawn());
  return scene;
}

sim::Scene read_scene(const disk::v1::Setup& setup) {
  sim::Scene scene = read_amendable(setup);
  require(setup.settle() <= most_settling_ticks, "it would settle for too long");
  scene.settle = setup.settle();
  require(setup.edges_size() == std::ssize(scene.edges), "there are not four edges");
  for (std::size_t side = 0; const v1::Edge& edge : setup.edges()) {
    require(scene.materials.has(edge.material()), "an edge is of an unknown material");
    scene.edges[side++] = {proto::off_wire(edge.kind(), sim::Edge::Kind::reflect),
                           static_cast<sim::MaterialId>(edge.material()), edge.top()};
  }
  require(setup.palette_size() <= UINT8_MAX, "the palette is too long");
  scene.palette.assign(setup.palette().begin(), setup.palette().end());
  for (const disk::v1::ScheduledEdit& edit : setup.edits()) {
    require(edit.notice().size() <= sim::TimedEdit::longest_notice, "a notice is too long");
    scene.edits.push_back({edit.tick(), read_edit(edit), edit.notice(), edit.unless_edited()});
  }
  if (setup.has_rules()) scene.rules = read_rules(setup.rules());
  if (setup.has_terrain()) scene.terrain = read_terrain(setup.terrain());
  return scene;
}

disk::v1::Progress encode_progress(const sim::Progress& progress) {
  disk::v1::Progress message;
  message.set_rules(sim::rules_version);
  message.set_tick(progress.tick);
  message.set_settled_ticks(progress.settled_ticks);
  proto::write(progress.wind, message.mutable_wind());
  for (const auto& [key, turnover] : progress.ledger.entries()) {
    disk::v1::LedgerEntry* entry = message.add_ledger();
    entry->set_material(key.first);
    entry->set_cause(key.second);
    entry->set_added(turnover.added);
    entry->set_removed(turnover.removed);
  }
  for (const auto& [name, state] : progress.systems) write(name, state, message.add_systems());
  for (const auto& [kind, id, state] : progress.objects.objects) {
    write(kind, state, message.add_objects());
    message.mutable_objects()->rbegin()->set_id(id);
  }
  message.set_last_object(progress.objects.last_id);
  if (progress.focus) proto::write(progress.focus, message.mutable_focus());
  message.set_reset_at(progress.reset_at);
  message.set_edited(progress.edited);
  message.set_paged(progress.paged);
  write(progress.pending, message.mutable_pending());
  write(progress.paused, message.mutable_paused());
  return message;
}

sim::Progress read_progress(disk::v1::Progress progress, std::uint32_t version) {
  if (version <= 1) migrate_from_version_1(progress);
  if (version <= 2) migrate_falling_pieces(progress);
  sim::Ledger::Entries entries;
  for (const disk::v1::LedgerEntry& entry : progress.ledger()) {
    require(entry.material() < sim::outside && is_plain_word(entry.cause()), "the ledger is out of range");
    entries[{static_cast<sim::MaterialId>(entry.material()), entry.cause()}] = {entry.added(), entry.removed()};
  }
  sim::Progress read{progress.tick(), progress.settled_ticks(), proto::read_wind(progress.wind()),
                     sim::Ledger(std::move(entries))};
  for (const disk::v1::State& system : progress.systems()) read.systems[system.name()] = read_state(system);
  for (const disk::v1::State& object : progress.objects())
    read.objects.objects.push_back({object.name(), object.id(), read_state(object)});
  read.objects.last_id = progress.last_object();
  if (progress.has_focus()) read.focus = proto::read_focus(progress.focus());
  read.reset_at = progress.reset_at();
  read.edited = progress.edited();
  read.paged = progress.paged();
  read.pending = read_columns(progress.pending());
  read.paused = read_columns(progress.paused());
  return read;
}

sim::Saved read_saved(const disk::v1::Setup& setup, const disk::v1::Progress& progress, std::uint32_t version) {
  return {.scene = read_scene(setup), .progress = read_progress(progress, version), .has_start = setup.has_start()};
}

disk::v1::Chunk encode_chunk(sim::ChunkPos pos, const sim::Chunk& cells) {
  disk::v1::Chunk chunk;
  proto::write(pos, chunk.mutable_position());
  chunk.set_data(proto::encode_snapshot(cells, proto::ChunkFormat::disk));
  chunk.set_checksum(cells.checksum(sim::stored_planes));
  return chunk;
}

void encode_all_chunks(sim::Engine& simulation, const std::function<void(Chunks)>& take) {
  const std::vector<sim::ChunkPos> filled = simulation.world().filled_chunks();
  for (std::size_t first = 0; first < filled.size(); first += chunks_at_a_time) {
    const auto some = std::span(filled).subspan(first, std::min(chunks_at_a_time, filled.size() - first));
    const std::vector<sim::ChunkDiff> diffs = simulation.world().diffs(some, simulation.workers());
    take(simulation.workers().gather<disk::v1::Chunk>(diffs, 4, [&](const sim::ChunkDiff& diff, Chunks& chunks) {
      chunks.push_back(encode_chunk(diff.pos, *diff.bits));
    }));
  }
}

std::unique_ptr<sim::Chunk> decode_chunk(const disk::v1::Chunk& chunk) try {
  auto decoded = std::make_unique<sim::Chunk>();
  proto::apply_delta(chunk.data(), *decoded, proto::ChunkFormat::disk);
  return decoded->checksum(sim::stored_planes) == chunk.checksum() ? std::move(decoded) : nullptr;
} catch (const proto::Malformed&) {
  return nullptr;
}

std::vector<sim::ChunkPos> decode_chunks(const Chunks& chunks, sim::Workers& workers,
                                         std::vector<sim::ChunkDiff>& decoded) {
  auto tried = workers.gather<sim::ChunkDiff>(chunks, 4, [](const disk::v1::Chunk& chunk, auto& results) {
    results.push_back({proto::read_chunk(chunk.position()), decode_chunk(chunk)});
  });
  std::vector<sim::ChunkPos> damaged;
  for (sim::ChunkDiff& diff : tried) {
    if (!diff.bits) {
      damaged.push_back(diff.pos);
    } else if (!diff.bits->is_blank()) {
      decoded.push_back(std::move(diff));
    }
  }
  return damaged;
}

}  // namespace cairn::formats
