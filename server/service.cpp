#include "server/service.hpp"

#include "proto/edits.hpp"
#include "proto/geometry.hpp"
#include "server/limits.hpp"
#include "server/messages.hpp"
#include "server/requests.hpp"
#include "server/store/saver.hpp"
#include "server/tape/recorder.hpp"

namespace cairn::server {
namespace {

v1::ServerMessage refusal(const Refused& refused) {
  v1::ServerMessage message;
  message.mutable_refusal()->set_reason(refused.reason);
  message.mutable_refusal()->set_detail(refused.what());
  return message;
}

Frame reply_to(const Request& request, v1::ServerMessage reply) {
  reply.set_number(request.message.number());
  return make_frame(reply);
}

bool needs_physics(const v1::ClientMessage& message) {
  return proto::is_edit(message) || message.has_what_if() || message.has_ask_flow() || message.has_list_fields();
}

}  // namespace

/// The requests of one tick.
struct Service::Batch {
  std::optional<std::string> disk_fault;
  bool secret = false;  ///< The world holds edits that cannot be saved, so no one may see it.
  std::vector<Request> admitted;
  std::vector<sim::Edit> edits;
  std::int64_t edited_cells = 0, flow_cells = 0;
  int what_ifs = 0, requests = 0;

  [[nodiscard]] bool full() const {
    return edited_cells >= limits::edited_cells_per_tick || what_ifs >= limits::what_ifs_per_tick ||
           flow_cells >= limits::flow_cells_per_tick || requests >= limits::requests_per_tick;
  }
};

Service::Service(Source& source, int ticks_per_second, store::Saver* saver, tape::Recorder* recorder)
    : source_(source), saver_(saver), recorder_(recorder), welcome_(make_welcome(source.scene(), ticks_per_second)) {}

void Service::require_servable(const v1::ClientMessage& message, const Batch& batch) {
  if (source_.simulation() == nullptr && needs_physics(message)) {
    throw Refused(v1::Refusal::REASON_PLAYBACK, "this server only plays a bake");
  }
  if (batch.disk_fault && (batch.secret ? needs_physics(message) || message.has_inspect() : proto::is_edit(message))) {
    throw Refused(v1::Refusal::REASON_CANNOT_SAVE, "the world is paused until it can be saved: " + *batch.disk_fault);
  }
}

void Service::admit(Request request, Batch& batch) {
  const v1::ClientMessage& message = request.message;
  const sim::World& world = source_.world();
  ++batch.requests;
  bool refused = false;
  try {
    require_servable(message, batch);
    if (proto::is_edit(message))
      batch.edited_cells += sim::size_of(batch.edits.emplace_back(read_edit(message, world)));
    if (message.has_subscribe()) streamer_.subscribe(*request.from, read_subscription(message, world));
    if (message.has_ask_flow()) batch.flow_cells += read_flow_box(message.ask_flow(), world).volume();
    if (message.has_what_if()) ++batch.what_ifs;
  } catch (const Refused& reason) {
    request.from->reply(reply_to(request, refusal(reason)));
    refused = true;
  }
  if (recorder_ != nullptr) recorder_->hear(request.from->id(), message, refused);
  if (message.has_hello()) {
    v1::ServerMessage reply;
    *reply.mutable_welcome() = welcome_;
    reply.mutable_welcome()->set_tick(source_.tick());
    streamer_.join(request.from);
    request.from->reply(reply_to(request, reply));
  } else if (!refused) {
    batch.admitted.push_back(std::move(request));
  }
}

v1::ServerMessage Service::answer(const v1::ClientMessage& request) try {
  v1::ServerMessage reply;
  const sim::World& world = source_.world();
  sim::Simulation* simulation = source_.simulation();
  switch (request.body_case()) {
    case v1::ClientMessage::kPing:
      reply.mutable_pong();
      break;
    case v1::ClientMessage::kInspect:
      write_cell(source_, read_inspect(request.inspect(), world), reply.mutable_cell());
      break;
    case v1::ClientMessage::kAskFlow:
      write_flows(*simulation, read_flow_box(request.ask_flow(), world), reply.mutable_flows());
      break;
    case v1::ClientMessage::kWhatIf: {
      std::vector<sim::Problem> problems = simulation->what_if(read_what_if(request.what_if(), world));
      problems.resize(std::min(problems.size(), limits::problems_per_reply));
      v1::Problems* list = reply.mutable_problems();
      for (const sim::Problem& problem : problems) write(problem, list->add_problems());
      break;
    }
    case v1::ClientMessage::kListFields: {
      const sim::Box box = proto::read_box(request.list_fields().box());
      v1::Fields* list = reply.mutable_fields();
      for (const sim::PowerField& field : simulation->structure().power().fields()) {
        if (field.bounds.overlaps(box)) write(field, list->add_fields());
      }
      break;
    }
    case v1::ClientMessage::BODY_NOT_SET:
      throw Refused(v1::Refusal::REASON_UNSUPPORTED, "the request is empty, or newer than this server");
    default:
      reply.mutable_ack()->set_tick(source_.tick());
  }
  return reply;
} catch (const Refused& refused) {
  return refusal(refused);
}

sim::TickResult Service::step(const Batch& batch) {
  if (saver_ != nullptr) {
    std::vector<const v1::ClientMessage*> edits;
    for (const Request& request : batch.admitted) {
      if (proto::is_edit(request.message)) edits.push_back(&request.message);
    }
    saver_->journal(edits);
  }
  sim::TickResult result = source_.step(batch.edits);
  if (recorder_ != nullptr) recorder_->end_tick();
  return result;
}

bool Service::tick(Inbox& inbox) {
  Batch batch;
  if (saver_ != nullptr) {
    saver_->tend();
    batch.disk_fault = saver_->fault();
    batch.secret = batch.disk_fault && !saver_->is_up_to_date();
    if (!batch.disk_fault && saver_->is_far_behind()) return false;
  }
  while (!batch.full()) {
    std::optional<Request> request = inbox.pop();
    if (!request) break;
    admit(std::move(*request), batch);
  }
  for (const std::uint64_t peer : streamer_.drop_closed()) {
    if (recorder_ != nullptr) recorder_->hear_leave(peer);
  }
  std::optional<sim::TickResult> result;
  if (!batch.disk_fault) result = step(batch);

  Outbox outbox;
  for (const Request& request : batch.admitted) outbox.reply(request.from, reply_to(request, answer(request.message)));
  if (!batch.secret) streamer_.publish(std::move(result), outbox);
  if (saver_ == nullptr || batch.disk_fault) {
    outbox.send();
  } else {
    saver_->when_saved([outbox = std::move(outbox)]() mutable { outbox.send(); });
  }
  return !batch.disk_fault;
}

}  // namespace cairn::server
