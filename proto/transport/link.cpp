#include "proto/transport/link.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <map>
#include <mutex>

namespace cairn::proto {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using boost::system::error_code;

template <class Stream>
class StreamLink : public Link {
 public:
  template <class... More>
  explicit StreamLink(Socket socket, More&... more) : stream_(std::move(socket), more...) {}

  void read_some(asio::mutable_buffer into, Done done) override { stream_.async_read_some(into, std::move(done)); }
  void write(std::string_view bytes, Done done) override {
    asio::async_write(stream_, asio::buffer(bytes), std::move(done));
  }

 protected:
  Stream stream_;
};

class PlainLink final : public StreamLink<Link::Socket> {
 public:
  using StreamLink::StreamLink;
  Socket& socket() override { return stream_; }
};

class TlsLink final : public StreamLink<ssl::stream<Link::Socket>> {
 public:
  TlsLink(Socket socket, ssl::context& context, ssl::stream_base::handshake_type side)
      : StreamLink(std::move(socket), context), side_(side) {}

  void expect_name(const std::string& host) {
    SSL* session = stream_.native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
    SSL_set1_host(session, host.c_str());
    SSL_set_tlsext_host_name(session, host.c_str());
  }
  Socket& socket() override { return stream_.next_layer(); }
  void open(Done done) override {
    stream_.async_handshake(side_, [done = std::move(done)](error_code error) { done(error, 0); });
  }

 private:
  ssl::stream_base::handshake_type side_;
};

std::shared_ptr<ssl::context> make_context() {
  auto context = std::make_shared<ssl::context>(ssl::context::tls);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  // Or OpenSSL would ask for a key's password on the terminal.
  context->set_password_callback([](auto, auto) { return std::string(); });
  return context;
}

void load(const std::string& what, const std::string& file, const std::function<void()>& read) try {
  read();
} catch (const boost::system::system_error& error) {
  const int reason = access(file.c_str(), R_OK) != 0 ? errno : 0;
  throw std::invalid_argument("cannot use " + file + " as " + what + ": " +
                              (reason != 0 ? std::generic_category().message(reason) : error.code().message()));
}

/// Kept, since reading the system's authorities takes longer than a handshake.
std::shared_ptr<ssl::context> trusting(const std::string& ca_file) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<ssl::context>> contexts;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<ssl::context> context = contexts[ca_file].lock();
  if (context) return context;
  context = make_context();
  context->set_verify_mode(ssl::verify_peer);
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context->native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
  load("a certificate to trust", ca_file,
       [&] { ca_file.empty() ? context->set_default_verify_paths() : context->load_verify_file(ca_file); });
  contexts[ca_file] = context;
  return context;
}

std::unique_ptr<Link> make_plain(Link::Socket socket) { return std::make_unique<PlainLink>(std::move(socket)); }

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): other links keep the handler.
void Link::finish(Done done) {
  error_code error;
  socket().shutdown(Socket::shutdown_send, error);
  done(error, 0);
}

void Link::close() {
  error_code ignored;
  socket().close(ignored);
}

void Link::dial(const Address& server, std::function<bool()> wanted, Done done) {
  const auto resolver = std::make_shared<asio::ip::tcp::resolver>(socket().get_executor());
  auto connected = [this, done](error_code error, const auto&) {
    if (error) return done(error, 0);
    socket().set_option(asio::ip::tcp::no_delay(true), error);
    open(done);
  };
  resolver->async_resolve(server.host, std::to_string(server.port),
                          [this, resolver, connected, wanted = std::move(wanted), done = std::move(done)](
                              error_code error, const auto& endpoints) {
                            if (error || !wanted()) return done(error ? error : asio::error::operation_aborted, 0);
                            asio::async_connect(socket(), endpoints, connected);
                          });
}

LinkMaker server_links(const std::optional<Identity>& identity) {
  if (!identity) return make_plain;
  const auto context = make_context();
  load("a PEM certificate", identity->certificate_file,
       [&] { context->use_certificate_chain_file(identity->certificate_file); });
  load("its PEM key, without a password", identity->key_file,
       [&] { context->use_private_key_file(identity->key_file, ssl::context::pem); });
  if (SSL_CTX_check_private_key(context->native_handle()) != 1) {
    throw std::invalid_argument(identity->key_file + " is not the key of " + identity->certificate_file);
  }
  return [context](Link::Socket socket) {
    return std::make_unique<TlsLink>(std::move(socket), *context, ssl::stream_base::server);
  };
}

LinkMaker client_links(const std::optional<Trust>& trust, const std::string& host) {
  if (!trust) return make_plain;
  return [context = trust->verify ? trusting(trust->ca_file) : make_context(), host](Link::Socket socket) {
    auto link = std::make_unique<TlsLink>(std::move(socket), *context, ssl::stream_base::client);
    link->expect_name(host);
    return link;
  };
}

}  // namespace cairn::proto
