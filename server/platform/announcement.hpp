#pragma once

#include <vector>

#include "proto/transport/address.hpp"

namespace cairn::server {

/// Tells `cairn health` where a server's HTTP port is, when a flag has moved it from where the variables say. It is the
/// name of an abstract socket, so it needs no folder, is seen within one container only, and ends with the process.
class Announcement {
 public:
  struct Place {
    proto::Address address;
    bool tls = false;
  };

  /// Does nothing where there are no such sockets.
  Announcement(const Place& expected, const Place& actual);
  ~Announcement();
  Announcement(const Announcement&) = delete;
  Announcement& operator=(const Announcement&) = delete;

  /// Of the servers that are not where they were expected. Any local user can make an announcement, so send no secret
  /// there.
  static std::vector<Place> read(const Place& expected);

 private:
  int socket_;
};

}  // namespace cairn::server
