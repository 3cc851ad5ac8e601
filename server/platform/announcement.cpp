#include "server/platform/announcement.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <fstream>
#include <stdexcept>
#include <tuple>

namespace cairn::server {
namespace {

constexpr std::string_view plain = "http:", secure = "https:";

std::string text_of(const Announcement::Place& place) {
  return std::string(place.tls ? secure : plain) + place.address.text();
}

std::string prefix_for(const Announcement::Place& expected) { return "cairn/" + text_of(expected) + "/"; }

}  // namespace

Announcement::Announcement(const Place& expected, const Place& actual)
    : socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::string name = '\0' + prefix_for(expected) + text_of(actual);
  if (text_of(expected) == text_of(actual) || name.size() > sizeof address.sun_path) return;
  name.copy(address.sun_path, name.size());
  shutdown(socket_, SHUT_RD);
  std::ignore =
      bind(socket_, reinterpret_cast<const sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + name.size());
}

Announcement::~Announcement() { close(socket_); }

std::vector<Announcement::Place> Announcement::read(const Place& expected) {
  const std::string prefix = "@" + prefix_for(expected);
  std::vector<Place> places;
  std::ifstream sockets("/proc/net/unix");
  for (std::string word; sockets >> word;) {
    if (!word.starts_with(prefix)) continue;
    word.erase(0, prefix.size());
    try {
      places.push_back({proto::Address::parse(word.substr(word.find(':') + 1)), word.starts_with(secure)});
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return places;
}

}  // namespace cairn::server
