#include "server/net/lobby.hpp"

#include <spdlog/spdlog.h>

#include "server/refused.hpp"

namespace cairn::server {
namespace {

std::vector<std::string> files_of(const TokenOptions& tokens) {
  std::vector<std::string> files = tokens.jwt_keys;
  files.push_back(tokens.file);
  return files;
}

}  // namespace

Lobby::Lobby(const Limits& limits, const TokenOptions& tokens, Metrics& metrics)
    : limits(limits),
      metrics(metrics),
      tokens_("the tokens and keys", files_of(tokens), [tokens] { return Tokens(tokens, {}); }),
      is_open_(tokens_.get()->empty()) {}

v1::Goodbye make_goodbye(v1::Goodbye::Reason reason, std::string detail) {
  v1::Goodbye goodbye;
  goodbye.set_reason(reason);
  goodbye.set_detail(std::move(detail));
  return goodbye;
}

Lobby::Seat Lobby::enter(const proto::Address& from) {
  const std::scoped_lock lock(mutex_);
  const int most =
      limits.clients_per_address.value_or(from.is_loopback() ? limits.clients : limits::clients_per_address);
  const int from_there = clients_by_host_.contains(from.host) ? clients_by_host_[from.host] : 0;
  const int spare = is_open_ ? 0 : limits::spare_seats;
  Seat seat{clients_ < limits.clients + spare && from_there < most + spare};
  if (clients_ >= limits.clients) {
    seat.no_room = make_goodbye(v1::Goodbye::REASON_FULL, "the server is full");
  } else if (from_there >= most) {
    seat.no_room =
        make_goodbye(v1::Goodbye::REASON_TOO_MANY_FROM_ADDRESS, fmt::format("one address may connect {} times", most));
  }
  if (seat.taken) {
    ++clients_by_host_[from.host];
    ++clients_;
  }
  return seat;
}

void Lobby::leave(const proto::Address& from) {
  const std::scoped_lock lock(mutex_);
  --clients_;
  if (--clients_by_host_[from.host] == 0) clients_by_host_.erase(from.host);
}

Claims Lobby::identify(const v1::Hello& hello, const proto::Address& from) {
  Claims claims =
      is_open_ ? Claims{from.is_loopback() ? v1::ROLE_OPERATOR : v1::ROLE_PLAYER} : tokens_.get()->admit(hello.token());
  if (claims.subject.empty()) claims.name = cut_to_name(hello.name());
  return claims;
}

Frame Lobby::pass_on(Request request) {
  const std::uint64_t number = request.message.number();
  return inbox.push(std::move(request)) ? nullptr : refuse_as_busy(number);
}

Frame Lobby::refuse_as_busy(std::uint64_t number) {
  v1::ServerMessage busy = Refused(v1::Refusal::REASON_BUSY, "too many requests are unanswered").message();
  busy.set_number(number);
  metrics.count(v1::Refusal::REASON_BUSY);
  return make_frame(busy);
}

void Lobby::note(const v1::Goodbye& goodbye, const proto::Address& to) {
  constexpr double lines_per_second = 10;
  metrics.count(goodbye.reason());
  if (goodbye.reason() == v1::Goodbye::REASON_SHUTDOWN) return;
  const std::scoped_lock lock(mutex_);
  if (log_lines_.take_one(lines_per_second, Clock::now())) spdlog::warn("closing {}: {}", to.text(), goodbye.detail());
}

}  // namespace cairn::server
