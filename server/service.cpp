#include "server/service.hpp"

#include "proto/geometry.hpp"
#include "server/limits.hpp"
#include "server/messages.hpp"
#include "server/requests.hpp"

namespace cairn::server {
namespace {

v1::ServerMessage refusal(const Refused& refused) {
  v1::ServerMessage message;
  message.mutable_refusal()->set_reason(refused.reason);
  message.mutable_refusal()->set_detail(refused.what());
  return message;
}

void reply_to(const Request& request, v1::ServerMessage reply) {
  reply.set_number(request.message.number());
  request.from->reply(make_frame(reply));
}

}  // namespace

/// The requests of one tick.
struct Service::Batch {
  std::vector<Request> admitted;
  std::vector<sim::Edit> edits;
  std::int64_t edited_cells = 0, flow_cells = 0;
  int what_ifs = 0, requests = 0;

  [[nodiscard]] bool full() const {
    return edited_cells >= limits::edited_cells_per_tick || what_ifs >= limits::what_ifs_per_tick ||
           flow_cells >= limits::flow_cells_per_tick || requests >= limits::requests_per_tick;
  }
};

Service::Service(sim::Scene scene, sim::Settings settings, int ticks_per_second)
    : welcome_(make_welcome(scene, ticks_per_second)), simulation_(std::move(scene), std::move(settings)) {}

void Service::admit(Request request, Batch& batch) {
  const v1::ClientMessage& message = request.message;
  ++batch.requests;
  try {
    if (message.has_hello()) {
      v1::ServerMessage reply;
      *reply.mutable_welcome() = welcome_;
      reply.mutable_welcome()->set_tick(simulation_.tick());
      streamer_.join(request.from);
      return reply_to(request, reply);
    }
    if (is_edit(message)) {
      batch.edited_cells += sim::size_of(batch.edits.emplace_back(read_edit(message, simulation_.world())));
    }
    if (message.has_subscribe()) streamer_.subscribe(*request.from, read_subscription(message, simulation_.world()));
    if (message.has_ask_flow()) batch.flow_cells += read_flow_box(message.ask_flow(), simulation_.world()).volume();
    if (message.has_what_if()) ++batch.what_ifs;
    batch.admitted.push_back(std::move(request));
  } catch (const Refused& refused) {
    reply_to(request, refusal(refused));
  }
}

v1::ServerMessage Service::answer(const v1::ClientMessage& request) try {
  v1::ServerMessage reply;
  switch (request.body_case()) {
    case v1::ClientMessage::kPing:
      reply.mutable_pong();
      break;
    case v1::ClientMessage::kInspect:
      write_cell(simulation_, read_inspect(request.inspect(), simulation_.world()), reply.mutable_cell());
      break;
    case v1::ClientMessage::kAskFlow:
      write_flows(simulation_, read_flow_box(request.ask_flow(), simulation_.world()), reply.mutable_flows());
      break;
    case v1::ClientMessage::kWhatIf: {
      std::vector<sim::Problem> problems = simulation_.what_if(read_what_if(request.what_if(), simulation_.world()));
      problems.resize(std::min(problems.size(), limits::problems_per_reply));
      v1::Problems* list = reply.mutable_problems();
      for (const sim::Problem& problem : problems) write(problem, list->add_problems());
      break;
    }
    case v1::ClientMessage::kListFields: {
      const sim::Box box = proto::read_box(request.list_fields().box());
      v1::Fields* list = reply.mutable_fields();
      for (const sim::PowerField& field : simulation_.structure().power().fields()) {
        if (field.bounds.overlaps(box)) write(field, list->add_fields());
      }
      break;
    }
    case v1::ClientMessage::BODY_NOT_SET:
      throw Refused(v1::Refusal::REASON_UNSUPPORTED, "the request is empty, or newer than this server");
    default:
      reply.mutable_ack()->set_tick(simulation_.tick());
  }
  return reply;
} catch (const Refused& refused) {
  return refusal(refused);
}

void Service::tick(Inbox& inbox) {
  Batch batch;
  while (!batch.full()) {
    std::optional<Request> request = inbox.pop();
    if (!request) break;
    admit(std::move(*request), batch);
  }
  sim::TickResult result = simulation_.step(batch.edits);
  for (const Request& request : batch.admitted) reply_to(request, answer(request.message));
  streamer_.publish(std::move(result));
}

}  // namespace cairn::server
