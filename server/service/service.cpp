#include "server/service/service.hpp"

#include "proto/edits.hpp"
#include "server/service/messages.hpp"
#include "server/service/requests.hpp"
#include "server/store/files.hpp"
#include "server/store/saver.hpp"
#include "server/stream/player_focus.hpp"
#include "server/tape/studio.hpp"

namespace cairn::server {
namespace {

/// Each change of focus is journalled whole, so it is not made in every tick.
constexpr std::uint64_t ticks_between_refocusing = 5;

bool needs_physics(const v1::ClientMessage& message) {
  return proto::is_edit(message) || is_costly(message) || message.has_ask_flow() || message.has_list_fields();
}

}  // namespace

/// The requests that one pass answers.
struct Service::Batch {
  std::optional<std::string> disk_fault;
  bool secret = false;  ///< The world holds edits that cannot be saved, so no one may see it.
  std::vector<Request> admitted;
  std::map<std::uint64_t, std::uint32_t> spawned;  ///< By the turn of the request.
  std::int64_t flow_cells = 0;
  int costly_queries = 0, requests = 0;

  [[nodiscard]] bool full() const {
    return costly_queries >= limits::costly_queries_per_tick || flow_cells >= limits::flow_cells_per_tick ||
           requests >= limits::requests_per_tick;
  }
};

bool Service::Edits::full() const {
  return cells >= limits::edited_cells_per_tick || std::ssize(edits) >= limits::requests_per_tick ||
         bytes >= limits::edit_bytes_per_tick;
}

Service::Service(Source& source, const Setup& setup)
    : source_(source),
      setup_(setup),
      welcome_(make_welcome(source.scene(), setup.ticks_per_second)),
      permissions_(source.scene(), setup.limits),
      room_(setup.limits.world_mib),
      queries_(source, setup.limits),
      streamer_(source, setup.limits, setup.metrics),
      controls_(source, streamer_, setup.keeping) {}

Frame Service::reply_to(const Request& request, v1::ServerMessage reply) {
  if (reply.has_refusal()) setup_.metrics.count(reply.refusal().reason());
  reply.set_number(request.message.number());
  return make_frame(reply);
}

v1::ServerMessage Service::ack() const {
  v1::ServerMessage reply;
  reply.mutable_ack()->set_tick(source_.tick());
  return reply;
}

v1::ServerMessage Service::ack_spawn(std::uint32_t id) const {
  if (id == 0)
    throw Refused(v1::Refusal::REASON_FAILED, "that cell is taken, or the world has all the oozes that it may");
  v1::ServerMessage reply = ack();
  reply.mutable_ack()->set_ooze(id);
  return reply;
}

void Service::record(const Request& request, bool refused) const {
  if (tape::Recorder* recorder = setup_.keeping.recorder())
    recorder->hear(request.from->id(), request.message, refused);
}

void Service::welcome(const Request& hello) {
  v1::ServerMessage reply;
  *reply.mutable_welcome() = welcome_;
  reply.mutable_welcome()->set_tick(hello.from->standing.joined_tick = source_.tick());
  permissions_.describe(hello.from->role, reply.mutable_welcome());
  streamer_.join(hello.from);
  hello.from->reply(reply_to(hello, reply));
}

void Service::require_servable(const v1::ClientMessage& message, const Batch& batch) {
  if (source_.simulation() == nullptr && needs_physics(message)) {
    throw Refused(v1::Refusal::REASON_PLAYBACK, "this server only plays a bake");
  }
  if (batch.disk_fault && (batch.secret ? needs_physics(message) || message.has_inspect() : proto::is_edit(message))) {
    throw Refused(v1::Refusal::REASON_CANNOT_SAVE, "the world is paused until it can be saved: " + *batch.disk_fault);
  }
}

void Service::admit_edit(Request& request) {
  if (waiting_.full()) throw Refused(v1::Refusal::REASON_PAUSED, "the world is paused, and no more edits can wait");
  sim::Edit edit = read_edit(request.message, source_.world());
  permissions_.require_allowed(request, edit, *source_.simulation(), waiting_.edits);
  room_.admit(edit, *source_.simulation());
  herd_.admit(request, *source_.simulation(), waiting_.requests);
  waiting_.cells += sim::size_of(edit);
  waiting_.bytes += request.message.ByteSizeLong();
  waiting_.edits.push_back(std::move(edit));
  waiting_.requests.push_back(std::move(request));
}

void Service::admit(Request& request, Batch& batch) {
  const v1::ClientMessage& message = request.message;
  const sim::World& world = source_.world();
  permissions_.require_role(request);
  require_servable(message, batch);
  if (proto::is_edit(message)) return admit_edit(request);
  if (message.has_hello()) welcome(request);
  if (message.has_admin()) controls_.obey(request);
  if (message.has_subscribe()) streamer_.subscribe(*request.from, read_subscription(message, world, setup_.limits));
  if (message.has_resend())
    streamer_.resend(*request.from, message.resend().channel(), read_resend(message.resend(), world));
  if (message.has_ask_flow()) batch.flow_cells += read_flow_box(message.ask_flow(), world).volume();
  if (is_costly(message)) ++batch.costly_queries;
  record(request, false);
  if (!message.has_hello() && !message.has_admin()) batch.admitted.push_back(std::move(request));
}

void Service::take_requests(Inbox& inbox, Batch& batch) {
  // While no tick runs, the order to resume must be able to get past the edits.
  for (; !batch.full() && (!waiting_.full() || controls_.paused() || batch.disk_fault); ++batch.requests) {
    std::optional<Request> request = inbox.pop();
    if (!request) break;
    try {
      if (!request->from->standing.kicked) admit(*request, batch);
    } catch (const Refused& refused) {
      request->from->reply(reply_to(*request, refused.message()));
      record(*request, true);
    }
  }
  for (const std::uint64_t peer : streamer_.drop_closed()) {
    if (tape::Recorder* recorder = setup_.keeping.recorder()) recorder->hear_leave(peer);
  }
}

v1::ServerMessage Service::answer(const Request& request, const Batch& batch) try {
  if (request.message.has_spawn_ooze()) return ack_spawn(batch.spawned.at(request.turn));
  if (proto::is_edit(request.message) || request.message.has_subscribe() || request.message.has_resend()) return ack();
  if (!request.message.has_ask_status()) return queries_.answer(request);
  v1::ServerMessage reply;
  v1::Status* status = reply.mutable_status();
  status->set_tick(source_.tick());
  status->set_paused(controls_.paused() || batch.disk_fault);
  status->set_at_rest(source_.at_rest());
  status->set_clients(streamer_.clients());
  status->set_bytes_streamed(streamer_.bytes_streamed());
  status->set_changed_chunks(changed_chunks_);
  setup_.meter.describe(status);
  if (request.from->role != v1::ROLE_OPERATOR) return reply;
  if (setup_.keeping.recorder() != nullptr) status->set_recording(store::shown(setup_.keeping.studio->path()));
  status->set_disk_fault(batch.disk_fault.value_or(""));
  return reply;
} catch (const Refused& refused) {
  return refused.message();
}

std::optional<sim::Edit> Service::refocus() const {
  if (source_.simulation() == nullptr || source_.tick() % ticks_between_refocusing != 0) return std::nullopt;
  sim::Focus::Regions wanted = focus_around_players(streamer_, setup_.simulation_distance);
  if (wanted == source_.world().focus().regions()) return std::nullopt;
  return sim::SetFocus{std::move(wanted)};
}

sim::TickResult Service::step(Batch& batch) {
  Edits due = std::exchange(waiting_, {});
  store::Saver* saver = setup_.keeping.saver;
  std::vector<const v1::ClientMessage*> messages;
  for (const Request& request : due.requests) {
    messages.push_back(&request.message);
    record(request, false);
    ++request.from->standing.edits;
  }
  v1::ClientMessage own_edit;
  if (std::optional<sim::Edit> focus = refocus()) {
    messages.push_back(&(own_edit = proto::make_request(*focus)));
    if (tape::Recorder* recorder = setup_.keeping.recorder()) recorder->hear(0, own_edit, false);
    due.edits.push_back(std::move(*focus));
  }
  if (saver != nullptr) saver->journal(messages);
  setup_.meter.lap("requests");
  sim::TickResult result = source_.step(due.edits);
  if (source_.simulation() == nullptr) setup_.meter.lap("playback");
  if (tape::Recorder* recorder = setup_.keeping.recorder()) recorder->end_tick();
  setup_.meter.lap("recording");
  for (auto id = result.spawned.begin(); const Request& request : due.requests) {
    if (!request.message.has_spawn_ooze()) continue;
    batch.spawned[request.turn] = *id;
    if (*id != 0) herd_.give(*id, request.from);
    ++id;
  }
  std::ranges::move(due.requests, std::back_inserter(batch.admitted));
  std::ranges::sort(batch.admitted, {}, &Request::turn);
  changed_chunks_ = result.changed.size();
  setup_.metrics.edits.Increment(static_cast<double>(due.requests.size()));
  setup_.metrics.changed_cells.Increment(static_cast<double>(result.changed_cells));
  return result;
}

bool Service::tick(Inbox& inbox) {
  store::Saver* saver = setup_.keeping.saver;
  Batch batch;
  if (saver != nullptr) {
    saver->tend();
    setup_.meter.lap("saving");
    batch.disk_fault = saver->fault();
    batch.secret = batch.disk_fault && !saver->is_up_to_date();
    if (!batch.disk_fault && saver->is_far_behind()) return false;
  }
  take_requests(inbox, batch);
  Outbox outbox;
  std::optional<sim::TickResult> result;
  const bool ticks = !batch.disk_fault && controls_.take_tick();
  if (ticks) result = step(batch);
  if (!ticks) source_.tend_memory();

  for (const Request& request : batch.admitted) outbox.reply(request.from, reply_to(request, answer(request, batch)));
  controls_.answer([&](const Request& order, v1::ServerMessage reply) {
    outbox.reply(order.from, reply_to(order, std::move(reply)));
  });
  setup_.meter.lap("queries");
  if (!batch.secret) streamer_.publish(std::move(result), outbox);
  if (saver == nullptr || batch.disk_fault) {
    outbox.send();
  } else {
    saver->when_saved([outbox = std::move(outbox)]() mutable { outbox.send(); });
  }
  setup_.meter.lap("streaming");
  return ticks;
}

}  // namespace cairn::server
