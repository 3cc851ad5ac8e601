#include <spdlog/fmt/fmt.h>

#include "client/client.hpp"
#include "client/requests.hpp"
#include "server/commands/commands.hpp"
#include "server/formats/input_error.hpp"

namespace cairn::commands {
namespace {

constexpr std::chrono::seconds time_to_answer{30};

/// Returns the tick in which the request took effect. Throws if it did not.
std::uint64_t carry_out(const client::Address& server, const v1::ClientMessage& request) {
  client::Loop loop;
  std::optional<v1::ServerMessage> reply;
  client::Client client(loop, server, [&](const v1::ServerMessage& message) {
    if (message.has_ack() || message.has_refusal()) reply = message;
  });
  client.send(request);
  loop.run_until([&] { return reply || client.closed(); }, time_to_answer);
  if (!reply) {
    throw std::runtime_error(
        fmt::format("no server answered at {}: {}", server.text(), client.closed().value_or("timed out")));
  }
  if (reply->has_refusal()) throw formats::InputError("the server refused: " + reply->refusal().detail());
  return reply->ack().tick();
}

}  // namespace

int set_wind(const AdminOptions& options) {
  const std::uint64_t tick = carry_out(options.server, client::request::set_wind(options.wind_x, options.wind_z));
  fmt::print("The wind is [{}, {}] from tick {}.\n", options.wind_x, options.wind_z, tick);
  return 0;
}

}  // namespace cairn::commands
