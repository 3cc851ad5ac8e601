#include "server/requests/controls.hpp"

#include <spdlog/spdlog.h>

#include "formats/text/text.hpp"
#include "proto/geometry.hpp"
#include "server/recording/recording_control.hpp"
#include "server/refused.hpp"
#include "server/store/saver.hpp"

namespace cairn::server {
namespace {

using v1::Admin;

void require_possible(bool possible, const char* otherwise) {
  if (!possible) throw Refused(v1::Refusal::REASON_FAILED, otherwise);
}

void log(const Request& order) {
  const Admin& admin = order.message.admin();
  const std::string whom = admin.player() != 0       ? fmt::format(" player {}", admin.player())
                           : admin.subject().empty() ? ""
                                                     : " " + formats::in_quotes(admin.subject());
  spdlog::info("{} ordered: {}{}", order.from->address, formats::short_name(Admin::Action_Name(admin.action())), whom);
}

void write_client(const Peer& peer, const Subscription& subscription, v1::Clients::Entry* to) {
  to->set_id(peer.id());
  to->set_address(peer.address);
  if (peer.gateway) to->set_gateway(peer.gateway->name);
  to->set_role(peer.role);
  to->set_joined_tick(peer.standing.joined_tick);
  to->set_avatar(peer.standing.avatar);
  to->set_edits(peer.standing.edits);
  to->set_unsent_bytes(peer.backlog_bytes());
  if (!subscription.region.empty()) proto::write(subscription.region, to->mutable_region());
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (subscription.wants[channel]) to->add_channels(static_cast<v1::Channel>(channel));
  }
}

}  // namespace

recording::Recorder* Storage::recorder() const {
  return recording != nullptr && recording->is_recording() ? recording->recorder() : nullptr;
}

void Controls::obey(const Request& order) {
  if (unanswered_.size() >= limits::waiting_requests)
    throw Refused(v1::Refusal::REASON_BUSY, "too many orders are waiting");
  const Admin& admin = order.message.admin();
  switch (admin.action()) {
    case Admin::ACTION_LIST_CLIENTS:
    case Admin::ACTION_LIST_PLAYERS:
      return unanswered_.push_back(order);
    case Admin::ACTION_WHO:
      return world_orders_.add(order);
    case Admin::ACTION_UNDO:
    case Admin::ACTION_RESET:
    case Admin::ACTION_AMEND:
      require_writable();
      world_orders_.add(order);
      return log(order);
    case Admin::ACTION_BAN:
    case Admin::ACTION_UNBAN:
      require_writable();
      admin.action() == Admin::ACTION_BAN ? roster_.ban(admin) : roster_.unban(admin);
      break;
    case Admin::ACTION_RELOAD_SCRIPT:
      require_possible(reload_script != nullptr, "the server runs no script");
      require_writable();
      reload_script();
      break;
    case Admin::ACTION_KICK:
      kick(admin.client());
      break;
    case Admin::ACTION_PAUSE:
    case Admin::ACTION_RESUME:
      paused_ = admin.action() == Admin::ACTION_PAUSE;
      steps_left_ = 0;
      break;
    case Admin::ACTION_STEP:
      if (admin.ticks() < 1 || admin.ticks() > limits::ticks_per_step - steps_left_) {
        throw Refused(v1::Refusal::REASON_OUT_OF_RANGE,
                      fmt::format("step 1 to {} ticks at a time", limits::ticks_per_step));
      }
      paused_ = true;
      steps_left_ += admin.ticks();
      break;
    case Admin::ACTION_SAVE:
      require_possible(storage_.saver != nullptr, "the server keeps no world: it was started with --no-save or --play");
      storage_.saver->hurry();
      break;
    case Admin::ACTION_START_RECORDING:
    case Admin::ACTION_STOP_RECORDING:
      // A checkpoint that cannot be written would keep it waiting.
      if (admin.action() == Admin::ACTION_START_RECORDING && source_.world().has_snapshot()) require_writable();
      recording_orders_.add(order);
      return log(order);
    default:
      throw Refused(v1::Refusal::REASON_UNSUPPORTED, "the order is empty, or newer than this server");
  }
  log(order);
  unanswered_.push_back(order);
}

void Controls::paste(const Request& order) {
  require_writable();
  world_orders_.add(order);
  if (order.message.paste().preview()) return;
  roster_.remember(*order.from);
  spdlog::info("{} ordered: paste {}", order.from->address, formats::in_quotes(order.message.paste().name()));
}

void Controls::require_writable() const {
  if (const std::optional<std::string> fault = storage_.saver != nullptr ? storage_.saver->fault() : std::nullopt)
    throw Refused(v1::Refusal::REASON_CANNOT_SAVE, *fault);
}

void Controls::kick(std::uint64_t client) {
  bool found = false;
  streamer_.for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription&) {
    if (peer->id() != client) return;
    found = true;
    spdlog::info("client {} at {} is kicked", client, peer->address);
    peer->kick(v1::Goodbye::REASON_KICKED, "an operator closed the connection");
  });
  require_possible(found, "no client has that id");
}

bool Controls::take_tick() {
  if (steps_left_ == 0) return !paused_;
  --steps_left_;
  return true;
}

v1::Clients Controls::list_clients(const Request& order) const {
  std::map<std::uint64_t, std::pair<const Peer*, const Subscription*>> by_id;
  streamer_.for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription& seen) {
    if (peer->id() > order.message.admin().client()) by_id[peer->id()] = {peer.get(), &seen};
  });
  v1::Clients list;
  std::size_t bytes = 0;
  for (const auto& [id, client] : by_id) {
    if (bytes > limits::client_list_bytes) break;
    v1::Clients::Entry* entry = list.add_clients();
    write_client(*client.first, *client.second, entry);
    *entry->mutable_player() = roster_.describe(client.first->standing.player, *order.from);
    bytes += entry->ByteSizeLong();
  }
  list.set_more(std::cmp_less(list.clients_size(), by_id.size()));
  return list;
}

std::optional<v1::ServerMessage> Controls::outcome(const Request& order) const {
  const Admin::Action action = order.message.admin().action();
  v1::ServerMessage reply;
  if (action == Admin::ACTION_LIST_CLIENTS) {
    *reply.mutable_clients() = list_clients(order);
    return reply;
  }
  if (action == Admin::ACTION_LIST_PLAYERS) {
    *reply.mutable_players() = roster_.list();
    return reply;
  }
  if (action == Admin::ACTION_STEP && steps_left_ > 0) return std::nullopt;
  if (action == Admin::ACTION_SAVE && !storage_.saver->has_hurried()) {
    const std::optional<std::string> fault = storage_.saver->fault();
    return fault ? std::optional(Refused(v1::Refusal::REASON_CANNOT_SAVE, *fault).message()) : std::nullopt;
  }
  reply.mutable_ack()->set_tick(source_.tick());
  return reply;
}

void Controls::answer(const Reply& reply) {
  recording_orders_.answer(reply);
  for (Request& order : std::exchange(unanswered_, {})) {
    if (auto message = outcome(order)) {
      reply(order, std::move(*message));
    } else {
      unanswered_.push_back(std::move(order));
    }
  }
}

}  // namespace cairn::server
