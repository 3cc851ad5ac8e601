#include "server/net/connection.hpp"

#include <boost/asio/post.hpp>

namespace cairn::server {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Small, so that a reply never waits long behind chunk data.
constexpr std::size_t bytes_per_write = 32 << 10;
constexpr int unsent_in_kernel_bytes = 32 << 10;
constexpr std::chrono::seconds time_to_hear_goodbye{1};

}  // namespace

proto::Address remote_address(proto::Link& link) {
  error_code ignored;
  const tcp::endpoint remote = link.socket().remote_endpoint(ignored);
  asio::ip::address address = remote.address();
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    address = make_address_v4(asio::ip::v4_mapped, address.to_v6());
  return {address.to_string(), remote.port()};
}

Connection::Connection(std::unique_ptr<proto::Link> link, Lobby& lobby, Set& open)
    : link_(std::move(link)),
      executor_(link_->socket().get_executor()),
      timer_(executor_),
      lobby_(lobby),
      open_(open),
      remote_(remote_address(*link_)) {
  address = remote_.text();
  host = remote_.host;
}

void Connection::start() {
  error_code ignored;
  link_->socket().set_option(tcp::no_delay(true), ignored);
  // Left to itself the kernel would queue megabytes, where replies cannot overtake and no budget sees them.
  setsockopt(link_->socket().native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_in_kernel_bytes, sizeof(int));
  open_.insert(shared_from_this());
  after(std::chrono::round<Clock::duration>(std::chrono::duration<double>(lobby_.limits.hello_seconds)), [this] {
    if (role == v1::ROLE_UNSPECIFIED) say_goodbye(make_goodbye(v1::Goodbye::REASON_IDLE, "no Hello came"));
  });
  seat_ = lobby_.enter(remote_);
  if (!seat_.taken) say_goodbye(seat_.no_room.value());
  link_->open([this, self = shared_from_this()](error_code error, std::size_t) {
    if (error) return drop();
    opened_ = true;
    read();
    write();
  });
}

void Connection::after(Clock::duration delay, std::function<void()> action) {
  timer_.expires_after(delay);
  timer_.async_wait([self = shared_from_this(), action = std::move(action)](error_code error) {
    if (!error) action();
  });
}

void Connection::watch() {
  if (closed_) return;
  const Clock::duration patience = std::chrono::seconds(lobby_.limits.idle_seconds);
  const Clock::time_point now = Clock::now();
  if (!writing_.empty() && now - writing_since_ > patience) {
    return say_goodbye(make_goodbye(v1::Goodbye::REASON_TOO_SLOW, "the client is not reading"));
  }
  if (now - last_heard_ > patience) {
    return say_goodbye(make_goodbye(
        v1::Goodbye::REASON_IDLE, "the client sent nothing for " + std::to_string(lobby_.limits.idle_seconds) + " s"));
  }
  after(patience / 8, [this] { watch(); });
}

void Connection::dismiss(v1::Goodbye::Reason reason, std::string detail) {
  asio::post(executor_, [self = shared_from_this(), goodbye = make_goodbye(reason, std::move(detail))] {
    self->say_goodbye(goodbye);
  });
}

void Connection::say_goodbye(const v1::Goodbye& goodbye) {
  if (closed_.exchange(true)) return;
  lobby_.note(goodbye, remote_);
  v1::ServerMessage message;
  *message.mutable_goodbye() = goodbye;
  stream_.clear();
  replies_.push_back(make_frame(message));
  write();
  // Closing with input unread would reset the connection, and the client might never see why.
  after(time_to_hear_goodbye, [this] { drop(); });
}

void Connection::send(std::vector<Frame> replies, std::vector<Frame> stream) {
  unsent_ += cost_of(replies) + cost_of(stream);
  asio::post(executor_,
             [this, self = shared_from_this(), replies = std::move(replies), stream = std::move(stream)]() mutable {
               if (closed_) return;
               // Not before, since the world may take long to load.
               if (!std::exchange(welcomed_, true)) {
                 last_heard_ = Clock::now();
                 watch();
               }
               std::ranges::move(replies, std::back_inserter(replies_));
               std::ranges::move(stream, std::back_inserter(stream_));
               if (unsent_ > lobby_.limits.buffer_bytes() + limits::unsent_reply_bytes) {
                 say_goodbye(make_goodbye(v1::Goodbye::REASON_TOO_SLOW, "the client is not reading"));
               } else {
                 write();
               }
             });
}

void Connection::read() {
  link_->read_some(asio::buffer(incoming_), [this, self = shared_from_this()](error_code error, std::size_t size) {
    if (error) return drop();
    lobby_.metrics.received_bytes.Increment(static_cast<double>(size));
    if (!closed_) take_in({incoming_.data(), size});
    read();
  });
}

void Connection::take_in(std::string_view bytes) try {
  const auto longest = [&] {
    return role == v1::ROLE_UNSPECIFIED ? limits::hello_bytes
                                        : static_cast<std::size_t>(lobby_.limits.message_kib) << 10;
  };
  reader_.append(bytes);
  for (v1::ClientMessage message; !closed_ && reader_.next(message, longest());) pass_on(message);
} catch (const proto::TooLong& fault) {
  say_goodbye(make_goodbye(v1::Goodbye::REASON_TOO_LARGE, fault.what()));
} catch (const proto::Malformed& fault) {
  say_goodbye(make_goodbye(v1::Goodbye::REASON_MALFORMED, fault.what()));
}

void Connection::greet(v1::Hello& hello) try {
  if (hello.version() != proto::version) {
    return say_goodbye(make_goodbye(v1::Goodbye::REASON_WRONG_VERSION,
                                    "this server speaks version " + std::to_string(proto::version)));
  }
  static_cast<Claims&>(*this) = lobby_.identify(hello, remote_);
  if (seat_.no_room && role != v1::ROLE_OPERATOR) say_goodbye(*seat_.no_room);
  reads_compact_deltas = hello.compact_deltas();
  is_unscripted = hello.unscripted() && role == v1::ROLE_OPERATOR;
  hello.clear_token();
} catch (const BadToken& fault) {
  say_goodbye(make_goodbye(v1::Goodbye::REASON_BAD_TOKEN, fault.what()));
}

void Connection::pass_on(v1::ClientMessage& message) {
  if (message.has_hello() != (role == v1::ROLE_UNSPECIFIED))
    throw proto::Malformed("Hello must come first, and only once");
  if (message.has_hello()) greet(*message.mutable_hello());
  last_heard_ = Clock::now();
  // An input is only read, and never kept.
  if (!message.has_input()) message.DiscardUnknownFields();
  if (closed_) return;
  if (Frame refusal = lobby_.pass_on({shared_from_this(), std::move(message), last_heard_})) reply(std::move(refusal));
}

void Connection::write() {
  if (!opened_ || !writing_.empty()) return;
  std::size_t cost = 0;
  for (std::deque<Frame>* queue : {&replies_, &stream_}) {
    for (; !queue->empty() && writing_.size() < bytes_per_write; queue->pop_front()) {
      cost += cost_of(queue->front());
      writing_ += *queue->front();
    }
  }
  if (writing_.empty()) {
    if (closed_) link_->finish([self = shared_from_this()](error_code, std::size_t) {});
    return;
  }
  writing_since_ = Clock::now();
  link_->write(writing_, [this, self = shared_from_this(), cost](error_code error, std::size_t) {
    if (error) return drop();
    lobby_.metrics.sent_bytes.Increment(static_cast<double>(writing_.size()));
    unsent_ -= std::min<std::size_t>(cost, unsent_);
    writing_.clear();
    write();
  });
}

void Connection::drop() {
  closed_ = true;
  link_->close();
  timer_.cancel();
  if (std::exchange(seat_.taken, false)) lobby_.leave(remote_);
  open_.erase(shared_from_this());
}

}  // namespace cairn::server
