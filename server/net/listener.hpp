#pragma once

#include <spdlog/spdlog.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "client/address.hpp"

namespace cairn::server {

/// Accepts connections on one port. Only the files that talk to Asio include this.
class Listener {
 public:
  using tcp = boost::asio::ip::tcp;

  /// Throws std::runtime_error if the address cannot be bound.
  Listener(boost::asio::io_context& io, const client::Address& address, std::function<void(tcp::socket)> accepted)
      : acceptor_(io), pause_(io), accepted_(std::move(accepted)) {
    try {
      acceptor_ = tcp::acceptor(io, *tcp::resolver(io).resolve(address.host, std::to_string(address.port)).begin());
    } catch (const boost::system::system_error& error) {
      throw std::runtime_error("cannot listen on " + address.text() + ": " + error.code().message());
    }
    address_ = {address.host, acceptor_.local_endpoint().port()};
    accept();
  }

  /// With the port that the system chose, if 0 was asked for.
  [[nodiscard]] const client::Address& address() const { return address_; }
  void close() { acceptor_.close(); }

 private:
  void accept() {
    acceptor_.async_accept([this](boost::system::error_code error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (!error) {
        accepted_(std::move(socket));
        accept();
        return;
      }
      // Out of descriptors, most likely: trying again at once would only spin.
      spdlog::warn("cannot accept on {}: {}", address_.text(), error.message());
      pause_.expires_after(std::chrono::milliseconds(250));
      pause_.async_wait([this](boost::system::error_code) { accept(); });
    });
  }

  tcp::acceptor acceptor_;
  boost::asio::steady_timer pause_;
  std::function<void(tcp::socket)> accepted_;
  client::Address address_;
};

}  // namespace cairn::server
