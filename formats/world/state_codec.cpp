#include "formats/world/state_codec.hpp"

#include "formats/world/design_codec.hpp"
#include "formats/world/material_codec.hpp"
#include "proto/chunk_codec.hpp"
#include "proto/edits.hpp"
#include "proto/enums.hpp"
#include "proto/events.hpp"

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

void write(const sim::FallingPiece::State& from, disk::v1::FallingPiece* to) {
  for (const sim::Run& run : from.runs) {
    append(run.bottom, to->mutable_bottoms());
    to->add_lengths(run.length);
  }
  to->set_speed(from.speed);
  to->set_progress(from.progress);
  to->set_drop(from.drop);
}

sim::FallingPiece::State read_piece(const disk::v1::FallingPiece& piece) {
  sim::FallingPiece::State state{{}, piece.speed(), piece.progress(), piece.drop()};
  for (const sim::CellPos bottom : read_positions(piece.bottoms(), piece.lengths_size())) {
    state.runs.push_back({bottom, piece.lengths(static_cast<int>(state.runs.size()))});
  }
  return state;
}

void write(const sim::TippingPiece::State& from, disk::v1::TippingPiece* to) {
  proto::write(from.pivot, to->mutable_pivot());
  proto::write(from.toward, to->mutable_toward());
  proto::write(from.middle, to->mutable_middle());
  for (const sim::CellPos offset : from.offsets) append(offset, to->mutable_offsets());
  to->set_reach(from.reach);
  to->set_turn(from.turn);
  to->set_speed(from.speed);
}

sim::TippingPiece::State read_piece(const disk::v1::TippingPiece& piece) {
  return {proto::read_cell(piece.pivot()),
          proto::read_cell(piece.toward()),
          proto::read_cell(piece.middle()),
          read_positions(piece.offsets(), piece.offsets_size() / 3),
          piece.reach(),
          piece.turn(),
          piece.speed()};
}

void write(const sim::Ooze& from, disk::v1::Ooze* to) {
  proto::write(sim::OozeReport{from.id, from.material, from.head, from.heading, from.particles()},
               to->mutable_summary());
  for (const sim::CellPos cell : from.cells) append(cell, to->mutable_cells());
  to->set_unformed(from.unformed);
}

sim::Ooze read_ooze(const disk::v1::Ooze& ooze) {
  const sim::OozeReport summary = proto::read_ooze(ooze.summary());
  return {summary.id,
          summary.material,
          summary.head,
          summary.heading,
          read_positions(ooze.cells(), ooze.cells_size() / 3),
          ooze.unformed()};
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

bool decode(const disk::v1::Chunk& chunk, sim::Chunk& cells) try {
  proto::apply_delta(chunk.data(), cells, proto::ChunkFormat::disk);
  return cells.checksum(sim::stored_planes) == chunk.checksum();
} catch (const proto::Malformed&) {
  return false;
}

}  // namespace

std::vector<sim::CellPos> read_positions(const Numbers& from, std::size_t count) {
  require(static_cast<std::size_t>(from.size()) == 3 * count, "a list of positions has the wrong length");
  std::vector<sim::CellPos> positions;
  positions.reserve(count);
  for (int i = 0; i < from.size(); i += 3) positions.push_back({from[i], from[i + 1], from[i + 2]});
  return positions;
}

disk::v1::Setup encode_setup(const sim::Engine& simulation) {
  const sim::Scene& scene = simulation.scene();
  disk::v1::Setup setup;
  proto::write(scene.bounds, setup.mutable_bounds());
  setup.set_seed(scene.seed);
  setup.set_collapse(scene.collapse);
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
  for (const sim::Edge& edge : scene.edges) proto::write_edge(edge, setup.add_edges());
  setup.mutable_palette()->Add(scene.palette.begin(), scene.palette.end());
  formats::write(scene.rules, setup.mutable_rules());
  if (scene.terrain) formats::write(*scene.terrain, setup.mutable_terrain());
  for (const sim::TimedEdit& edit : simulation.scheduled()) write(edit, setup.add_edits());
  return setup;
}

sim::Scene read_scene(const disk::v1::Setup& setup) {
  sim::Scene scene{proto::read_box(setup.bounds()), setup.seed(), setup.collapse(), read_materials(setup)};
  for (const disk::v1::Reaction& reaction : setup.reactions()) {
    require(reaction.materials().size() == 4 && reaction.chance() <= sim::certain, "a reaction is out of range");
    const auto id = [&](std::size_t i) { return static_cast<sim::MaterialId>(reaction.materials()[i]); };
    scene.reactions.push_back({{id(0), id(1)}, {id(2), id(3)}, reaction.chance()});
  }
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
  scene.players.may_edit.assign(setup.players_may_edit().begin(), setup.players_may_edit().end());
  for (const v1::Box& region : setup.protected_regions()) {
    scene.players.protected_regions.push_back(proto::read_box(region));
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
    entry->set_cause(static_cast<std::uint32_t>(key.second));
    entry->set_added(turnover.added);
    entry->set_removed(turnover.removed);
  }
  for (const auto& piece : progress.collapse.falling) write(piece, message.add_falling());
  for (const auto& piece : progress.collapse.tipping) write(piece, message.add_tipping());
  for (const auto& [pos, weight] : progress.impacts) {
    disk::v1::Impact* impact = message.add_impacts();
    proto::write(pos, impact->mutable_position());
    impact->set_weight(weight);
  }
  for (const sim::Ooze& ooze : progress.oozes.oozes) write(ooze, message.add_oozes());
  message.set_last_ooze(progress.oozes.last_id);
  if (progress.focus) proto::write(progress.focus, message.mutable_focus());
  message.set_edited(progress.edited);
  message.set_paged(progress.paged);
  write(progress.restless, message.mutable_restless());
  write(progress.paused, message.mutable_paused());
  return message;
}

sim::Progress read_progress(const disk::v1::Progress& progress) {
  sim::Ledger::Entries entries;
  for (const disk::v1::LedgerEntry& entry : progress.ledger()) {
    require(entry.material() < sim::outside && entry.cause() <= static_cast<std::uint32_t>(sim::last_cause),
            "the ledger is out of range");
    entries[{static_cast<sim::MaterialId>(entry.material()), static_cast<sim::Cause>(entry.cause())}] = {
        entry.added(), entry.removed()};
  }
  sim::Progress read{progress.tick(), progress.settled_ticks(), proto::read_wind(progress.wind()),
                     sim::Ledger(std::move(entries))};
  for (const auto& piece : progress.falling()) read.collapse.falling.push_back(read_piece(piece));
  for (const auto& piece : progress.tipping()) read.collapse.tipping.push_back(read_piece(piece));
  for (const auto& impact : progress.impacts()) read.impacts[proto::read_cell(impact.position())] = impact.weight();
  for (const auto& ooze : progress.oozes()) read.oozes.oozes.push_back(read_ooze(ooze));
  read.oozes.last_id = progress.last_ooze();
  if (progress.has_focus()) read.focus = proto::read_focus(progress.focus());
  read.edited = progress.edited();
  read.paged = progress.paged();
  read.restless = read_columns(progress.restless());
  read.paused = read_columns(progress.paused());
  return read;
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
    const std::vector<sim::LooseChunk> copies = simulation.world().copy(some, simulation.workers());
    take(simulation.workers().gather<disk::v1::Chunk>(copies, 4, [&](const sim::LooseChunk& copy, Chunks& chunks) {
      chunks.push_back(encode_chunk(copy.pos, *copy.cells));
    }));
  }
}

sim::LooseChunk decode_chunk(const disk::v1::Chunk& chunk) {
  sim::LooseChunk loose{proto::read_chunk(chunk.position())};
  if (!decode(chunk, *loose.cells)) loose.cells.reset();
  return loose;
}

std::vector<sim::ChunkPos> decode_chunks(const Chunks& chunks, sim::Workers& workers,
                                         std::vector<sim::LooseChunk>& decoded) {
  auto tried = workers.gather<sim::LooseChunk>(
      chunks, 4, [](const disk::v1::Chunk& chunk, auto& results) { results.push_back(decode_chunk(chunk)); });
  std::vector<sim::ChunkPos> damaged;
  for (sim::LooseChunk& chunk : tried) {
    if (!chunk.cells) {
      damaged.push_back(chunk.pos);
    } else if (!chunk.cells->is_blank()) {
      decoded.push_back(std::move(chunk));
    }
  }
  return damaged;
}

}  // namespace cairn::formats
