#include "server/nats/broker_urls.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "proto/transport/address.hpp"
#include "server/nats/link_options.hpp"

namespace cairn::server {
namespace {

[[noreturn]] void refuse_url(const std::string& problem) { throw formats::InputError("--nats: " + problem); }

std::string without_percent_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    if (byte == '%') {
      const char* digits = text.data() + i + 1;
      if (i + 2 >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
        refuse_url("write a '%' in a password as %25");
      i += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

std::string server_in(std::string_view text) try {
  if (text.ends_with('/')) text.remove_suffix(1);
  const bool has_port = text.find(':') != std::string::npos && !text.ends_with(']');
  const proto::Address address = proto::Address::parse(std::string(text) + (has_port ? "" : ":4222"));
  const auto is_of_a_host = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr(".-_:", c) != nullptr; };
  if (address.port == 0 || !std::ranges::all_of(address.host, is_of_a_host)) throw std::invalid_argument("");
  return address.text();
} catch (const std::invalid_argument&) {
  refuse_url("a URL is like nats://HOST:4222, or tls://USER:PASSWORD@HOST:4222");
}

}  // namespace

BrokerUrls::BrokerUrls(std::span<const std::string> urls) {
  if (urls.size() > LinkOptions::most_urls)
    refuse_url("give " + std::to_string(LinkOptions::most_urls) + " URLs at most");
  std::string_view credentials;
  for (std::string_view url : urls) {
    url.remove_prefix(std::min(url.find_first_not_of(" \t\r\n"), url.size()));
    url = url.substr(0, url.find_last_not_of(" \t\r\n") + 1);
    if (const std::size_t end = url.find("://"); end != std::string::npos) {
      const std::string scheme = formats::lower_case(url.substr(0, end));
      if (scheme != "nats" && scheme != "tls") refuse_url("a URL starts with nats:// or tls://");
      tls |= scheme == "tls";
      url.remove_prefix(end + 3);
    }
    if (const std::size_t at = url.rfind('@'); at != std::string::npos) {
      if (!credentials.empty() && credentials != url.substr(0, at)) refuse_url("the URLs have different credentials");
      credentials = url.substr(0, at);
      url.remove_prefix(at + 1);
    }
    servers.push_back(server_in(url));
  }
  const std::size_t colon = credentials.find(':');
  (colon == std::string::npos ? token : user) = without_percent_escapes(credentials.substr(0, colon));
  if (colon != std::string::npos) password = without_percent_escapes(credentials.substr(colon + 1));
}

}  // namespace cairn::server
