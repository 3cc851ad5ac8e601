#include <spdlog/fmt/fmt.h>

#include "cli/commands/commands.hpp"
#include "formats/text/text.hpp"
#include "server/net/http_call.hpp"
#include "server/platform/announcement.hpp"

namespace cairn::commands {
namespace {

server::HttpCall call_to(const server::Announcement::Place& place, const HealthOptions& options) {
  server::HttpCall call{from_this_host(place.address), options.ready ? "/readyz" : "/healthz", std::chrono::seconds(3)};
  if (place.tls) call.tls = client::Trust{.verify = false};
  return call;
}

}  // namespace

int health(const HealthOptions& options) {
  const bool is_named = options.http.port != 0;
  const server::Announcement::Place expected{is_named ? options.http : options.local.http,
                                             options.tls || !options.local.tls.certificate_file.empty()};
  server::HttpCall call = call_to(expected, options);
  server::HttpReply reply = call.make();
  if (const auto moved = server::Announcement::read(expected); reply.status == 0 && !is_named && !moved.empty()) {
    if (moved.size() > 1) throw std::runtime_error("several servers run here; name one with --http");
    call = call_to(moved.front(), options);
    reply = call.make();
  }
  const std::string words = formats::escaped(reply.body.substr(0, reply.body.find('\n')));
  if (reply.status == 0)
    throw std::runtime_error(fmt::format("no server answered at {}: {}", call.server.text(), words));
  fmt::print("{}\n", words);
  return reply.status == 200 ? 0 : 1;
}

}  // namespace cairn::commands
