#include "server/net/port.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <thread>

#include "server/net/connection.hpp"
#include "server/net/http_exchange.hpp"

namespace cairn::server {

struct Port::State {
  using tcp = boost::asio::ip::tcp;
  using error_code = boost::system::error_code;

  static constexpr int accepted_at_once = 64;

  /// `[::]` stands for every address, of whichever families the host has.
  void listen(tcp::endpoint endpoint) {
    if (endpoint.address() == boost::asio::ip::address_v6::any()) {
      error_code no_ipv6;
      acceptor.open(tcp::v6(), no_ipv6);
      if (no_ipv6) endpoint = {tcp::v4(), endpoint.port()};
      if (!no_ipv6) acceptor.set_option(boost::asio::ip::v6_only(false));
    }
    if (!acceptor.is_open()) acceptor.open(endpoint.protocol());
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    acceptor.bind(endpoint);
    acceptor.listen();
    acceptor.non_blocking(true);
  }

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (!acceptor.is_open()) return;
      if (!error) {
        // A round of a busy port takes long, and one newcomer in each would leave the rest waiting.
        for (int count = 1; !error; socket = acceptor.accept(error)) {
          std::unique_ptr<proto::Link> link = (*make_link.get())(std::move(socket));
          http ? http->take(std::move(link)) : connect(std::move(link));
          if (count++ == accepted_at_once) break;
        }
        return accept();
      }
      // Out of descriptors, most likely: trying again at once would only spin.
      spdlog::warn("cannot accept on {}: {}", address.text(), error.message());
      pause.expires_after(std::chrono::milliseconds(250));
      pause.async_wait([this](error_code) { accept(); });
    });
  }

  void connect(std::unique_ptr<proto::Link> link) {
    if (acceptor.is_open()) std::make_shared<Connection>(std::move(link), lobby, open)->start();
  }

  void stop_when_empty() {
    if (open.empty()) return io.stop();
    pause.expires_after(std::chrono::milliseconds(5));
    pause.async_wait([this](error_code) { stop_when_empty(); });
  }

  Lobby& lobby;
  Reloading<proto::LinkMaker> make_link;
  proto::Address address;
  std::optional<HttpExchanges> http{};
  boost::asio::io_context io{1};
  Connection::Set open{};
  tcp::acceptor acceptor{io};
  boost::asio::steady_timer pause{io};
  std::jthread thread{};
};

Port::Port(const proto::Address& address, const std::optional<proto::Identity>& tls, Lobby& lobby,
           std::optional<Site> site)
    : state_(new State{
          lobby,
          {"the certificate", tls ? std::vector{tls->certificate_file, tls->key_file} : std::vector<std::string>(),
           [tls] { return proto::server_links(tls); }},
          address}) {
  State& state = *state_;
  try {
    state.listen(*State::tcp::resolver(state.io).resolve(address.host, std::to_string(address.port)).begin());
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + address.text() + ": " + error.code().message());
  }
  state.address.port = state.acceptor.local_endpoint().port();
  if (site) state.http.emplace(std::move(*site), [&state](auto link) { state.connect(std::move(link)); });
  state.accept();
  state.thread = std::jthread([&state] { state.io.run(); });
}

void Port::close() {
  boost::asio::post(state_->io, [&state = *state_] {
    if (!state.acceptor.is_open()) return;
    state.acceptor.close();
    for (const auto& connection : state.open) {
      connection->dismiss(v1::Goodbye::REASON_SHUTDOWN, "the server is shutting down");
    }
    state.stop_when_empty();
  });
}

// Posting fails only when memory runs out, and then ending the process is right.
// NOLINTNEXTLINE(bugprone-exception-escape)
Port::~Port() {
  close();
  state_->thread.join();
  state_->lobby.inbox.take_inputs();
  state_->lobby.inbox.begin_round();
  while (state_->lobby.inbox.pop()) {
  }
}

const proto::Address& Port::address() const { return state_->address; }

}  // namespace cairn::server
