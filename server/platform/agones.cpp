#include "server/platform/agones.hpp"

#include <spdlog/spdlog.h>

#include "formats/input_error.hpp"
#include "server/net/http_call.hpp"

namespace cairn::server {
namespace {

constexpr std::chrono::milliseconds time_to_answer{500};

}  // namespace

std::unique_ptr<Agones> Agones::from_environment(std::function<bool()> is_alive, std::function<bool()> is_ready) try {
  const char* port = std::getenv("AGONES_SDK_HTTP_PORT");
  if (port == nullptr || *port == '\0') return nullptr;
  // By number, since a bare root has no /etc/hosts to say what `localhost` is.
  return std::make_unique<Agones>(proto::Address::parse(std::string("127.0.0.1:") + port), std::move(is_alive),
                                  std::move(is_ready));
} catch (const std::invalid_argument&) {
  throw formats::InputError("AGONES_SDK_HTTP_PORT must be a port, from 0 to 65535");
}

Agones::Agones(proto::Address sidecar, std::function<bool()> is_alive, std::function<bool()> is_ready)
    : sidecar_(std::move(sidecar)),
      is_alive_(std::move(is_alive)),
      is_ready_(std::move(is_ready)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

bool Agones::post(const std::string& path, std::chrono::milliseconds timeout) {
  const HttpReply reply = HttpCall{sidecar_, path, timeout, "{}"}.make();
  const bool taken = reply.status / 100 == 2;
  if (!std::exchange(complained_, !taken) && !taken) {
    spdlog::warn("the Agones sidecar at {} did not take {}, which will be tried again: {}", sidecar_.text(), path,
                 reply.status == 0 ? reply.body : "status " + std::to_string(reply.status));
  }
  return taken;
}

void Agones::work(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  bool said_ready = false;
  for (auto health_due = Clock::now(); !stop.stop_requested();
       sleeper.wait_for(lock, stop, retry_period, [] { return false; })) {
    if (Clock::now() >= health_due && is_alive_() && post("/health", time_to_answer))
      health_due = Clock::now() + health_period;
    // Once only: saying it again would take an allocated server back from its match.
    if (said_ready || stop.stop_requested() || !is_ready_()) continue;
    said_ready = post("/ready", time_to_answer);
    if (said_ready) spdlog::info("told Agones that the server is ready");
  }
}

void Agones::shut_down() {
  thread_ = {};
  constexpr std::chrono::milliseconds slice{100};
  for (int attempt = 0; attempt < 3 && !post("/shutdown", slice); ++attempt) std::this_thread::sleep_for(slice);
}

}  // namespace cairn::server
