#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "client/client.hpp"
#include "client/requests.hpp"
#include "tests/server/program.hpp"

/// For tests of the real program.
namespace cairn::test {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;
using Words = Program::Words;
namespace request = client::request;

inline constexpr std::string_view hut = R"(
[world]
size = [64, 32, 64]
[[edit]]
box = [[28, 0, 28], [36, 5, 36]]
material = "wood"
[[edit]]
box = [[29, 0, 29], [35, 4, 35]]
material = "air"
[[edit]]
box = [[2, 3, 2], [3, 3, 3]]
material = "water"
)";

inline const std::string demo = CAIRN_SOURCE_DIR "/examples/demo.toml";

inline Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// `cairn serve` on free ports of loopback, at 200 ticks a second unless the arguments say otherwise.
inline Words serving(const Words& arguments) {
  const Words all = joined({"serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, arguments);
  return std::ranges::count(all, "--tick-rate") > 0 ? all : joined(all, {"--tick-rate", "200"});
}

/// A world or a gateway.
struct Listener : Program {
  Listener(const Words& command, const Words& variables) : Program(command, variables) {}

  [[nodiscard]] std::string get(const std::string& path) const {
    return round_trip(http_port, "GET " + path + " HTTP/1.1\r\nHost: cairn\r\n\r\n");
  }
  /// Returns false if the page does not come to say this.
  [[nodiscard]] bool await_page(const std::string& path, const std::string& text) const {
    for (int attempt = 0; attempt < 3000; ++attempt, std::this_thread::sleep_for(10ms)) {
      if (get(path).find(text) != std::string::npos) return true;
    }
    return false;
  }

  std::uint16_t http_port = std::stoi(await_log("HTTP on 127.0.0.1:"));
  client::Address game{.port = static_cast<std::uint16_t>(std::stoi(await_log("clients on 127.0.0.1:")))};
};

struct Server : Listener {
  explicit Server(const Words& arguments, const Words& variables = {}) : Listener(serving(arguments), variables) {}
};

/// A client that can wait for things. Each wait throws if it fails.
class Guest {
 public:
  explicit Guest(const client::Address& server, const client::ClientOptions& options = {})
      : client(
            loop, server, [this](const v1::ServerMessage& message) { hear(message); }, options) {
    await([&] { return client.welcome() || client.closed(); });
  }

  void await(const std::function<bool()>& done) {
    if (!loop.run_until([&] { return done() || client.closed(); }, 60s) || !done()) {
      throw std::runtime_error("waited in vain: " + client.closed().value_or("timed out"));
    }
  }
  void await_tick(std::uint64_t tick) {
    await([&] { return client.last_tick().tick() >= tick; });
  }
  v1::ServerMessage reply_to(std::uint64_t number) {
    await([&] { return replies.contains(number); });
    return replies[number];
  }
  v1::ServerMessage ask(const v1::ClientMessage& message) { return reply_to(client.send(message)); }
  v1::ServerMessage fill(const sim::Box& box, std::string_view material) {
    return ask(request::fill(box, client.material(material)));
  }
  [[nodiscard]] sim::Box bounds() const { return proto::read_box(client.welcome().value().bounds()); }
  void watch_all() {
    client.send(request::subscribe(bounds()));
    await([&] { return client.in_sync(); });
  }

  client::Loop loop;
  std::map<std::uint64_t, v1::ServerMessage> replies;
  v1::Goodbye goodbye;
  int snapshots = 0;
  client::Client client;

 private:
  void hear(const v1::ServerMessage& message) {
    if (message.number() != 0) replies[message.number()] = message;
    if (message.has_goodbye()) goodbye = message.goodbye();
    if (message.has_snapshot()) ++snapshots;
  }
};

/// Runs a command with --json.
inline json report_of(const Words& arguments, int status = 0) {
  Program program(joined(arguments, {"--json"}));
  EXPECT_EQ(program.wait(), status) << program.err() << program.out();
  return json::parse(program.out());
}

/// Runs a command that must end with this status, and returns its log.
inline std::string complaint_of(const Words& arguments, int status, const Words& variables = {}) {
  Program program(arguments, variables);
  EXPECT_EQ(program.wait(), status) << program.err();
  return program.err();
}

class Cairn : public testing::Test {
 protected:
  static v1::ClientMessage hello() {
    v1::ClientMessage message;
    message.mutable_hello()->set_version(1);
    return message;
  }
  /// Returns the certificate's file. The key is beside it.
  std::string certify(const std::string& name, const std::string& subject) {
    std::string path = folder.path(name);
    const std::string command =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=" +
        subject + " -out " + path + " -keyout " + path + ".key 2>/dev/null";
    EXPECT_EQ(std::system(command.c_str()), 0);
    return path;
  }
  /// Upgrades, sends one message, and returns all that comes back until the server closes.
  static std::string over_websocket(const Listener& server, const std::string& headers, const std::string& message) {
    const std::string masked = std::string{'\x82', static_cast<char>(0x80 | message.size()), 0, 0, 0, 0} + message;
    return round_trip(server.http_port,
                      "GET /ws HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n" +
                          headers + "\r\n",
                      masked);
  }

  Folder folder;
  std::string scene = folder.write("hut.toml", hut);
  std::string data = folder.path("world");
  client::Loop loop;
};

}  // namespace cairn::test
