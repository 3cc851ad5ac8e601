#pragma once

#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/role.hpp>

#include "proto/transport/link.hpp"

namespace cairn::server {

/// A link as Beast wants a stream, so that HTTP and WebSocket are compiled once for TCP and TLS.
struct LinkStream {
  using executor_type = proto::Link::Socket::executor_type;

  [[nodiscard]] executor_type get_executor() const { return link->socket().get_executor(); }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& into, Handler&& handler) {
    link->read_some(boost::beast::buffers_front(into), copyable(std::forward<Handler>(handler)));
  }
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& from, Handler&& handler) {
    writing = boost::beast::buffers_to_string(from);
    link->write(writing, copyable(std::forward<Handler>(handler)));
  }

  template <class Handler>
  static proto::Link::Done copyable(Handler handler) {
    return [shared = std::make_shared<Handler>(std::move(handler))](boost::system::error_code error, std::size_t size) {
      (*shared)(error, size);
    };
  }

  template <class Handler>
  friend void async_teardown(boost::beast::role_type, LinkStream& stream, Handler&& handler) {
    stream.link->finish([](boost::system::error_code, std::size_t) {});
    boost::asio::post(stream.get_executor(),
                      [handler = std::forward<Handler>(handler)]() mutable { handler(boost::system::error_code()); });
  }
  friend void beast_close_socket(LinkStream& stream) { stream.link->close(); }

  std::unique_ptr<proto::Link> link;
  std::string writing{};
};

}  // namespace cairn::server
