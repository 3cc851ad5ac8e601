// A gateway knocks on a subject that holds a random challenge, with a message that is sealed for that subject under a
// secret. The answer is sealed in the same way, and carries fresh keys. So each end proves that it has the secret, the
// secret never travels, and nothing that is recorded and played again opens a link that works.
#include "server/relay/relay.hpp"

#include <charconv>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"

namespace cairn::server {
namespace {

/// Takes it, and the dot after it, from the front. 0 if there is none.
std::uint64_t take_id(std::string_view& text) {
  std::uint64_t id = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), id, 16).ptr;
  text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
  return id;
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
      bulletins_(bus, bulletin_key_),
      rivals_(bus, subjects.presence()) {
  if (link_secrets_.are_only_local())
    spdlog::info("with no --gateway-key, only this user's gateways on this machine can join");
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

std::shared_ptr<GatewayLink> Relay::sort_out(std::string_view subject, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (status_.is_closing()) return nullptr;
  if (subject.starts_with(subjects.uplinks())) {
    subject.remove_prefix(subjects.uplinks().size());
    return hear_packet(take_id(subject), bytes);
  }
  if (subject.starts_with(subjects.knocks())) hear_knock(subject, bytes);
  if (subject == subjects.presence()) rivals_.hear(bytes, secrets_, now_());
  return nullptr;
}

void Relay::hear(std::string_view subject, std::string_view bytes) {
  if (const std::shared_ptr<GatewayLink> link = sort_out(subject, bytes)) link->take_notes(now_());
}

void Relay::hear_knock(std::string_view subject, std::string_view sealed) {
  if (rivals_.has_elder(now_())) return;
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
    doubted_.erase(knock.link());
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

std::shared_ptr<GatewayLink> Relay::hear_packet(std::uint64_t link_id, std::string_view sealed) {
  const auto found = links_.find(link_id);
  if (found == links_.end()) return nullptr;
  std::shared_ptr<GatewayLink> link = found->second;
  const GatewayLink::State before = link->state(now_());
  // If this process was frozen, the gateway has told its players goodbye. What they asked for must not happen now.
  if (before.silence > patience_) return nullptr;
  link->hear(sealed, now_());
  flush_link(*link);
  if (before.is_proven || !link->state(now_()).is_proven) return link;
  end_links_if([&](const GatewayLink& other) { return other.gateway_id == link->gateway_id && other.id != link->id; });
  spdlog::info("the gateway {} has joined", formats::in_quotes(link->gateway->name));
  return new_links_.emplace_back(link);
}

std::vector<std::string> Relay::read_secrets() try {
  if (now_() - secrets_read_at_ < std::chrono::seconds(1)) return {};
  secrets_read_at_ = now_();
  return link_secrets_.of_world();
} catch (const formats::InputError& error) {
  const std::scoped_lock lock(mutex_);
  complain(error.what());
  return {};
}

void Relay::take_secrets(std::vector<std::string> secrets) {
  const auto stays = [&](const std::string& secret) { return std::ranges::count(secrets, secret) > 0; };
  if (!std::ranges::all_of(secrets_, stays)) {
    spdlog::info("a secret has been withdrawn, so each gateway must prove itself again");
    for (const auto& [id, link] : links_) doubted_.insert(id);
    doubted_since_ = now_();
  }
  secrets_ = std::move(secrets);
}

void Relay::end_doubts() {
  end_links_if([&](const GatewayLink& link) { return doubted_.contains(link.id); });
  doubted_.clear();
  doubted_since_.reset();
  wire::ToGateway note;
  note.set_bulletin_key(bulletin_key_ = random_key());
  bulletins_.change_key(bulletin_key_);
  for (const auto& [id, link] : links_) link->post(std::make_shared<const std::string>(proto::frame(note)));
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
  std::vector<std::string> secrets = read_secrets();
  const std::scoped_lock lock(mutex_);
  if (status_.is_closing()) return;
  status_.set_is_ready(is_ready);
  if (!secrets.empty()) take_secrets(std::move(secrets));
  if (doubted_since_ && (doubted_.empty() || now_() - *doubted_since_ > patience_)) end_doubts();
  rivals_.announce(secrets_.front(), now_());
  if (rivals_.has_elder(now_()))
    complain("another world of this name is on the broker, so this one takes no gateways; give each its own --world");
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

void Relay::flush_link(GatewayLink& link) {
  status_.set_wants_knock(doubted_.contains(link.id));
  link.flush(status_, now_());
}

void Relay::flush_links() {
  for (const auto& [id, link] : links_) flush_link(*link);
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
