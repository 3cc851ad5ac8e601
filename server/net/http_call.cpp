#include "server/net/http_call.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "server/net/link_stream.hpp"

namespace cairn::server {

HttpReply HttpCall::make() const {
  namespace http = boost::beast::http;
  constexpr unsigned http_version = 11;
  http::request<http::string_body> request(json ? http::verb::post : http::verb::get, path, http_version,
                                           json.value_or(""));
  request.set(http::field::host, server.text());
  if (json) request.set(http::field::content_type, "application/json");
  request.keep_alive(false);
  request.prepare_payload();
  http::response<http::string_body> response;
  boost::beast::flat_buffer buffer;

  boost::asio::io_context io{1};
  LinkStream stream{proto::client_links(tls, server.host)(proto::Link::Socket(io))};
  HttpReply reply{0, "timed out"};
  const auto then = [&](std::function<void()> next) -> proto::Link::Done {
    return [&reply, next = std::move(next)](boost::system::error_code error, std::size_t) {
      if (!error) return next();
      reply.body = error.message();
    };
  };
  const auto take = then([&] { reply = {response.result_int(), response.body()}; });
  const auto read = then([&] { http::async_read(stream, buffer, response, take); });
  stream.link->dial(
      server, [] { return true; }, then([&] { http::async_write(stream, request, read); }));
  io.run_for(timeout);
  return reply;
}

}  // namespace cairn::server
