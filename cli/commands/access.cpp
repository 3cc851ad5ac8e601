// How commands find a server and get in.
#include "cli/commands/commands.hpp"
#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "server/access/tokens.hpp"

namespace cairn::commands {

client::Address from_this_host(const client::Address& listening) {
  // `[::]` takes IPv4 too, and a host may have no IPv6.
  return listening.host == "0.0.0.0" || listening.host == "::" ? client::Address{"127.0.0.1", listening.port}
                                                               : listening;
}

client::ClientOptions AccessOptions::for_role(v1::Role role) const {
  client::ClientOptions options{.token = token.substr(0, token.find_last_not_of(" \t\r\n") + 1)};
  if (tls || !ca_file.empty()) options.tls = client::Trust{ca_file};
  if (tokens_file.empty()) return options;
  server::TokenOptions source;
  source.file = tokens_file;
  options.token = server::Tokens(source, {}).token_for(role);
  if (options.token.empty()) {
    throw formats::InputError(formats::escaped(tokens_file) + " has no token for the role " + server::name_of(role));
  }
  return options;
}

}  // namespace cairn::commands
