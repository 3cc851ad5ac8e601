#include "server/service/service.hpp"

#include <spdlog/fmt/fmt.h>

#include "formats/world/files.hpp"
#include "proto/edits.hpp"
#include "server/recording/recording_control.hpp"
#include "server/service/messages.hpp"
#include "server/service/requests.hpp"
#include "server/store/saver.hpp"

namespace cairn::server {
namespace {

/// Each change of focus is journalled whole, so it is not made in every tick.
constexpr std::uint64_t ticks_between_refocusing = 5;
/// What may pile up in a pause, and is then done in one tick.
constexpr Work most_waiting_work = 8 * Shares::per_tick;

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
  int costly_queries = 0;
  double costly_ms = 0;
};

bool Service::Edits::full() const {
  return price.work >= most_waiting_work || std::ssize(edits) >= limits::requests_per_tick;
}

Service::Service(Source& source, const Setup& setup)
    : source_(source),
      setup_(setup),
      welcome_(make_welcome(source.scene(), setup.ticks_per_second)),
      permissions_(source.scene(), setup.limits),
      queries_(source, setup.limits),
      background_(setup.background_threads),
      admission_(source, background_, setup.limits, setup.ticks_per_second),
      streamer_(source, setup.limits, setup.metrics, background_),
      focus_(source, streamer_, admission_.loader(), setup.simulation_distance),
      controls_(source, streamer_, setup.storage) {}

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
  if (recording::Recorder* recorder = setup_.storage.recorder())
    recorder->hear(request.from->id(), request.message, refused);
}

void Service::welcome(const Request& hello) {
  v1::ServerMessage reply;
  *reply.mutable_welcome() = welcome_;
  reply.mutable_welcome()->set_tick(hello.from->standing.joined_tick = source_.tick());
  permissions_.describe(hello.from->role, reply.mutable_welcome());
  reply.mutable_welcome()->mutable_limits()->set_columns_per_edit(
      columns_per_edit(hello.from->role, setup_.limits, source_.scene()));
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

void Service::require_room(const Price& price) const {
  if (price.built_bytes == 0 || source_.world().generator() != nullptr) return;
  const std::size_t built = source_.world().built_bytes(), cap = static_cast<std::size_t>(setup_.limits.world_mib)
                                                                 << 20;
  if (built >= cap) {
    throw Refused(v1::Refusal::REASON_WORLD_FULL,
                  fmt::format("the world takes {} MiB, and max-world-mib is {}", built >> 20, cap >> 20));
  }
  if (built + waiting_.price.built_bytes >= cap)
    throw Refused(v1::Refusal::REASON_BUSY, "the world is nearly full; try again");
}

Admission::Ticket Service::appraise(const Request& request, const Batch& batch) {
  const sim::World& world = source_.world();
  permissions_.require_role(request);
  require_servable(request.message, batch);
  queries_.require_time(request);
  if (!proto::is_edit(request.message)) return {.price = price_of_query(request.message, world, setup_.limits)};
  sim::Edit edit = read_edit(request.message, world);
  permissions_.require_size(request, edit);
  Price price = price_of(edit, world);
  if (controls_.paused() && waiting_.full())
    throw Refused(v1::Refusal::REASON_PAUSED, "the world is paused, and no more edits can wait");
  return {std::move(edit), std::move(price)};
}

void Service::admit_edit(Request& request, sim::Edit edit, const Price& price) {
  permissions_.require_allowed(request, edit, *source_.simulation(), waiting_.edits);
  require_room(price);
  ooze_owners_.admit(request, *source_.simulation(), waiting_.requests);
  waiting_.price.work += price.work + price_of_reading(request);
  waiting_.price.built_bytes += price.built_bytes;
  sim::append(waiting_.price.columns, price.columns);
  waiting_.edits.push_back(std::move(edit));
  waiting_.requests.push_back(std::move(request));
}

void Service::admit(Request& request, Admission::Ticket ticket, Batch& batch) {
  const v1::ClientMessage& message = request.message;
  const sim::World& world = source_.world();
  // Again, since it may have waited.
  require_servable(message, batch);
  if (ticket.edit) return admit_edit(request, std::move(*ticket.edit), ticket.price);
  if (message.has_hello()) welcome(request);
  if (message.has_admin()) controls_.obey(request);
  if (message.has_subscribe()) streamer_.subscribe(*request.from, read_subscription(message, world, setup_.limits));
  if (message.has_resend())
    streamer_.resend(*request.from, message.resend().channel(), read_resend(message.resend(), world));
  if (is_costly(message)) ++batch.costly_queries;
  record(request, false);
  if (!message.has_hello() && !message.has_admin()) batch.admitted.push_back(std::move(request));
}

void Service::take_request(Request request, Inbox& inbox, Batch& batch) {
  if (request.from->standing.kicked) return admission_.forget(*request.from);
  if (is_costly(request.message) && batch.costly_queries >= limits::costly_queries_per_tick)
    return inbox.put_back(std::move(request), false);
  try {
    auto [ticket, was_served] =
        admission_.consider(request, [&](const Request& fresh) { return appraise(fresh, batch); });
    if (ticket) return admit(request, std::move(*ticket), batch);
    inbox.put_back(std::move(request), was_served);
  } catch (const Refused& refused) {
    request.from->reply(reply_to(request, refused.message()));
    record(request, true);
  }
}

void Service::take_requests(Inbox& inbox, Batch& batch) {
  admission_.begin_tick(inbox.begin_round(), setup_.meter.load());
  // What the edits of a pause will need must not be evicted meanwhile.
  for (const sim::ColumnPos column : waiting_.price.columns) admission_.loader().load(column);
  for (int count = 0; count < limits::requests_per_tick; ++count) {
    std::optional<Request> request = inbox.pop();
    if (!request) break;
    take_request(std::move(*request), inbox, batch);
  }
  for (const std::uint64_t peer : streamer_.drop_closed()) {
    if (recording::Recorder* recorder = setup_.storage.recorder()) recorder->hear_leave(peer);
  }
}

v1::ServerMessage Service::answer(const Request& request, const Batch& batch) try {
  if (request.message.has_spawn_ooze()) return ack_spawn(batch.spawned.at(request.turn));
  if (proto::is_edit(request.message) || request.message.has_subscribe() || request.message.has_resend()) return ack();
  if (is_costly(request.message) && batch.costly_ms * work_per_ms > Shares::per_tick)
    throw Refused(v1::Refusal::REASON_BUSY, "this tick has no time for another such query; try again");
  if (!request.message.has_ask_status()) return queries_.answer(request, waiting_.edits);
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
  if (setup_.storage.recorder() != nullptr) status->set_recording(formats::shown(setup_.storage.recording->path()));
  status->set_disk_fault(batch.disk_fault.value_or(""));
  return reply;
} catch (const Refused& refused) {
  return refused.message();
}

std::optional<sim::Edit> Service::refocus() {
  if (source_.simulation() == nullptr || source_.tick() % ticks_between_refocusing != 0) return std::nullopt;
  sim::Focus::Regions wanted = focus_.plan();
  if (wanted == source_.world().focus().regions()) return std::nullopt;
  return sim::SetFocus{std::move(wanted)};
}

sim::TickResult Service::step(Batch& batch) {
  Edits due = std::exchange(waiting_, {});
  store::Saver* saver = setup_.storage.saver;
  std::vector<const v1::ClientMessage*> messages;
  for (const Request& request : due.requests) {
    messages.push_back(&request.message);
    record(request, false);
    ++request.from->standing.edits;
  }
  v1::ClientMessage own_edit;
  if (std::optional<sim::Edit> focus = refocus()) {
    messages.push_back(&(own_edit = proto::make_request(*focus)));
    if (recording::Recorder* recorder = setup_.storage.recorder()) recorder->hear(0, own_edit, false);
    due.edits.push_back(std::move(*focus));
  }
  if (saver != nullptr) saver->journal(messages);
  setup_.meter.lap("requests");
  sim::TickResult result = source_.step(due.edits);
  if (source_.simulation() == nullptr) setup_.meter.lap("playback");
  if (recording::Recorder* recorder = setup_.storage.recorder()) recorder->end_tick();
  setup_.meter.lap("recording");
  for (auto id = result.spawned.begin(); const Request& request : due.requests) {
    if (!request.message.has_spawn_ooze()) continue;
    batch.spawned[request.turn] = *id;
    if (*id != 0) ooze_owners_.give(*id, request.from);
    ++id;
  }
  std::ranges::move(due.requests, std::back_inserter(batch.admitted));
  std::ranges::sort(batch.admitted, {}, &Request::turn);
  changed_chunks_ = result.changed.size();
  setup_.metrics.edits.Increment(static_cast<double>(due.requests.size()));
  setup_.metrics.changed_cells.Increment(static_cast<double>(result.changed_cells));
  return result;
}

void Service::answer_all(Batch& batch, Outbox& outbox) {
  for (const Request& request : batch.admitted) {
    const Stopwatch watch;
    outbox.reply(request.from, reply_to(request, answer(request, batch)));
    if (is_costly(request.message)) batch.costly_ms += watch.milliseconds();
    // What these cost depends on what is there.
    if (request.message.has_ask_flow() || request.message.has_inspect() || request.message.has_list_fields())
      admission_.surcharge(*request.from, static_cast<Work>(watch.milliseconds() * work_per_ms));
  }
  controls_.answer([&](const Request& order, v1::ServerMessage reply) {
    outbox.reply(order.from, reply_to(order, std::move(reply)));
  });
}

bool Service::tick(Inbox& inbox) {
  store::Saver* saver = setup_.storage.saver;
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

  answer_all(batch, outbox);
  setup_.meter.lap("queries");
  if (!batch.secret) streamer_.publish(std::move(result), setup_.meter.load(), outbox);
  if (saver == nullptr || batch.disk_fault) {
    outbox.send();
  } else {
    saver->when_saved([outbox = std::move(outbox)]() mutable { outbox.send(); });
  }
  setup_.meter.lap("streaming");
  return ticks;
}

}  // namespace cairn::server
