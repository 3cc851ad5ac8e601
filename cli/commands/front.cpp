#include "cli/commands/front.hpp"

#include <spdlog/spdlog.h>

#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "server/observe/logging.hpp"

namespace cairn::commands {
namespace {

/// With the file that they are in, wherever that was found.
server::TokenOptions find_tokens(const ServeOptions& options) {
  server::Tokens tokens(options.tokens, options.data);
  if (options.tokens.no_auth) {
    if (!tokens.empty()) throw formats::InputError("--no-auth cannot be used with tokens or --jwt-key");
    spdlog::warn("with --no-auth, anyone who reaches a port is a player, and anyone on loopback an operator");
    return {};
  }
  if (!tokens.has_own() && options.tokens.make) {
    if (options.data.empty()) throw formats::InputError("--make-tokens needs --data, to keep them in");
    tokens.make(options.data);
    spdlog::info("made a token for each role");
  }
  if (!tokens.file().empty())
    spdlog::info("clients need a token; read them with: cat {}", formats::shown(absolute(tokens.file())));
  for (const client::Address& address : {options.listen, options.http}) {
    if (!tokens.empty() || address.is_loopback()) continue;
    const char* example = options.link.urls.empty() ? "--data DIR --make-tokens" : "--tokens-file FILE";
    throw formats::InputError(
        fmt::format("{} is beyond loopback, which needs tokens (such as {}) or --no-auth", address.text(), example));
  }
  server::TokenOptions found = options.tokens;
  found.file = tokens.file();
  return found;
}

server::Port open_port(const client::Address& address, const ServeOptions& options, server::Lobby& lobby,
                       std::optional<server::Site> site = std::nullopt) try {
  return {address, options.tls.key_file.empty() ? std::nullopt : std::optional(options.tls), lobby, std::move(site)};
} catch (const std::invalid_argument& error) {
  throw formats::InputError(error.what());
}

}  // namespace

sigset_t start_process(const ServeOptions& options) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, ended_signal}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  server::start_logging(options.log_format, options.log_level);
  for (const std::string& name : options.unknown_variables) spdlog::warn("{} is no setting, and is ignored", name);
  if (options.tls.certificate_file.empty() != options.tls.key_file.empty())
    throw formats::InputError("--tls-cert and --tls-key need each other");
  if (!options.link.urls.empty() && options.link.world.empty())
    throw formats::InputError("--nats needs --world, the name under which a world and its gateways meet");
  return signals;
}

Front::Front(const ServeOptions& options, server::Metrics& metrics, const server::Readiness& readiness)
    : lobby(options.limits, find_tokens(options), metrics),
      game(open_port(options.listen, options, lobby)),
      http(open_port(options.http, options, lobby,
                     server::make_site({options.origins, options.viewer_dir, lobby.is_open()}, readiness, metrics))),
      announcement({options.unflagged_http, options.unflagged_tls}, {http.address(), !options.tls.key_file.empty()}) {
  spdlog::info("game clients on {}, HTTP on {}", game.address().text(), http.address().text());
  spdlog::info("see the world at {}://{}/", options.tls.key_file.empty() ? "http" : "https",
               from_this_host(http.address()).text());
}

}  // namespace cairn::commands
