#include "server/script/edit_tables.hpp"

namespace cairn::script {
namespace {

/// In cells, by material. A cell that stays as it is counts for nothing.
class Exchange {
 public:
  explicit Exchange(const sim::World& world) : cells_(world) {}

  void operator()(const sim::Fill& edit) {
    const sim::Cell made = cells_.world().materials().cell(edit.material, edit.variant, edit.level);
    edit.box.for_each_cell([&](sim::CellPos pos) { count(cell_for(pos, made), made); });
  }
  void operator()(const sim::Place& edit) {
    // It may name a cell twice.
    std::map<sim::CellPos, sim::Cell> written;
    for (const sim::Placement& cell : edit.cells) {
      sim::Cell& there = written.try_emplace(cell.pos, cells_.at(cell.pos)).first->second;
      const sim::Cell made = cells_.world().materials().cell(cell.material, cell.variant, cell.level);
      count(std::exchange(there, made), made);
    }
  }
  void operator()(const sim::Launch& edit) {
    edit.box.for_each_cell([&](sim::CellPos pos) {
      places[edit.material] += cells_.world().materials().is_fluid(cells_.material(pos)) ? 1 : 0;
    });
  }
  void operator()(const sim::SpawnOoze& edit) { places[edit.material] = edit.particles; }
  void operator()(const auto&) {}

  std::array<std::uint32_t, 256> places{}, replaces{}, renews{};

 private:
  /// With as many of its planes as matter.
  sim::Cell cell_for(sim::CellPos pos, sim::Cell made) {
    const sim::Cell there = cells_.matter(pos);
    return there.material == made.material && made.material != sim::air ? cells_.at(pos) : there;
  }
  void count(sim::Cell old, sim::Cell made) {
    if (old.is_filler()) old = {};
    if (old.material == made.material && old != made && !cells_.world().materials().is_fluid(old.material)) {
      for (auto* counts : {&places, &replaces, &renews}) ++(*counts)[old.material];
    }
    if (old.material != made.material || made.level > old.level) ++places[made.material];
    if (old.material != made.material || made.level < old.level) ++replaces[old.material];
  }

  sim::WorldReader cells_;
};

std::vector<sim::Amount> all_but_air(const std::array<std::uint32_t, 256>& counts) {
  std::vector<sim::Amount> amounts;
  for (std::size_t id = 0; id < counts.size(); ++id) {
    if (counts[id] != 0 && id != sim::air) amounts.push_back({static_cast<sim::MaterialId>(id), counts[id]});
  }
  return amounts;
}

sim::ObjectId object_named_by(const sim::Edit& edit) {
  if (const auto* steer = std::get_if<sim::SteerOoze>(&edit)) return steer->all ? 0 : steer->id;
  if (const auto* move = std::get_if<sim::MoveAvatar>(&edit)) return move->avatar;
  return body_moved_by(edit);
}

/// The whole world, for an edit that is of no one place.
sim::Box box_touched_by(Stage& stage, const sim::Edit& edit) {
  std::vector<sim::Box> reach = reach_of(edit);
  const sim::Box& bounds = stage.source.world().bounds();
  if (const sim::ObjectId id = object_named_by(edit); id != 0) {
    const std::vector<sim::ObjectReport>& objects = stage.context().objects();
    if (const auto found = std::ranges::find(objects, id, sim::id_of); found != objects.end())
      reach.push_back(place_of(*found));
  }
  if (const auto* move = std::get_if<sim::MoveAvatar>(&edit); move != nullptr && move->to)
    reach.push_back(sim::Walker{sim::Point::of(*move->to)}.extent().cells());
  const sim::Box hull = reach.empty() ? bounds : hull_of(reach);
  return {bounds.clamp(hull.low), bounds.clamp(hull.high)};
}

}  // namespace

EditTable describe_edit(Program& program, const v1::ClientMessage& message, const sim::Edit& edit) {
  lua_State* state = program.sandbox.state();
  const Tables& tables = program.tables;
  const google::protobuf::FieldDescriptor* body =
      v1::ClientMessage::descriptor()->FindFieldByNumber(message.body_case());
  Exchange exchange(program.stage.source.world());
  std::visit(exchange, edit);
  for (const sim::MaterialId block : program.stage.source.simulation()->body_blocks_dug_by(edit))
    ++exchange.replaces[block];
  tables.push(state, v1::ClientMessage::GetReflection()->GetMessage(message, body));
  lua::set_field(state, "kind", body->name());
  tables.set(state, "box", box_touched_by(program.stage, edit));
  tables.set(state, "places", all_but_air(exchange.places));
  tables.set(state, "replaces", all_but_air(exchange.replaces));
  return {lua::Ref::pop(state), all_but_air(exchange.renews)};
}

void push_result(const Program& program, lua_State* state, bool is_of_ooze, const sim::Receipt& receipt,
                 sim::ObjectId made) {
  lua_newtable(state);
  program.tables.set(state, "removed", receipt.removed);
  if (made != 0) lua::set_field(state, is_of_ooze ? "ooze" : "body", made);
}

}  // namespace cairn::script
