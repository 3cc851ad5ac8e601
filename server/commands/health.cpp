#include <spdlog/fmt/fmt.h>

#include "server/commands/commands.hpp"
#include "server/formats/text.hpp"
#include "server/net/http_call.hpp"

namespace cairn::commands {

int health(const HealthOptions& options) {
  server::HttpCall call{from_this_host(options.local.http), options.ready ? "/readyz" : "/healthz",
                        std::chrono::seconds(3)};
  if (!options.local.tls.certificate_file.empty()) call.tls = client::Trust{.verify = false};
  const server::HttpReply reply = call.make();
  const std::string words = formats::escaped(reply.body.substr(0, reply.body.find('\n')));
  if (reply.status == 0)
    throw std::runtime_error(fmt::format("no server answered at {}: {}", call.server.text(), words));
  fmt::print("{}\n", words);
  return reply.status == 200 ? 0 : 1;
}

}  // namespace cairn::commands
