#include "server/service/queries.hpp"

#include "core/timings.hpp"
#include "proto/geometry.hpp"
#include "server/service/messages.hpp"
#include "server/service/requests.hpp"

namespace cairn::server {
namespace {

void write_awake(sim::Engine& simulation, const sim::Box& box, v1::Awake* to) {
  for (const sim::Awake& awake : simulation.awake()) {
    v1::Awake::Phase phase;
    phase.set_name(std::string(awake.phase));
    for (const sim::ChunkPos chunk : awake.chunks) {
      if (box.reaches(chunk) && phase.chunks_size() < limits::awake_chunks_per_phase)
        proto::write(chunk, phase.add_chunks());
    }
    if (phase.chunks_size() > 0) *to->add_phases() = std::move(phase);
  }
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
      fill->box.for_each_cell([&](sim::CellPos pos) { all.cells.push_back({pos, fill->material, fill->variant}); });
  }
  sim::append(all.cells, asked.cells);
  return all;
}

}  // namespace

void Queries::require_time(const Request& request) {
  if (!is_costly(request.message)) return;
  if (!request.from->standing.query_time.has_some(ms_per_second_, request.arrived) ||
      !everyones_time_.has_some(limits::query_shares * ms_per_second_, request.arrived)) {
    throw Refused(v1::Refusal::REASON_TOO_COSTLY, "such queries have had their share of the server's time");
  }
}

v1::ServerMessage Queries::answer(const Request& request, std::span<const sim::Edit> waiting) {
  if (!is_costly(request.message)) return look_up(request.message, waiting);
  require_time(request);
  const Stopwatch watch;
  v1::ServerMessage reply = look_up(request.message, waiting);
  for (Allowance* time : {&request.from->standing.query_time, &everyones_time_}) time->spend(watch.milliseconds());
  return reply;
}

v1::ServerMessage Queries::look_up(const v1::ClientMessage& query, std::span<const sim::Edit> waiting) {
  v1::ServerMessage reply;
  const sim::World& world = source_.world();
  sim::Engine* simulation = source_.simulation();
  switch (query.body_case()) {
    case v1::ClientMessage::kPing:
      reply.mutable_pong();
      break;
    case v1::ClientMessage::kInspect:
      write_cell(source_, read_inspect(query.inspect(), world), reply.mutable_cell());
      break;
    case v1::ClientMessage::kAskFlow:
      write_flows(*simulation, read_flow_box(query.ask_flow(), world), reply.mutable_flows());
      break;
    case v1::ClientMessage::kAskAwake:
      write_awake(*simulation, proto::read_box(query.ask_awake().box()), reply.mutable_awake());
      break;
    case v1::ClientMessage::kWhatIf: {
      auto [problems, blocks_down] = simulation->forecast(after_waiting(waiting, read_what_if(query.what_if(), world)));
      problems.resize(std::min(problems.size(), limits::problems_per_reply));
      v1::Problems* list = reply.mutable_problems();
      list->set_blocks_down(blocks_down);
      for (const sim::Problem& problem : problems) write(problem, list->add_problems());
      break;
    }
    case v1::ClientMessage::kListFields: {
      const sim::Box box = proto::read_box(query.list_fields().box());
      v1::Fields* list = reply.mutable_fields();
      for (const sim::PowerField& field : simulation->structure().power().fields()) {
        if (field.bounds.overlaps(box)) write(field, list->add_fields());
      }
      break;
    }
    default:
      throw Refused(v1::Refusal::REASON_UNSUPPORTED, "the request is empty, or newer than this server");
  }
  return reply;
}

}  // namespace cairn::server
