#include "server/service/queries.hpp"

#include "client/timings.hpp"
#include "proto/geometry.hpp"
#include "server/service/messages.hpp"
#include "server/service/requests.hpp"

namespace cairn::server {
namespace {

void write_awake(sim::Simulation& simulation, const sim::Box& box, v1::Awake* to) {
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

}  // namespace

v1::ServerMessage Queries::answer(const Request& request) {
  if (!is_costly(request.message)) return look_up(request.message);
  Allowance& own_time = request.from->standing.query_time;
  if (!own_time.has_some(ms_per_second_, request.arrived) ||
      !everyones_time_.has_some(limits::query_shares * ms_per_second_, request.arrived)) {
    throw Refused(v1::Refusal::REASON_TOO_COSTLY, "such queries have had their share of the server's time");
  }
  const Stopwatch watch;
  v1::ServerMessage reply = look_up(request.message);
  for (Allowance* time : {&own_time, &everyones_time_}) time->spend(watch.milliseconds());
  return reply;
}

v1::ServerMessage Queries::look_up(const v1::ClientMessage& query) {
  v1::ServerMessage reply;
  const sim::World& world = source_.world();
  sim::Simulation* simulation = source_.simulation();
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
      std::vector<sim::Problem> problems = simulation->what_if(read_what_if(query.what_if(), world));
      problems.resize(std::min(problems.size(), limits::problems_per_reply));
      v1::Problems* list = reply.mutable_problems();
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
