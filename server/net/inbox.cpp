#include "server/net/inbox.hpp"

#include "server/limits.hpp"

namespace cairn::server {

bool Inbox::push(Request request) {
  const std::size_t bytes = request.message.ByteSizeLong();
  const std::scoped_lock lock(mutex_);
  if (bytes > limits::small_request_bytes && bytes_ + bytes > limits::all_waiting_bytes &&
      !request.message.has_hello()) {
    return false;
  }
  Queue& queue = queues_[request.from.get()];
  if (queue.requests.empty()) {
    turns_.push_back(request.from.get());
  } else if (queue.requests.size() >= limits::waiting_requests || queue.bytes + bytes > limits::waiting_request_bytes) {
    return false;
  }
  queue.bytes += bytes;
  bytes_ += bytes;
  ++size_;
  queue.requests.push_back(std::move(request));
  return true;
}

std::optional<Request> Inbox::pop() {
  const std::scoped_lock lock(mutex_);
  if (turns_.empty()) return std::nullopt;
  const Peer* peer = turns_.front();
  turns_.pop_front();
  Queue& queue = queues_.at(peer);
  Request request = std::move(queue.requests.front());
  queue.requests.pop_front();
  const std::size_t bytes = request.message.ByteSizeLong();
  queue.bytes -= bytes;
  bytes_ -= bytes;
  --size_;
  request.turn = ++popped_;
  if (queue.requests.empty()) {
    queues_.erase(peer);
  } else {
    turns_.push_back(peer);
  }
  return request;
}

std::size_t Inbox::size() const {
  const std::scoped_lock lock(mutex_);
  return size_;
}

}  // namespace cairn::server
