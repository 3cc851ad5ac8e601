// A gateway knocks on a subject that holds a random challenge, with a message that is sealed for that subject under a
// secret. The answer is sealed in the same way, and carries fresh keys. So each end proves that it has the secret, the
// secret never travels, and nothing that is recorded and played again opens a link that works.
#include "server/relay/relay.hpp"

#include <charconv>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"

namespace cairn::server {
namespace {

constexpr std::chrono::seconds between_announcements{1};

/// Takes it, and the dot after it, from the front. 0 if there is none.
std::uint64_t take_id(std::string_view& text) {
  std::uint64_t id = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), id, 16).ptr;
  text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
  return id;
}

std::int64_t unix_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// A gateway may lower what a player may do, and never raise it.
Limits limits_behind(const wire::Limits& gateway, Limits world) {
  world.message_kib = gateway.message_kib();
  world.idle_seconds = gateway.idle_seconds();
  world.buffer_kib = gateway.buffer_kib();
  world.chunks_per_region = std::min(world.chunks_per_region, gateway.chunks_per_region());
  world.edits_per_second = std::min(world.edits_per_second, gateway.edits_per_second());
  world.cells_per_edit = std::min(world.cells_per_edit, gateway.cells_per_edit());
  world.query_ms_per_second = std::min(world.query_ms_per_second, gateway.query_ms_per_second());
  world.work_ms_per_second = std::min(world.work_ms_per_second, std::max(1.0, gateway.work_ms_per_second()));
  return world;
}

}  // namespace

Relay::Relay(const LinkOptions& options, Bus& bus, Lobby& lobby, LinkMetrics& metrics, Now now)
    : subjects(options.world),
      bus_(bus),
      lobby_(lobby),
      metrics_(metrics),
      now_(std::move(now)),
      patience_(options.patience()),
      link_secrets_(options, lobby),
      secrets_(link_secrets_.of_world()),
      bulletins_(bus, bulletin_key_) {
  if (link_secrets_.are_only_local())
    spdlog::info("with no --gateway-key, only this user's gateways on this machine can join");
  presence_.set_started(unix_nanoseconds());
  for (const std::string& subject : {subjects.uplinks() + "*", subjects.presence(), subjects.knocks() + "*.*"})
    bus_.subscribe(subject);
}

Relay::~Relay() {
  // A link and its clients hold each other.
  for (const auto& [id, link] : links_) link->end();
}

void Relay::complain(const std::string& complaint) {
  if (now_() - complained_at_ < std::chrono::seconds(10)) return;
  complained_at_ = now_();
  spdlog::error("{}", complaint);
}

void Relay::hear(std::string_view subject, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (status_.is_closing()) return;
  if (subject.starts_with(subjects.uplinks())) {
    subject.remove_prefix(subjects.uplinks().size());
    hear_packet(take_id(subject), bytes);
  } else if (subject.starts_with(subjects.knocks())) {
    hear_knock(subject, bytes);
  } else if (subject == subjects.presence()) {
    hear_presence(bytes);
  }
}

void Relay::hear_knock(std::string_view subject, std::string_view sealed) {
  if (now_() - rival_heard_at_ < 3 * between_announcements) return;
  std::string_view ids = subject.substr(subjects.knocks().size());
  const std::uint64_t gateway_id = take_id(ids);
  const std::string reply_to = subjects.answer(gateway_id, take_id(ids));
  for (const std::string& secret : secrets_) {
    if (wire::Knock knock; Seal(secret, subject).open(subject, sealed, knock))
      return bus_.publish(reply_to, Seal(secret, reply_to).close(reply_to, answer(gateway_id, knock)));
  }
  // It cannot be sealed, so the gateway only takes it for a hint.
  bus_.publish(reply_to, {});
  metrics_.gateways_refused.Increment();
}

wire::Answer Relay::answer(std::uint64_t gateway_id, const wire::Knock& knock) {
  wire::Answer answer;
  const auto refuse = [&](const std::string& why) {
    metrics_.gateways_refused.Increment();
    complain("refused the gateway " + formats::in_quotes(knock.name()) + ": " + why);
    answer.set_refusal(why);
    return answer;
  };
  if (knock.version() != link_version) return refuse("it is of another release than the world");
  if (knock.is_open() && !lobby_.is_open()) return refuse("the world asks its clients for tokens, and it does not");
  if (const auto known = links_.find(knock.link()); known != links_.end() && known->second->gateway_id == gateway_id) {
    answer.set_link(knock.link());
    return answer;
  }
  if (links_.size() >= limits::gateways)
    end_links_if([&](const GatewayLink& link) { return !link.state(now_()).is_proven; });
  if (links_.size() >= limits::gateways)
    return refuse(fmt::format("a world has {} gateways at most", limits::gateways));
  const std::uint64_t id = random_id();
  answer.set_link(id);
  answer.set_link_key(random_key());
  answer.set_bulletin_key(bulletin_key_);
  const GatewayLink::Setup setup{id,
                                 gateway_id,
                                 {knock.name(), limits_behind(knock.limits(), lobby_.limits)},
                                 {subjects.downlink(id), subjects.uplink(id), answer.link_key()}};
  links_[id] = std::make_shared<GatewayLink>(setup, bus_, lobby_, metrics_, now_());
  return answer;
}

void Relay::hear_packet(std::uint64_t link_id, std::string_view sealed) {
  const auto found = links_.find(link_id);
  if (found == links_.end()) return;
  const std::shared_ptr<GatewayLink> link = found->second;
  const GatewayLink::State before = link->state(now_());
  // If this process was frozen, the gateway has told its players goodbye. What they asked for must not happen now.
  if (before.silence > patience_) return;
  link->hear(sealed, now_());
  link->flush(status_, now_());
  if (before.is_proven || !link->state(now_()).is_proven) return;
  end_links_if([&](const GatewayLink& other) { return other.gateway_id == link->gateway_id && other.id != link->id; });
  spdlog::info("the gateway {} has joined", formats::in_quotes(link->gateway->name));
  new_links_.push_back(link);
}

void Relay::announce_presence() {
  announced_at_ = now_();
  try {
    secrets_ = link_secrets_.of_world();
  } catch (const formats::InputError& error) {
    complain(error.what());
  }
  presence_.set_sent(unix_nanoseconds());
  bus_.publish(subjects.presence(), Seal(secrets_.front(), "presence").close(subjects.presence(), presence_));
}

void Relay::hear_presence(std::string_view sealed) {
  constexpr std::int64_t oldest_believed = 60'000'000'000;
  wire::Presence other;
  const auto opens = [&](const std::string& secret) {
    return Seal(secret, "presence").open(subjects.presence(), sealed, other);
  };
  if (std::ranges::none_of(secrets_, opens) || other.sent() < unix_nanoseconds() - oldest_believed) return;
  if (other.started() > presence_.started()) return announce_presence();
  if (other.started() == presence_.started()) return;
  rival_heard_at_ = now_();
  complain("another world of this name is on the broker, so this one takes no gateways; give each its own --world");
}

void Relay::end_links_if(const std::function<bool(const GatewayLink&)>& holds) {
  std::erase_if(links_, [&](const auto& entry) {
    GatewayLink& link = *entry.second;
    if (!holds(link)) return false;
    const GatewayLink::State state = link.state(now_());
    link.end();
    if (!state.is_proven || status_.is_closing()) return true;
    if (state.is_closing) {
      spdlog::info("the gateway {} has left", formats::in_quotes(link.gateway->name));
    } else {
      spdlog::warn("lost the gateway {}, and its clients", formats::in_quotes(link.gateway->name));
      metrics_.links_lost.Increment();
    }
    return true;
  });
  std::erase_if(new_links_, [&](const std::shared_ptr<GatewayLink>& link) { return !links_.contains(link->id); });
}

void Relay::tend(bool is_ready) {
  const std::scoped_lock lock(mutex_);
  if (status_.is_closing()) return;
  status_.set_is_ready(is_ready);
  if (now_() - announced_at_ >= between_announcements && bus_.is_connected()) announce_presence();
  end_links_if([&](const GatewayLink& link) {
    const GatewayLink::State state = link.state(now_());
    return state.is_closing || state.silence > patience_;
  });
  flush_links();
  double proven = 0, behind = 0, backlog = 0;
  for (const auto& [id, link] : links_) {
    const GatewayLink::State state = link->state(now_());
    proven += state.is_proven ? 1 : 0;
    behind += state.is_behind ? 1 : 0;
    backlog += static_cast<double>(state.backlog_bytes);
  }
  metrics_.gateways.Set(proven);
  metrics_.gateways_behind.Set(behind);
  metrics_.backlog_bytes.Set(backlog);
}

void Relay::flush_links() {
  for (const auto& [id, link] : links_) link->flush(status_, now_());
}

void Relay::flush() {
  const std::scoped_lock lock(mutex_);
  flush_links();
}

void Relay::publish(const std::string& subject, std::string_view bulletin) {
  const std::scoped_lock lock(mutex_);
  bulletins_.publish(subject, bulletin);
}

void Relay::close() {
  const std::scoped_lock lock(mutex_);
  flush_links();
  status_.set_is_closing(true);
  flush_links();
  end_links_if([](const GatewayLink&) { return true; });
}

std::vector<std::shared_ptr<GatewayLink>> Relay::take_new_links() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(new_links_, {});
}

}  // namespace cairn::server
