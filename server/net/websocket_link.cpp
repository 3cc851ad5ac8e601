#include "server/net/websocket_link.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "proto/framing.hpp"
#include "server/net/link_stream.hpp"

namespace cairn::server {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using boost::system::error_code;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

class WebSocketLink final : public proto::Link {
 public:
  WebSocketLink(std::unique_ptr<Link> under, HttpRequest upgrade)
      : stream_(LinkStream{std::move(under)}), upgrade_(std::move(upgrade)) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(proto::largest_message);
  }

  Socket& socket() override { return stream_.next_layer().link->socket(); }

  void open(Done done) override {
    stream_.async_accept(upgrade_, [done = std::move(done)](error_code error) { done(error, 0); });
  }

  void read_some(asio::mutable_buffer into, Done done) override {
    if (!unread_.empty()) return asio::post(socket().get_executor(), [this, into, done] { deliver(into, done); });
    stream_.async_read(message_, [this, into, done = std::move(done)](error_code error, std::size_t size) {
      if (error) return done(error, 0);
      std::array<std::uint8_t, 10> length{};
      framed_.assign(length.data(), CodedOutputStream::WriteVarint64ToArray(size, length.data()));
      unread_ = framed_.append(static_cast<const char*>(message_.data().data()), size);
      message_.clear();
      deliver(into, done);
    });
  }

  /// The bytes must be whole messages.
  void write(std::string_view bytes, Done done) override {
    CodedInputStream reader(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
    std::uint32_t length = 0;
    reader.ReadVarint32(&length);
    bytes.remove_prefix(reader.CurrentPosition());
    stream_.async_write(asio::buffer(bytes, length),
                        [this, rest = bytes.substr(length), done = std::move(done)](error_code error, std::size_t) {
                          error || rest.empty() ? done(error, 0) : write(rest, done);
                        });
  }

  void finish(Done done) override {
    if (std::exchange(finished_, true)) return done({}, 0);
    stream_.async_close(websocket::close_code::normal, [done = std::move(done)](error_code error) { done(error, 0); });
  }

 private:
  void deliver(asio::mutable_buffer into, const Done& done) {
    const std::size_t size = asio::buffer_copy(into, asio::buffer(unread_));
    unread_.remove_prefix(size);
    done({}, size);
  }

  websocket::stream<LinkStream, false> stream_;
  HttpRequest upgrade_;
  boost::beast::flat_buffer message_;
  std::string framed_;
  std::string_view unread_;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<proto::Link> make_websocket_link(std::unique_ptr<proto::Link> under, HttpRequest upgrade) {
  return std::make_unique<WebSocketLink>(std::move(under), std::move(upgrade));
}

}  // namespace cairn::server
