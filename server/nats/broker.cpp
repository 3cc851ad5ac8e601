// Any call of the NATS library may wait for a broker that does not read. So all of them are made on one thread, which
// takes its errands from a bounded queue.
#include "server/nats/broker.hpp"

#include <nats/nats.h>
#include <spdlog/spdlog.h>

#include <condition_variable>
#include <thread>
#include <unordered_map>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "server/nats/broker_urls.hpp"
#include "server/nats/credentials.hpp"

namespace cairn::server {
namespace {

constexpr std::size_t most_queued_bytes = std::size_t{32} << 20;
/// A broker that is frozen is given up after these, well within the time that a link may be silent.
constexpr int ping_ms = 1000, unanswered_pings = 3, socket_timeout_ms = 2000, retry_ms = 250;

using NatsOptions = std::unique_ptr<natsOptions, decltype(&natsOptions_Destroy)>;
using NatsConnection = std::unique_ptr<natsConnection, decltype(&natsConnection_Destroy)>;
using NatsSubscription = std::unique_ptr<natsSubscription, decltype(&natsSubscription_Destroy)>;

/// The library's words for this thread's last error, without the place in its source that they begin with.
std::string last_nats_error(natsStatus status) {
  const char* last = nats_GetLastError(nullptr);
  const std::string_view text = last != nullptr && *last != '\0' ? last : natsStatus_GetText(status);
  const std::size_t start = text.starts_with('(') ? text.find("): ") : std::string::npos;
  return formats::escaped(start == std::string::npos ? text : text.substr(start + 3));
}

void require_nats(natsStatus status, const std::string& what = "--nats") {
  if (status != NATS_OK) throw formats::InputError(what + ": " + last_nats_error(status));
}

void set_credentials(natsOptions* to, const LinkOptions& options, const BrokerUrls& urls) {
  if (!urls.user.empty()) require_nats(natsOptions_SetUserInfo(to, urls.user.c_str(), urls.password.c_str()));
  if (!urls.token.empty()) require_nats(natsOptions_SetToken(to, urls.token.c_str()));
  if (!options.credentials_file.empty()) use_credentials_file(to, options.credentials_file);
  if (options.certificate_file.empty() != options.key_file.empty())
    throw formats::InputError("--nats-cert and --nats-key need each other");
  if (urls.tls || !(options.ca_file + options.key_file).empty()) require_nats(natsOptions_SetSecure(to, true));
  if (!options.ca_file.empty())
    require_nats(natsOptions_LoadCATrustedCertificates(to, options.ca_file.c_str()), "--nats-ca");
  if (!options.key_file.empty()) {
    require_nats(natsOptions_LoadCertificatesChain(to, options.certificate_file.c_str(), options.key_file.c_str()),
                 "--nats-cert");
  }
}

NatsOptions make_nats_options(const LinkOptions& options, const std::string& name) {
  const BrokerUrls urls(options.urls);
  natsOptions* to = nullptr;
  require_nats(natsOptions_Create(&to));
  NatsOptions owned(to, natsOptions_Destroy);
  std::vector<const char*> servers;
  for (const std::string& server : urls.servers) servers.push_back(server.c_str());
  set_credentials(to, options, urls);
  for (const natsStatus status :
       {natsOptions_SetServers(to, servers.data(), static_cast<int>(servers.size())),
        natsOptions_SetName(to, name.c_str()), natsOptions_SetNoEcho(to, true),
        // Otherwise each subscription has a thread, and there is no order between them.
        natsOptions_UseGlobalMessageDelivery(to, true), natsOptions_SetPingInterval(to, ping_ms),
        natsOptions_SetMaxPingsOut(to, unanswered_pings), natsOptions_SetTimeout(to, socket_timeout_ms),
        natsOptions_SetWriteDeadline(to, socket_timeout_ms), natsOptions_SetReconnectWait(to, retry_ms),
        natsOptions_SetReconnectJitter(to, retry_ms, retry_ms)}) {
    require_nats(status);
  }
  return owned;
}

}  // namespace

class Broker::State {
 public:
  struct Errand {
    enum class Kind : std::uint8_t { publish, subscribe, unsubscribe } kind;
    std::string subject, bytes{};
  };

  State(LinkOptions options, const std::string& name, LinkMetrics& metrics)
      : given_(std::move(options)), options_(make_nats_options(given_, name)), metrics_(&metrics) {
    natsOptions_SetDisconnectedCB(options_.get(), on_change, this);
    natsOptions_SetReconnectedCB(options_.get(), on_change, this);
    natsOptions_SetClosedCB(options_.get(), on_change, this);
    natsOptions_SetErrorHandler(options_.get(), on_error, this);
    thread_ = std::thread([this] { run(); });
  }

  void add(Errand errand) {
    const std::scoped_lock lock(mutex_);
    if (errand.kind == Errand::Kind::publish) {
      if (!is_connected) return;
      if (queued_bytes_ > most_queued_bytes) return metrics_->dropped.Increment();
      metrics_->sent_bytes.Increment(static_cast<double>(errand.bytes.size()));
    }
    queued_bytes_ += sizeof errand + errand.bytes.size();
    errands_.push_back(std::move(errand));
    changed_.notify_all();
  }

  void deliver_to(Receiver receiver) {
    const std::scoped_lock lock(delivery_mutex_);
    receiver_ = std::move(receiver);
  }

  void stop() {
    deliver_to({});
    std::unique_lock lock(mutex_);
    metrics_ = nullptr;
    changed_.notify_all();
    const bool has_ended = changed_.wait_for(lock, std::chrono::milliseconds(700), [&] { return has_ended_; });
    lock.unlock();
    has_ended ? thread_.join() : thread_.detach();
  }

  std::atomic<bool> is_connected = false;

 private:
  static void on_message(natsConnection*, natsSubscription*, natsMsg* message, void* closure) {
    State& state = *static_cast<State*>(closure);
    const std::unique_ptr<natsMsg, decltype(&natsMsg_Destroy)> owned(message, natsMsg_Destroy);
    const std::string_view bytes(natsMsg_GetData(message), natsMsg_GetDataLength(message));
    const std::scoped_lock lock(state.delivery_mutex_);
    if (!state.receiver_) return;
    state.metrics_->received_bytes.Increment(static_cast<double>(bytes.size()));
    state.receiver_(natsMsg_GetSubject(message), bytes);
  }

  static void on_change(natsConnection*, void* closure) {
    State& state = *static_cast<State*>(closure);
    const std::scoped_lock lock(state.mutex_);
    state.has_news_ = true;
    state.changed_.notify_all();
  }

  static void on_error(natsConnection* connection, natsSubscription*, natsStatus status, void* closure) {
    const char* text = nullptr;
    natsConnection_GetLastError(connection, &text);
    static_cast<State*>(closure)->complain(
        "NATS says: " + formats::escaped(text != nullptr && *text != '\0' ? text : natsStatus_GetText(status)));
  }

  void complain(const std::string& complaint) {
    constexpr std::chrono::seconds between_repeats{60}, between_others{1};
    const auto now = std::chrono::steady_clock::now();
    const std::scoped_lock lock(mutex_);
    if (metrics_ == nullptr || now - complained_at_ < (complaint == complaint_ ? between_repeats : between_others))
      return;
    complained_at_ = now;
    spdlog::error("{}", complaint_ = complaint);
  }

  void start_subscription(const std::string& subject) {
    natsSubscription* made = nullptr;
    if (connection_) natsConnection_Subscribe(&made, connection_.get(), subject.c_str(), on_message, this);
    subscriptions_.insert_or_assign(subject, NatsSubscription(made, natsSubscription_Destroy));
  }

  /// The library reconnects by itself, but gives up in the end, and at once if it is turned away.
  void connect() {
    for (auto& [subject, subscription] : subscriptions_) subscription.reset();
    connection_.reset();
    natsConnection* made = nullptr;
    if (const natsStatus status = natsConnection_Connect(&made, options_.get()); status != NATS_OK)
      return complain("cannot connect to NATS, but will keep trying: " + last_nats_error(status));
    connection_.reset(made);
    if (std::cmp_less(natsConnection_GetMaxPayload(made), message_bytes)) {
      connection_.reset();
      return complain("NATS needs a max_payload of at least 64 KiB");
    }
    for (const auto& [subject, subscription] : subscriptions_) start_subscription(subject);
  }

  void note_status() {
    // Empty unless it is connected. The library may have moved to another node before anything was noticed here.
    std::array<char, 256> url{};
    if (connection_) natsConnection_GetConnectedUrl(connection_.get(), url.data(), url.size());
    if (url_ == url.data()) return;
    const std::string earlier = std::exchange(url_, url.data());
    is_connected = !url_.empty();
    const std::scoped_lock lock(mutex_);
    if (metrics_ == nullptr) return;
    metrics_->connected.Set(is_connected ? 1 : 0);
    if (!earlier.empty()) spdlog::warn("lost the connection to NATS at {}", formats::escaped(earlier));
    if (is_connected) spdlog::info("connected to NATS at {}", formats::escaped(url_));
  }

  void carry_out(const Errand& errand) {
    if (errand.kind == Errand::Kind::subscribe) return start_subscription(errand.subject);
    if (errand.kind == Errand::Kind::unsubscribe) {
      subscriptions_.erase(errand.subject);
    } else if (is_connected && natsConnection_Publish(connection_.get(), errand.subject.c_str(), errand.bytes.data(),
                                                      static_cast<int>(errand.bytes.size())) != NATS_OK) {
      note_status();
    }
  }

  void run() {
    for (bool is_stopping = false; !is_stopping;) {
      if (!connection_ || natsConnection_IsClosed(connection_.get())) {
        note_status();
        std::this_thread::sleep_until(std::exchange(may_connect_at_, {}));
        connect();
        may_connect_at_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(2 * retry_ms);
      }
      note_status();
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return !connection_ || !errands_.empty() || has_news_ || metrics_ == nullptr; });
      is_stopping = metrics_ == nullptr;
      has_news_ = false;
      queued_bytes_ = 0;
      const std::vector<Errand> errands = std::exchange(errands_, {});
      lock.unlock();
      for (const Errand& errand : errands) carry_out(errand);
    }
    if (is_connected) natsConnection_FlushTimeout(connection_.get(), 2 * retry_ms);
    if (connection_) natsConnection_Close(connection_.get());
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    changed_.notify_all();
  }

  // For its own thread.
  const LinkOptions given_;
  NatsOptions options_;
  NatsConnection connection_{nullptr, natsConnection_Destroy};
  std::unordered_map<std::string, NatsSubscription> subscriptions_;
  std::string url_;
  std::chrono::steady_clock::time_point may_connect_at_{};

  std::mutex mutex_;
  std::condition_variable changed_;
  LinkMetrics* metrics_;  ///< Null once it is to stop.
  std::vector<Errand> errands_;
  std::size_t queued_bytes_ = 0;
  bool has_news_ = false, has_ended_ = false;
  std::string complaint_;
  std::chrono::steady_clock::time_point complained_at_{};

  std::mutex delivery_mutex_;
  Receiver receiver_;
  std::thread thread_;
};

Broker::Broker(const LinkOptions& options, const std::string& name, LinkMetrics& metrics)
    : state_(*new State(options, name, metrics)) {}

Broker::~Broker() { state_.stop(); }

void Broker::deliver_to(Receiver receiver) { state_.deliver_to(std::move(receiver)); }

void Broker::publish(std::string subject, std::string bytes) {
  state_.add({State::Errand::Kind::publish, std::move(subject), std::move(bytes)});
}

void Broker::subscribe(std::string subject) { state_.add({State::Errand::Kind::subscribe, std::move(subject)}); }
void Broker::unsubscribe(std::string subject) { state_.add({State::Errand::Kind::unsubscribe, std::move(subject)}); }
bool Broker::is_connected() const { return state_.is_connected; }

}  // namespace cairn::server
