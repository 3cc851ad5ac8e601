#include "server/observe/logging.hpp"

#include <google/protobuf/stubs/logging.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "formats/text/text.hpp"
#include "server/access/allowance.hpp"

namespace cairn::server {
namespace {

bool logs_json = false;

class JsonMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm&, spdlog::memory_buf_t& line) override {
    const std::string quoted = nlohmann::json(std::string(entry.payload.begin(), entry.payload.end()))
                                   .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    line.append(quoted);
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

/// Protobuf would write to standard error by itself, once for each bad message that a client sends.
void log_for_protobuf(google::protobuf::LogLevel level, const char*, int, const std::string& message) {
  constexpr double lines_per_second = 1;
  static std::mutex mutex;
  static Allowance lines;
  const std::scoped_lock lock(mutex);
  if (level == google::protobuf::LOGLEVEL_FATAL) return spdlog::error("Protobuf: {}", formats::escaped(message));
  if (lines.take_one(lines_per_second, Clock::now())) spdlog::warn("Protobuf: {}", formats::escaped(message));
}

}  // namespace

void start_logging(const std::string& format, const std::string& level) {
  const auto logger =
      std::make_shared<spdlog::logger>("cairn", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
  logger->set_level(spdlog::level::from_str(level));
  logs_json = format == "json";
  if (logs_json) {
    auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
    formatter->add_flag<JsonMessage>('*').set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})");
    logger->set_formatter(std::move(formatter));
  }
  spdlog::set_default_logger(logger);
  google::protobuf::SetLogHandler(log_for_protobuf);
}

void report_failure(const char* reason) {
  if (logs_json) return spdlog::error("{}", reason);
  std::fprintf(stderr, "cairn: %s\n", reason);
}

}  // namespace cairn::server
