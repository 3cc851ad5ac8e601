#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "proto/transport/address.hpp"
#include "proto/transport/tls.hpp"

namespace cairn::proto {

/// A stream of bytes over a socket, whatever wraps it. Only the files that talk to Asio include this. At most one read
/// and one write may be under way, and their handlers must keep the link and the bytes alive.
class Link {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using Done = std::function<void(boost::system::error_code, std::size_t)>;

  virtual ~Link() = default;

  virtual Socket& socket() = 0;
  /// Does the handshake, if there is one. It may call back at once.
  virtual void open(Done done) { std::exchange(done, {})({}, 0); }
  virtual void read_some(boost::asio::mutable_buffer into, Done done) = 0;
  virtual void write(std::string_view bytes, Done done) = 0;
  /// Tells the other side that nothing more will come.
  virtual void finish(Done done);

  void close();
  /// Resolves the address, connects and opens. `wanted` is asked in between.
  void dial(const Address& server, std::function<bool()> wanted, Done done);
};

using LinkMaker = std::function<std::unique_ptr<Link>(Link::Socket)>;

/// With TLS if there is an identity or a trust. Each throws std::invalid_argument if a file will not do.
LinkMaker server_links(const std::optional<Identity>& identity);
LinkMaker client_links(const std::optional<Trust>& trust, const std::string& host);

}  // namespace cairn::proto
