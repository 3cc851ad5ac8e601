#include "server/net/inbox.hpp"

#include <algorithm>

#include "server/limits.hpp"

namespace cairn::server {

void Inbox::count(Queue& queue, const Request& request, int sign) {
  queue.bytes += sign * request.bytes;
  queue.memory += sign * request.memory;
  memory_ += sign * request.memory;
  size_ += sign;
}

bool Inbox::has_room_for(const Request& request) const {
  constexpr std::size_t half = limits::all_waiting_memory / 2;
  if (memory_ + request.memory <= half) return true;
  // The other half is kept for clients that have little waiting, so that a few cannot shut out the rest.
  const auto own = queues_.find(request.from.get());
  const std::size_t wanted = request.memory + (own != queues_.end() ? own->second.memory : 0);
  return memory_ + request.memory <= limits::all_waiting_memory && wanted <= half / 4 / (queues_.size() + 1);
}

bool Inbox::push(Request request) {
  request.bytes = request.message.ByteSizeLong();
  const bool is_small = request.bytes <= limits::small_request_bytes || request.message.has_hello();
  request.memory = is_small ? 0 : request.message.SpaceUsedLong();
  const std::scoped_lock lock(mutex_);
  if (is_small && request.message.has_input()) {
    if (++input_counts_[request.from.get()] > limits::waiting_inputs) return false;
    inputs_.push_back(std::move(request));
    return true;
  }
  if (!is_small && !has_room_for(request)) return false;
  Queue& queue = queues_[request.from.get()];
  if (queue.requests.empty()) {
    turns_.push_back(request.from.get());
  } else if (queue.requests.size() >= limits::waiting_requests ||
             queue.bytes + request.bytes > limits::waiting_request_bytes ||
             queue.memory + request.memory > limits::waiting_memory) {
    return false;
  }
  request.round = round_;
  count(queue, request, 1);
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
  count(queue, request, -1);
  request.turn = ++popped_;
  if (queue.requests.empty()) {
    queues_.erase(peer);
  } else {
    turns_.push_back(peer);
  }
  return request;
}

std::vector<Request> Inbox::take_inputs() {
  const std::scoped_lock lock(mutex_);
  input_counts_.clear();
  return std::exchange(inputs_, {});
}

void Inbox::put_back(Request request, bool was_served) {
  const std::scoped_lock lock(mutex_);
  const Peer* peer = request.from.get();
  Queue& queue = queues_[peer];
  // If it has more, it is at or near the end of the line.
  if (!queue.requests.empty()) turns_.erase(std::ranges::find(turns_.rbegin(), turns_.rend(), peer).base() - 1);
  (was_served ? served_ : passed_over_).push_back(peer);
  count(queue, request, 1);
  queue.requests.push_front(std::move(request));
}

std::uint64_t Inbox::begin_round() {
  const std::scoped_lock lock(mutex_);
  turns_.insert(turns_.begin(), passed_over_.begin(), passed_over_.end());
  turns_.insert(turns_.end(), served_.begin(), served_.end());
  passed_over_.clear();
  served_.clear();
  return ++round_;
}

bool Inbox::holds(const Peer& peer) const {
  const std::scoped_lock lock(mutex_);
  return queues_.contains(&peer);
}

std::size_t Inbox::size() const {
  const std::scoped_lock lock(mutex_);
  return size_;
}

}  // namespace cairn::server
