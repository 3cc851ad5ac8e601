#include "server/net/http_exchange.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "server/net/connection.hpp"
#include "server/net/link_stream.hpp"
#include "server/net/websocket_link.hpp"

namespace cairn::server {
namespace {

namespace http = boost::beast::http;
using boost::system::error_code;

constexpr std::chrono::seconds time_to_ask{5}, time_to_take_reply{60};
/// Loopback is not limited by these, so that a local probe is always answered.
constexpr int most_exchanges = 1024, most_exchanges_per_host = 64;
constexpr const char* content_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; frame-ancestors 'none'";

}  // namespace

class HttpExchanges::Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(std::unique_ptr<proto::Link> link, std::string host, HttpExchanges& all)
      : stream_{std::move(link)}, deadline_(stream_.get_executor()), host_(std::move(host)), all_(all) {
    ++all_.open_;
    ++all_.open_by_host_[host_];
  }
  ~Exchange() {
    --all_.open_;
    if (const auto entry = all_.open_by_host_.find(host_); --entry->second == 0) all_.open_by_host_.erase(entry);
  }

  void start() {
    close_after(time_to_ask);
    stream_.link->open([this, self = shared_from_this()](error_code error, std::size_t) {
      if (error) return;
      http::async_read(stream_, buffer_, request_, [this, self](error_code fault, std::size_t) { hear(fault); });
    });
  }

 private:
  void close_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error && self->stream_.link) self->stream_.link->close();
    });
  }

  void hear(error_code error) {
    if (error) return respond({400, "bad request\n"});
    if (request_.method() != http::verb::get && request_.method() != http::verb::head)
      return respond({405, "use GET\n"});
    const std::string_view target = request_.target();
    const std::string_view path = target.substr(0, target.find('?'));
    if (path != Site::websocket_path) return respond(all_.site_.route(path));
    if (!boost::beast::websocket::is_upgrade(request_)) return respond({426, "this is for WebSockets\n"});
    // A browser always names the page. Other programs need not, and could lie.
    if (request_.count(http::field::origin) > 0 &&
        !all_.site_.trusts(std::string(request_[http::field::origin]), std::string(request_[http::field::host]),
                           proto::Address{host_}.is_loopback())) {
      return respond({403, "pages from that origin may not connect; see --allow-origin\n"});
    }
    all_.upgraded_(make_websocket_link(std::move(stream_.link), std::move(request_)));
  }

  void respond(HttpReply reply) {
    close_after(time_to_take_reply);
    response_.result(reply.status);
    response_.set(http::field::content_type, reply.type);
    response_.set(http::field::allow, "GET, HEAD");
    response_.set(http::field::cache_control, "no-cache");
    response_.set("Content-Security-Policy", content_policy);
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(false);
    response_.content_length(reply.body.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(reply.body);
    http::async_write(stream_, response_, [self = shared_from_this()](error_code, std::size_t) {});
  }

  LinkStream stream_;
  boost::asio::steady_timer deadline_;
  std::string host_;
  HttpExchanges& all_;
  boost::beast::flat_buffer buffer_;
  HttpRequest request_;
  http::response<http::string_body> response_;
};

void HttpExchanges::take(std::unique_ptr<proto::Link> link) {
  const proto::Address from = remote_address(*link);
  const auto known = open_by_host_.find(from.host);
  const bool crowded =
      open_ >= most_exchanges || (known != open_by_host_.end() && known->second >= most_exchanges_per_host);
  if (!crowded || from.is_loopback()) std::make_shared<Exchange>(std::move(link), from.host, *this)->start();
}

}  // namespace cairn::server
