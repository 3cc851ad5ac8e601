#include "server/requests/queries.hpp"

#include "formats/replies.hpp"
#include "formats/world/files.hpp"
#include "proto/edits.hpp"
#include "proto/geometry.hpp"
#include "server/recording/recording_control.hpp"
#include "server/requests/checks.hpp"
#include "sim/automata/spread.hpp"
#include "sim/queries/figures.hpp"

namespace cairn::server::handlers {
namespace {

void write(const sim::PowerField& from, v1::Field* to) {
  proto::write(from.bounds, to->mutable_bounds());
  to->set_power(sim::to_double(from.power));
  to->set_demand(sim::to_double(from.demand));
  to->set_holds(from.holds());
}

Price price_inspect(const v1::ClientMessage& message, const Context& context) {
  return {.columns = {column_of(read_position(message.inspect().position(), context.source.world()))}};
}

v1::ServerMessage answer_inspect(const Request& request, const Context& context) {
  const sim::World& world = context.source.world();
  const sim::CellPos pos = proto::read_cell(request.message.inspect().position());
  v1::ServerMessage reply;
  v1::CellInfo* to = reply.mutable_cell();
  const sim::Cell cell = world.at(pos);
  to->set_tick(context.source.tick());
  to->set_material(cell.material);
  to->set_level(cell.level_or_state());
  to->set_variant(cell.variant);
  to->set_burn(cell.burn);
  to->set_temperature(world.materials().degrees(cell.heat));
  to->set_quantity(sim::quantity_at(world, pos));
  const sim::Engine* simulation = context.source.simulation();
  if (simulation == nullptr || !context.has_analysis) return reply;
  if (cell.material != sim::air && world.materials().is_fluid(cell.material)) {
    const auto [x, y, z] = simulation->flow_at(pos);
    to->mutable_flow()->set_x(x);
    to->mutable_flow()->set_y(y);
    to->mutable_flow()->set_z(z);
  }
  if (const auto figures = sim::figures_at(world, simulation->structure(), pos)) {
    to->mutable_figures()->set_generation(figures->generation);
    to->mutable_figures()->set_load(sim::to_double(figures->load));
    to->mutable_figures()->set_utilisation(sim::to_double(figures->utilisation));
    to->mutable_figures()->set_stress(sim::to_double(figures->stress));
  }
  if (const sim::PowerField* field = simulation->structure().power().field_at(pos)) write(*field, to->mutable_field());
  return reply;
}

/// The cells of the edits that place or dig, and then those that are asked about.
sim::Place after_waiting(std::span<const sim::Edit> waiting, const sim::Place& asked) {
  sim::Place all;
  for (const sim::Edit& edit : waiting) {
    const auto* fill = std::get_if<sim::Fill>(&edit);
    const auto* place = std::get_if<sim::Place>(&edit);
    if (fill == nullptr && place == nullptr) continue;
    if (std::ssize(all.cells) + size_of(edit) > limits::waiting_cells_per_what_if)
      throw Refused(v1::Refusal::REASON_PAUSED,
                    "the world is paused, and too many edits are waiting to take into account");
    if (place != nullptr) sim::append(all.cells, place->cells);
    if (fill != nullptr)
      fill->box.for_each_cell([&](sim::CellPos pos) {
        all.cells.push_back({pos, fill->material, fill->variant, fill->level});
      });
  }
  sim::append(all.cells, asked.cells);
  return all;
}

Price price_what_if(const v1::ClientMessage& message, const Context& context) {
  check_cells(message.what_if(), limits::cells_per_what_if, context.source.world());
  return price_of(proto::read_cells(message.what_if()), context.source.world());
}

class WhatIfAnswer final : public SlowAnswer {
 public:
  explicit WhatIfAnswer(std::unique_ptr<sim::WhatIf> question) : question_(std::move(question)) {}

  std::optional<v1::ServerMessage> work() override {
    constexpr sim::Solve::Work some_milliseconds = 30'000;
    if (!question_->run(some_milliseconds)) return std::nullopt;
    v1::ServerMessage reply;
    formats::write(question_->forecast(), reply.mutable_problems());
    return reply;
  }
  std::size_t detach() override { return question_->detach(); }

 private:
  std::unique_ptr<sim::WhatIf> question_;
};

std::unique_ptr<SlowAnswer> begin_what_if(const Request& request, const Context& context) {
  return std::make_unique<WhatIfAnswer>(context.source.simulation()->begin_what_if(
      after_waiting(context.waiting, proto::read_cells(request.message.what_if()))));
}

v1::ServerMessage answer_fields(const Request& request, const Context& context) {
  const sim::Box box = proto::read_box(request.message.list_fields().box());
  v1::ServerMessage reply;
  v1::Fields* list = reply.mutable_fields();
  for (const sim::PowerField& field : context.source.simulation()->structure().power().fields()) {
    if (field.bounds.overlaps(box)) write(field, list->add_fields());
  }
  return reply;
}

Price price_flow(const v1::ClientMessage& message, const Context& context) {
  const sim::World& world = context.source.world();
  const sim::Box box = proto::read_box(message.ask_flow().box());
  require_inside(box, world);
  require_at_most(box.volume(), limits::cells_per_flow_query, "cells");
  return {
      .work = box.volume(), .columns = columns_of(sim::Ignite{box.grown(1)}, world.bounds()), .needs_analysis = false};
}

v1::ServerMessage answer_flow(const Request& request, const Context& context) {
  const sim::Engine& from = *context.source.simulation();
  const sim::Box box = proto::read_box(request.message.ask_flow().box());
  v1::ServerMessage reply;
  v1::Flows* to = reply.mutable_flows();
  to->set_tick(from.tick());
  proto::write(box, to->mutable_box());
  box.for_each_cell([&](sim::CellPos pos) {
    const auto [x, y, z] = from.flow_at(pos);
    for (const double part : {x, y, z})
      to->mutable_velocities()->push_back(static_cast<char>(std::lround(part * INT8_MAX)));
  });
  return reply;
}

v1::ServerMessage answer_awake(const Request& request, const Context& context) {
  const sim::Box box = proto::read_box(request.message.ask_awake().box());
  v1::ServerMessage reply;
  v1::Awake* to = reply.mutable_awake();
  for (const sim::Awake& awake : context.source.simulation()->awake()) {
    v1::Awake::Phase phase;
    phase.set_name(std::string(awake.phase));
    for (const sim::ChunkPos chunk : awake.chunks) {
      if (box.reaches(chunk) && phase.chunks_size() < limits::awake_chunks_per_phase)
        proto::write(chunk, phase.add_chunks());
    }
    if (phase.chunks_size() > 0) *to->add_phases() = std::move(phase);
  }
  return reply;
}

v1::ServerMessage answer_status(const Request& request, const Context& context) {
  v1::ServerMessage reply;
  v1::Status* status = reply.mutable_status();
  status->set_tick(context.source.tick());
  status->set_paused(context.controls.paused() || context.disk_fault);
  status->set_at_rest(context.source.at_rest());
  status->set_clients(context.streamer.clients());
  status->set_bytes_streamed(context.streamer.bytes_streamed());
  status->set_changed_chunks(context.changed_chunks);
  context.meter.describe(status);
  if (request.from->role != v1::ROLE_OPERATOR) return reply;
  if (context.storage.recorder() != nullptr) status->set_recording(formats::shown(context.storage.recording->path()));
  status->set_disk_fault(context.disk_fault.value_or(""));
  return reply;
}

using Cost = Handler::Cost;
using Needs = Handler::Needs;

}  // namespace

const Handler inspect{.needs = Needs::cells, .cost = Cost::timed, .check = price_inspect, .answer = answer_inspect};
const Handler what_if{.role = v1::ROLE_PLAYER,
                      .needs = Needs::physics,
                      .cost = Cost::rationed,
                      .check = price_what_if,
                      .begin_answer = begin_what_if};
const Handler list_fields{.needs = Needs::physics, .cost = Cost::timed, .answer = answer_fields};
const Handler ask_flow{.needs = Needs::physics, .cost = Cost::timed, .check = price_flow, .answer = answer_flow};
const Handler ask_awake{.needs = Needs::physics, .cost = Cost::rationed, .answer = answer_awake};
const Handler ask_status{.cost = Cost::free, .answer = answer_status};

}  // namespace cairn::server::handlers
