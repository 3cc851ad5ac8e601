#pragma once

#include <poll.h>

#include <mutex>

#include "tests/server/running.hpp"

/// For tests of real gateways, on a real broker.
namespace cairn::test {

/// `nats-server` on a free port of loopback, unless the arguments give one.
struct Nats : Program {
  // Debian has it in a folder that is on the path of root alone.
  explicit Nats(const Words& arguments = {})
      : Program(joined({"-a", "127.0.0.1", "-p", "-1"}, arguments),
                {std::string("PATH=") + std::getenv("PATH") + ":/usr/sbin"}, "nats-server") {
    await_log("Server is ready");
  }

  [[nodiscard]] std::string url(const std::string& start = "nats://") const {
    return start + "127.0.0.1:" + std::to_string(port);
  }

  std::uint16_t port = std::stoi(await_log("client connections on 127.0.0.1:"));
};

struct GatewayProgram : Listener {
  explicit GatewayProgram(const Words& arguments, const Words& variables = {})
      : Listener(joined({"gateway", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, arguments), variables) {}
};

/// Carries connections to a port of loopback, and keeps what crosses it. Once cut, it swallows all that they send.
class Cable {
 public:
  explicit Cable(std::uint16_t to) : to_(to) {
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
    port_ = ntohs(address.sin_port);
    listen(listener_, 16);
    thread_ = std::jthread([this](const std::stop_token& stop) { carry(stop); });
  }

  [[nodiscard]] std::string url() const { return "nats://127.0.0.1:" + std::to_string(port_); }
  void lead_to(std::uint16_t to) { to_ = to; }
  /// The connections that were open meanwhile stay dead.
  void cut() { is_cut_ = true; }
  void mend() { is_cut_ = false; }
  std::string traffic() {
    const std::scoped_lock lock(mutex_);
    return traffic_;
  }

 private:
  static sockaddr_in loopback(std::uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }

  void carry(const std::stop_token& stop) {
    // After the listener, in pairs.
    std::vector<pollfd> ends{{listener_, POLLIN, 0}};
    std::size_t dead = 0;
    std::vector<char> block(1 << 16);
    while (!stop.stop_requested()) {
      poll(ends.data(), ends.size(), 10);
      if (ends.front().revents != 0) {
        ends.push_back({accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC), POLLIN, 0});
        ends.push_back({socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), POLLIN, 0});
        const sockaddr_in address = loopback(to_);
        std::ignore = connect(ends.back().fd, reinterpret_cast<const sockaddr*>(&address), sizeof address);
      }
      if (is_cut_) dead = ends.size();
      for (std::size_t i = 1; i < ends.size(); ++i) {
        if (ends[i].revents == 0 || ends[i].fd < 0) continue;
        int& other = ends[i % 2 == 0 ? i - 1 : i + 1].fd;
        const ssize_t size = recv(ends[i].fd, block.data(), block.size(), 0);
        if (size <= 0) close(std::exchange(ends[i].fd, -1));
        if (i < dead) continue;
        if (size <= 0) {
          close(std::exchange(other, -1));
          continue;
        }
        send(other, block.data(), size, MSG_NOSIGNAL);
        const std::scoped_lock lock(mutex_);
        traffic_.append(block.data(), size);
      }
    }
    for (const pollfd& end : ends) close(end.fd);
  }

  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::uint16_t port_ = 0;
  std::atomic<std::uint16_t> to_;
  std::atomic<bool> is_cut_ = false;
  std::mutex mutex_;
  std::string traffic_;
  std::jthread thread_;
};

class Gateways : public Cairn {
 protected:
  /// A link is given up only by the tests that ask for that, however slow the machine is.
  [[nodiscard]] Words linked(const std::string& url, const Words& more = {}) const {
    const Words all = joined({"--nats", url, "--world", "hut"}, more);
    return std::ranges::count(all, "--link-seconds") > 0 ? all : joined(all, {"--link-seconds", "100"});
  }
  static double metric(const Listener& of, const std::string& name) {
    const std::string page = of.get("/metrics"), start = "\ncairn_" + name + " ";
    return std::stod(page.substr(page.find(start) + start.size()));
  }
  static void await_goodbye(Guest& guest) {
    guest.await([&] { return guest.client.closed().has_value(); });
  }

  std::string key = folder.write("key", std::string(32, 'k'));
  Words keyed{"CAIRN_GATEWAY_KEY=" + key};
};

}  // namespace cairn::test
