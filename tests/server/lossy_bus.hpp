#pragma once

#include <deque>
#include <list>
#include <random>
#include <set>

#include "server/nats/bus.hpp"

namespace cairn::server {

/// A broker for one thread, which loses, repeats and reorders messages by a seed.
class LossyBus {
 public:
  struct Message {
    std::string subject, bytes;
  };

  struct End final : Bus {
    explicit End(LossyBus& of) : bus(of) {}

    void publish(std::string subject, std::string bytes) override {
      bus.route({std::move(subject), std::move(bytes)}, this);
    }
    void subscribe(std::string subject) override { subjects.insert(subject); }
    void unsubscribe(std::string subject) override { subjects.erase(subject); }
    [[nodiscard]] bool is_connected() const override { return !is_cut_off; }

    [[nodiscard]] bool listens_to(const std::string& subject) const {
      const std::string parent = subject.substr(0, subject.rfind('.'));
      return subjects.contains(subject) || subjects.contains(parent + ".*") ||
             subjects.contains(parent.substr(0, parent.rfind('.')) + ".*.*");
    }
    void deliver(const Receiver& receiver) {
      for (const Message& message : std::exchange(waiting, {})) receiver(message.subject, message.bytes);
    }

    LossyBus& bus;
    std::set<std::string> subjects;
    std::deque<Message> waiting;
    bool is_cut_off = false;
  };

  End& connect() { return ends_.emplace_back(*this); }

  void route(const Message& message, const End* from = nullptr) {
    if (from != nullptr && from->is_cut_off) return;
    if (from != nullptr) published.push_back(message);
    largest = std::max(largest, message.bytes.size());
    for (End& end : ends_) {
      if (&end == from || end.is_cut_off || !end.listens_to(message.subject) || happens(loss)) continue;
      end.waiting.push_back(message);
      if (happens(loss / 4)) end.waiting.push_back(message);
      if (happens(loss / 4)) std::swap(end.waiting.front(), end.waiting.back());
    }
  }

  double loss = 0;
  std::mt19937 random{1};
  std::vector<Message> published;
  std::size_t largest = 0;

 private:
  bool happens(double chance) { return std::bernoulli_distribution(chance)(random); }

  std::list<End> ends_;
};

}  // namespace cairn::server
