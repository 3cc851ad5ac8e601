#pragma once

#include "server/access/reloading.hpp"
#include "server/nats/link_options.hpp"
#include "server/net/lobby.hpp"

namespace cairn::server {

/// The secrets by which a world and its gateways know each other. One that both have is enough. For one thread at a
/// time.
///
/// They are the gateway keys, if there are any. Otherwise they are what already gives an operator's powers: an
/// operator's token, or the secret that signs JWTs. A world that has neither makes a key in a file that only its own
/// user, on its own machine, can read.
class LinkSecrets {
 public:
  static constexpr std::size_t shortest = 32, most_keys = 8;

  /// Throws formats::InputError.
  LinkSecrets(const LinkOptions& options, Lobby& lobby);

  /// Throws formats::InputError if the file is needed, and cannot be trusted.
  std::vector<std::string> of_world();
  std::vector<std::string> of_gateway();
  [[nodiscard]] bool are_only_local() { return given().empty(); }

 private:
  std::vector<std::string> given();

  Reloading<std::vector<std::string>> keys_;
  Lobby& lobby_;
  std::string salt_;
  std::vector<std::string> operators_, stretched_;
};

}  // namespace cairn::server
