#include "server/gateway/knocker.hpp"

#include "formats/text/text.hpp"

namespace cairn::server {
namespace {

constexpr std::chrono::milliseconds between_knocks{250};
/// For which an answer is still taken, and a refusal remembered.
constexpr int recent_knocks = 16;

}  // namespace

Knocker::Knocker(const LinkOptions& options, const std::string& name, Bus& bus, Lobby& lobby)
    : bus_(bus), subjects_(options.world), secrets_(options, lobby), answers_(subjects_.answers(id_)) {
  knock_.set_version(link_version);
  knock_.set_name(name);
  knock_.set_is_open(lobby.is_open());
  wire::Limits* limits = knock_.mutable_limits();
  limits->set_message_kib(lobby.limits.message_kib);
  limits->set_idle_seconds(lobby.limits.idle_seconds);
  limits->set_buffer_kib(lobby.limits.buffer_kib);
  limits->set_chunks_per_region(lobby.limits.chunks_per_region);
  limits->set_edits_per_second(lobby.limits.edits_per_second);
  limits->set_cells_per_edit(lobby.limits.cells_per_edit);
  limits->set_query_ms_per_second(lobby.limits.query_ms_per_second);
  limits->set_work_ms_per_second(lobby.limits.work_ms_per_second);
  bus.subscribe(answers_ + "*");
}

void Knocker::knock(std::uint64_t link, Clock::time_point now) {
  if (now - knocked_at_ < between_knocks || !bus_.is_connected()) return;
  knocked_at_ = now;
  knock_.set_link(link);
  std::vector<std::string> secrets = secrets_.of_gateway();
  // It is refused, but so learns whether a world is there.
  if (secrets.empty()) secrets.push_back(random_key());
  for (const std::string& secret : secrets) {
    const std::uint64_t challenge = random_id();
    const std::string subject = subjects_.knock(id_, challenge);
    challenges_.push_back({subjects_.answer(id_, challenge), secret});
    bus_.publish(subject, Seal(secret, subject).close(subject, knock_));
  }
  while (challenges_.size() > recent_knocks * secrets.size()) challenges_.pop_front();
}

std::optional<wire::Answer> Knocker::hear(std::string_view subject, std::string_view sealed) {
  const auto challenge = std::ranges::find(challenges_, subject, &Challenge::reply_to);
  if (challenge == challenges_.end()) return std::nullopt;
  wire::Answer answer;
  const bool is_sealed = Seal(challenge->secret, subject).open(subject, sealed, answer);
  if (is_sealed && answer.refusal().empty()) {
    challenges_.clear();
    refused_at_ = {};
    return answer;
  }
  // One secret may be wrong, and another right but of no avail.
  if (is_sealed || !is_refusal_sealed_ || knocked_at_ - refused_at_ > recent_knocks * between_knocks / 2) {
    refusal_ = is_sealed ? formats::escaped(answer.refusal()) : "they share no secret, such as a --gateway-key";
    refused_at_ = knocked_at_;
    is_refusal_sealed_ = is_sealed;
  }
  return std::nullopt;
}

std::string Knocker::trouble(Clock::time_point now) const {
  if (!bus_.is_connected()) return "the gateway cannot reach its broker";
  if (now - refused_at_ <= recent_knocks * between_knocks) return "the world refuses the gateway: " + refusal_;
  return "the world does not answer the gateway";
}

}  // namespace cairn::server
