#include "server/net/http_port.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <thread>

#include "server/net/listener.hpp"

namespace cairn::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::chrono::seconds time_per_exchange{5};
constexpr int most_exchanges = 256;

/// One request and its response.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const HttpPort::Route& route, int& open)
      : socket_(std::move(socket)), deadline_(socket_.get_executor(), time_per_exchange), route_(route), open_(open) {
    ++open_;
  }
  ~Exchange() { --open_; }

  void start() {
    deadline_.async_wait([self = shared_from_this()](error_code ignored) { self->socket_.close(ignored); });
    http::async_read(socket_, buffer_, request_,
                     [self = shared_from_this()](error_code error, std::size_t) { self->respond(error); });
  }

 private:
  [[nodiscard]] HttpReply answer(error_code error) const {
    if (error) return {400, "bad request\n"};
    if (request_.method() != http::verb::get && request_.method() != http::verb::head) return {405, "use GET\n"};
    const std::string_view target = request_.target();
    return route_(target.substr(0, target.find('?')));
  }

  void respond(error_code error) {
    HttpReply reply = answer(error);
    response_.result(reply.status);
    response_.set(http::field::content_type, "text/plain; charset=utf-8");
    response_.set(http::field::allow, "GET, HEAD");
    response_.keep_alive(false);
    response_.content_length(reply.body.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(reply.body);
    http::async_write(socket_, response_,
                      [self = shared_from_this()](error_code, std::size_t) { self->deadline_.cancel(); });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  const HttpPort::Route& route_;
  int& open_;
  boost::beast::flat_buffer buffer_;
  http::request<http::empty_body> request_;
  http::response<http::string_body> response_;
};

}  // namespace

struct HttpPort::State {
  State(const client::Address& address, Route to_route)
      : route(std::move(to_route)), listener(io, address, [this](tcp::socket socket) {
          if (open < most_exchanges) std::make_shared<Exchange>(std::move(socket), route, open)->start();
        }) {}

  Route route;
  int open = 0;
  asio::io_context io{1};
  Listener listener;
  std::jthread thread{[this] { io.run(); }};
};

HttpPort::HttpPort(const client::Address& address, Route route)
    : state_(std::make_unique<State>(address, std::move(route))) {}

HttpPort::~HttpPort() { state_->io.stop(); }

const client::Address& HttpPort::address() const { return state_->listener.address(); }

}  // namespace cairn::server
