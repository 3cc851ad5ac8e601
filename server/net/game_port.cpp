#include "server/net/game_port.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <thread>
#include <unordered_set>

#include "server/limits.hpp"
#include "server/net/listener.hpp"

namespace cairn::server {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Small, so that a reply never waits long behind chunk data.
constexpr std::size_t bytes_per_write = 64 << 10;
constexpr int kernel_buffer_bytes = 256 << 10;
constexpr std::chrono::seconds time_to_hear_goodbye{1};

class Connection : public Peer, public std::enable_shared_from_this<Connection> {
 public:
  using Set = std::unordered_set<std::shared_ptr<Connection>>;

  Connection(asio::io_context& io, tcp::socket socket, Inbox& inbox, Set& open)
      : io_(io), socket_(std::move(socket)), deadline_(io), inbox_(inbox), open_(open) {}

  void start() {
    error_code ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    // Left to itself the kernel would queue megabytes, where replies cannot overtake and no budget sees them.
    socket_.set_option(tcp::socket::send_buffer_size(kernel_buffer_bytes), ignored);
    const tcp::endpoint remote = socket_.remote_endpoint(ignored);
    name_ = client::Address{remote.address().to_string(), remote.port()}.text();
    open_.insert(shared_from_this());
    deadline_.expires_after(limits::time_to_say_hello);
    deadline_.async_wait([self = shared_from_this()](error_code error) {
      if (!error && !self->greeted_) self->say_goodbye(v1::Goodbye::REASON_TOO_SLOW, "no Hello came");
    });
    read();
    if (open_.size() > limits::clients) say_goodbye(v1::Goodbye::REASON_FULL, "the server is full");
  }

  void reply(Frame frame) override { hand_over({std::move(frame)}, replies_); }
  void stream(std::vector<Frame> frames) override { hand_over(std::move(frames), stream_); }
  [[nodiscard]] std::size_t unsent_bytes() const override { return unsent_; }
  [[nodiscard]] bool closed() const override { return closed_; }

  void say_goodbye(v1::Goodbye::Reason reason, const std::string& detail) {
    if (closed_.exchange(true)) return;
    if (reason != v1::Goodbye::REASON_SHUTDOWN) spdlog::warn("closing {}: {}", name_, detail);
    v1::ServerMessage message;
    message.mutable_goodbye()->set_reason(reason);
    message.mutable_goodbye()->set_detail(detail);
    stream_.clear();
    replies_.push_back(make_frame(message));
    write();
    // Closing with input unread would reset the connection, and the client might never see why.
    deadline_.expires_after(time_to_hear_goodbye);
    deadline_.async_wait([self = shared_from_this()](error_code) { self->drop(); });
  }

 private:
  void hand_over(std::vector<Frame> frames, std::deque<Frame>& queue) {
    for (const Frame& frame : frames) unsent_ += cost_of(frame);
    asio::post(io_, [this, self = shared_from_this(), frames = std::move(frames), &queue] {
      if (closed_) return;
      queue.insert(queue.end(), frames.begin(), frames.end());
      if (unsent_ > limits::unsent_bytes) say_goodbye(v1::Goodbye::REASON_TOO_SLOW, "the client is not reading");
      write();
    });
  }

  void read() {
    socket_.async_read_some(asio::buffer(incoming_), [this, self = shared_from_this()](error_code error, size_t size) {
      if (error) return drop();
      if (!closed_) take_in({incoming_.data(), size});
      read();
    });
  }

  void take_in(std::string_view bytes) {
    reader_.append(bytes);
    try {
      for (v1::ClientMessage message; !closed_ && reader_.next(message);) pass_on(message);
    } catch (const proto::Malformed& fault) {
      say_goodbye(v1::Goodbye::REASON_MALFORMED, fault.what());
    }
  }

  void pass_on(v1::ClientMessage& message) {
    if (message.has_hello() == greeted_) throw proto::Malformed("Hello must come first, and only once");
    greeted_ = true;
    if (message.has_hello() && message.hello().version() != proto::version) {
      return say_goodbye(v1::Goodbye::REASON_WRONG_VERSION,
                         fmt::format("this server speaks version {}", proto::version));
    }
    const std::uint64_t number = message.number();
    if (inbox_.push({shared_from_this(), std::move(message)})) return;
    v1::ServerMessage busy;
    busy.set_number(number);
    busy.mutable_refusal()->set_reason(v1::Refusal::REASON_BUSY);
    busy.mutable_refusal()->set_detail("too many requests are unanswered");
    reply(make_frame(busy));
  }

  void write() {
    if (!writing_.empty()) return;
    std::vector<asio::const_buffer> buffers;
    std::size_t cost = 0;
    for (std::deque<Frame>* queue : {&replies_, &stream_}) {
      for (; !queue->empty() && cost < bytes_per_write; queue->pop_front()) {
        cost += cost_of(queue->front());
        buffers.push_back(asio::buffer(*writing_.emplace_back(queue->front())));
      }
    }
    if (writing_.empty()) {
      error_code ignored;
      if (closed_) socket_.shutdown(tcp::socket::shutdown_send, ignored);
      return;
    }
    asio::async_write(socket_, buffers, [this, self = shared_from_this(), cost](error_code error, std::size_t) {
      if (error) return drop();
      unsent_ -= std::min<std::size_t>(cost, unsent_);
      writing_.clear();
      write();
    });
  }

  void drop() {
    closed_ = true;
    error_code ignored;
    socket_.close(ignored);
    deadline_.cancel();
    open_.erase(shared_from_this());
  }

  asio::io_context& io_;
  tcp::socket socket_;
  asio::steady_timer deadline_;
  Inbox& inbox_;
  Set& open_;
  std::string name_;
  bool greeted_ = false;
  proto::FrameReader reader_;
  std::array<char, 8192> incoming_{};
  std::deque<Frame> replies_, stream_;
  std::vector<Frame> writing_;
  std::atomic<std::size_t> unsent_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace

struct GamePort::State {
  explicit State(const client::Address& address)
      : listener(io, address, [this](tcp::socket socket) {
          std::make_shared<Connection>(io, std::move(socket), inbox, open)->start();
        }) {}

  asio::io_context io{1};
  Inbox inbox;
  Connection::Set open;
  Listener listener;
  std::jthread thread{[this] { io.run(); }};
};

GamePort::GamePort(const client::Address& address) : state_(std::make_unique<State>(address)) {}

// Posting fails only when memory runs out, and then ending the process is right.
// NOLINTNEXTLINE(bugprone-exception-escape)
GamePort::~GamePort() {
  asio::post(state_->io, [&state = *state_] {
    state.listener.close();
    for (const auto& connection : state.open) {
      connection->say_goodbye(v1::Goodbye::REASON_SHUTDOWN, "the server is shutting down");
    }
  });
}

const client::Address& GamePort::address() const { return state_->listener.address(); }
Inbox& GamePort::inbox() { return state_->inbox; }

}  // namespace cairn::server
