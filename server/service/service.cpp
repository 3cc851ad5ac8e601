// One pass takes requests from the inbox as far as Admission allows, runs the tick with the edits among them, and then
// answers all in the order in which they were taken. server/requests/dispatch.cpp gives each kind its
// Handler, and stepping.cpp has the tick itself.
#include "server/service/service.hpp"

#include <spdlog/fmt/fmt.h>

#include "formats/replies.hpp"
#include "proto/edits.hpp"
#include "server/recording/recording_control.hpp"
#include "server/requests/checks.hpp"
#include "server/requests/sessions.hpp"
#include "server/script/game.hpp"
#include "server/store/saver.hpp"

namespace cairn::server {
namespace {

/// What may pile up in a pause, and is then done in one tick.
constexpr Work most_waiting_work = 8 * Shares::per_tick;

std::uint64_t amendments_of(const Source& source) {
  return source.simulation() != nullptr ? source.simulation()->amendments() : 0;
}

}  // namespace

bool Service::Edits::full() const {
  return price.work >= most_waiting_work || std::ssize(edits) + std::ssize(messages) >= limits::requests_per_tick;
}

Service::Service(Source& source, const Setup& setup, const formats::PlayerRecords& players,
                 std::optional<Script> script)
    : source_(source),
      setup_(setup),
      welcome_(formats::make_welcome(source.scene(), setup.ticks_per_second)),
      permissions_(source.scene(), setup.limits),
      roster_(players),
      pilots_(source.objects(), roster_),
      world_orders_(source, roster_),
      ooze_owners_(players, roster_),
      query_time_(setup.limits),
      background_(setup.background_threads),
      admission_(source, background_, setup.limits, setup.ticks_per_second),
      streamer_(source, setup.limits, setup.metrics, background_, setup.relay),
      focus_(source, streamer_, admission_.loader(), setup.simulation_distance),
      controls_(source, streamer_, roster_, world_orders_, setup.storage) {
  if (!script) return;
  welcome_.set_scripted(true);
  const auto welcome = [this](const Peer& peer) { return welcome_for(peer, context({}), sessions()); };
  game_ = std::make_unique<script::Game>(
      script::Surroundings{source_, setup_.limits, streamer_, controls_, admission_, roster_, setup_.metrics,
                           setup_.meter, welcome, script->is_offline},
      std::move(script->sources), std::move(script->stored));
  controls_.reload_script = [this] { game_->reload(); };
}

Service::~Service() = default;

Frame Service::reply_to(const Request& request, v1::ServerMessage reply) {
  if (reply.has_refusal()) setup_.metrics.count(reply.refusal().reason());
  reply.set_number(request.message.number());
  return make_frame(reply);
}

Context Service::context(const Batch& batch, const Peer* asking) const {
  const Limits& limits = asking != nullptr ? asking->limits_in(setup_.limits) : setup_.limits;
  return {source_,          limits,          streamer_,      controls_, setup_.meter, setup_.storage,
          batch.disk_fault, changed_chunks_, waiting_.edits, roster_,   batch.objects};
}

void Service::record(const Request& request, bool refused) const {
  if (recording::Recorder* recorder = setup_.storage.recorder())
    recorder->hear(request.from->id(), request.message, refused);
}

void Service::require_servable(const v1::ClientMessage& message, const Batch& batch) {
  const Handler::Needs needs = handler_of(message).needs;
  if (source_.simulation() == nullptr && needs == Handler::Needs::physics) {
    throw Refused(v1::Refusal::REASON_PLAYBACK, "this server only plays a bake");
  }
  if (message.has_game() && !game_) throw Refused(v1::Refusal::REASON_UNSUPPORTED, "this server runs no script");
  if (batch.disk_fault && (batch.secret ? needs != Handler::Needs::nothing : changes_world(message))) {
    throw Refused(v1::Refusal::REASON_CANNOT_SAVE, "the world is paused until it can be saved: " + *batch.disk_fault);
  }
}

bool Service::is_behind_message(const Request& request) const {
  return proto::is_edit(request.message) && waiting_.senders.contains(request.from.get());
}

Admission::Ticket Service::appraise(const Request& request, const Batch& batch) try {
  const Handler handler = handler_of(request.message);
  permissions_.require_role(request, handler.role);
  require_servable(request.message, batch);
  if (handler.cost == Handler::Cost::rationed) query_time_.require_some(request);
  Price price = handler.check != nullptr ? handler.check(request.message, context(batch, request.from.get())) : Price{};
  if (changes_world(request.message) && controls_.paused() && waiting_.full())
    throw Refused(v1::Refusal::REASON_PAUSED, "the world is paused, and no more edits can wait");
  if (is_behind_message(request))
    throw Refused(v1::Refusal::REASON_PAUSED, "the world is paused, and a message to its script is waiting");
  if (!proto::is_edit(request.message)) return {.price = std::move(price)};
  sim::Edit edit = proto::read_edit(request.message);
  permissions_.require_size(request, edit);
  price = price_of(edit, source_.world());
  price_expectations(request.message, source_.world(), price);
  return {std::move(edit), std::move(price)};
} catch (const proto::Malformed& fault) {
  throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, fault.what());
}

void Service::admit_edit(Request& request, sim::Edit edit, const Price& price) {
  permissions_.require_allowed(request, edit, *source_.simulation(), waiting_.edits);
  require_room(price, waiting_.price.built_bytes, source_.world(), setup_.limits);
  ooze_owners_.admit(request.from, edit, *source_.simulation());
  roster_.remember(*request.from);
  if (request.from->role == v1::ROLE_OPERATOR && size_of(edit) > limits::cells_per_traced_edit)
    request.message.clear_player();
  waiting_.price.work += price.work + price_of_reading(request);
  waiting_.price.built_bytes += price.built_bytes;
  sim::append(waiting_.price.columns, price.columns);
  waiting_.edits.push_back(std::move(edit));
  waiting_.requests.push_back(std::move(request));
}

void Service::admit(Request& request, Admission::Ticket ticket, Batch& batch) {
  // Again, since it may have waited.
  require_servable(request.message, batch);
  if (ticket.edit) return admit_edit(request, std::move(*ticket.edit), ticket.price);
  if (request.message.has_game()) {
    waiting_.price.work += ticket.price.work + price_of_reading(request);
    waiting_.senders.insert(request.from.get());
    return waiting_.messages.push_back(std::move(request));
  }
  const Handler handler = handler_of(request.message);
  if (handler.take != nullptr) {
    if (auto reply = handler.take(request, context(batch), sessions()))
      request.from->reply(reply_to(request, std::move(*reply)));
  }
  if (game_ && request.message.has_hello() && !request.from->standing.kicked) game_->enter(request.from);
  if (handler.cost == Handler::Cost::rationed) ++batch.rationed_queries;
  record(request, false);
  if (!ticket.price.needs_analysis) ticket.price.columns.clear();
  if (handler.answer != nullptr || handler.begin_answer != nullptr)
    batch.admitted.push_back({std::move(request), std::move(ticket.price.columns)});
}

void Service::take_request(Request request, Inbox& inbox, Batch& batch) {
  if (request.from->standing.kicked) return admission_.forget(*request.from);
  const Handler::Cost cost = handler_of(request.message).cost;
  const bool is_to_be_remade =
      world_orders_.wants_to_remake() || (game_ && game_->wants_reset() && !controls_.paused());
  if (cost == Handler::Cost::rationed &&
      (batch.rationed_queries >= limits::costly_queries_per_tick || (is_to_be_remade && !batch.disk_fault)))
    return inbox.put_back(std::move(request), false);
  if (is_behind_message(request) && !controls_.paused() && !batch.disk_fault)
    return inbox.put_back(std::move(request), false);
  Pilots::stamp(request);
  try {
    if (cost == Handler::Cost::free) return admit(request, appraise(request, batch), batch);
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
  if (game_) game_->send_bots_requests(inbox);
  admission_.begin_tick(inbox.begin_round(), setup_.meter.load());
  // What the edits of a pause will need must not be evicted meanwhile.
  for (const sim::ColumnPos column : waiting_.price.columns) admission_.loader().load(column);
  for (int count = 0; count < limits::requests_per_tick; ++count) {
    std::optional<Request> request = inbox.pop();
    if (!request) break;
    take_request(std::move(*request), inbox, batch);
  }
  for (const std::shared_ptr<Peer>& peer : streamer_.drop_closed()) {
    if (recording::Recorder* recorder = setup_.storage.recorder()) recorder->hear_leave(peer->id());
    roster_.leave(*peer);
  }
  take_inputs(inbox);
}

void Service::take_inputs(Inbox& inbox) {
  for (const Request& input : inbox.take_inputs()) {
    // It has overtaken its client's Hello, or that client has been sent away.
    if (input.from->standing.player == 0 || input.from->standing.kicked) continue;
    try {
      pilots_.hear(input, source_.tick() + 1);
    } catch (const Refused& refused) {
      input.from->reply(reply_to(input, refused.message()));
    }
  }
}

std::optional<v1::ServerMessage> Service::answer(const Admitted& admitted, Batch& batch) try {
  const Request& request = admitted.request;
  if (admitted.verdict) return admitted.verdict;
  const Handler handler = handler_of(request.message);
  if (const std::optional<sim::CellPos>& cell = admitted.receipt.unexpected)
    throw Refused(v1::Refusal::REASON_UNEXPECTED, formats::unexpected(*cell));
  if (handler.cost == Handler::Cost::rationed) {
    if (batch.rationed_ms * work_per_ms > Shares::per_tick)
      throw Refused(v1::Refusal::REASON_BUSY, "this tick has no time for another such query; try again");
    query_time_.require_some(request);
  }
  const Stopwatch watch;
  if (source_.simulation() != nullptr && !admitted.to_examine.empty())
    source_.simulation()->examine(admitted.to_examine);
  Context asked = context(batch);
  asked.spawned = admitted.spawned;
  if (request.message.report_removed()) asked.removed = admitted.receipt.removed;
  std::optional<v1::ServerMessage> reply;
  try {
    std::unique_ptr<SlowAnswer> slow = handler.begin_answer != nullptr ? handler.begin_answer(request, asked) : nullptr;
    reply = slow ? slow->work() : handler.answer(request, asked);
    if (!reply) slow_answers_.add(request, std::move(slow), sim::working_memory(source_.memory_cap()));
  } catch (const Refused& refused) {
    reply = refused.message();  // The time that it took until then is charged too.
  }
  const double ms = watch.milliseconds();
  if (handler.cost == Handler::Cost::timed) admission_.surcharge(*request.from, static_cast<Work>(ms * work_per_ms));
  if (handler.cost == Handler::Cost::rationed) {
    query_time_.spend(request, ms);
    batch.rationed_ms += ms;
  }
  return reply;
} catch (const Refused& refused) {
  return refused.message();
}

void Service::announce_amendment(const Batch& batch, Outbox& outbox) {
  welcome_ = formats::make_welcome(source_.scene(), setup_.ticks_per_second);
  welcome_.set_scripted(game_ != nullptr);
  permissions_ = Permissions(source_.scene(), setup_.limits);
  streamer_.for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription&) {
    v1::ServerMessage message;
    *message.mutable_amended() = welcome_for(*peer, context(batch), sessions());
    outbox.reply(peer, make_frame(message));
  });
}

void Service::answer_all(Batch& batch, Outbox& outbox) {
  const auto send = [&](const Request& request, v1::ServerMessage reply) {
    outbox.reply(request.from, reply_to(request, std::move(reply)));
  };
  for (const Admitted& admitted : batch.admitted) {
    if (std::optional<v1::ServerMessage> reply = answer(admitted, batch)) send(admitted.request, std::move(*reply));
  }
  if (!batch.secret) slow_answers_.deliver(send);
  controls_.answer(send);
  world_orders_.answer(send);
}

void Service::save_players() {
  formats::PlayerRecords changes = roster_.take_changes();
  if (store::Saver* saver = setup_.storage.saver) saver->update(std::move(changes));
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
  const bool is_unread = slow_answers_.empty() && !source_.world().has_snapshot();
  WorldOrders::Edits ordered;
  if (!batch.disk_fault) ordered = world_orders_.work(is_unread, {admission_.loader(), setup_.limits});
  const std::uint64_t amendments = amendments_of(source_);
  const bool ticks = !batch.disk_fault && (controls_.take_tick() || !ordered.empty());
  // A player is on disk before anything that is done in its name.
  save_players();
  if (ticks) result = step(std::move(ordered), is_unread, inbox, batch);
  if (!ticks) source_.tend_memory();
  if (!ticks && game_) journal_with_script({}, false);
  save_players();
  if (game_ && !batch.disk_fault) game_->post(outbox);
  if (amendments_of(source_) != amendments) announce_amendment(batch, outbox);
  // So that a recovery does not have to build the world again.
  if (result && result->is_remade && saver != nullptr) saver->hurry();

  answer_all(batch, outbox);
  setup_.meter.lap("queries");
  if (!batch.secret) streamer_.publish(std::move(result), setup_.meter.load(), outbox);
  if (saver == nullptr || batch.disk_fault) {
    outbox.send();
  } else {
    if (!saver->is_saved()) outbox.send_urgent();
    saver->when_saved([outbox = std::move(outbox)]() mutable { outbox.send(); });
  }
  setup_.meter.lap("streaming");
  return ticks;
}

}  // namespace cairn::server
