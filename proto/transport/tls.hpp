#pragma once

#include <string>

namespace cairn::proto {

/// Which servers a client believes over TLS.
struct Trust {
  std::string ca_file{};  ///< PEM. Empty for the system's authorities.
  /// Off only for a server on this host, whose certificate names another and may have been replaced on disk.
  bool verify = true;
};

/// A server's certificate chain and private key, as PEM files.
struct Identity {
  std::string certificate_file, key_file;
};

}  // namespace cairn::proto
