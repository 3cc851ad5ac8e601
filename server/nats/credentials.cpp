// The library can read such a file itself, but not one that was saved on Windows.
#include "server/nats/credentials.hpp"

#include <cstring>
#include <sstream>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"

namespace cairn::server {
namespace {

struct NatsUser {
  std::string jwt, seed;
};

NatsUser read_nats_user(const std::string& file) {
  NatsUser user;
  std::istringstream words(formats::read_file(file, 1 << 20));
  for (std::string word, before; words >> word; before = word) {
    if (user.jwt.empty() && before.starts_with("JWT---")) user.jwt = word;
    if (user.seed.empty() && before.starts_with("SEED---")) user.seed = word;
  }
  if (user.jwt.starts_with("ey") && user.seed.starts_with("SU")) return user;
  throw formats::InputError("--nats-creds: " + formats::shown(file) + " is no NATS credentials file in UTF-8");
}

natsStatus give_jwt(char** jwt, char** complaint, void* file) try {
  *jwt = strdup(read_nats_user(*static_cast<const std::string*>(file)).jwt.c_str());
  return NATS_OK;
} catch (const std::exception& error) {
  *complaint = strdup(error.what());
  return NATS_ERR;
}

natsStatus sign_nonce(char** complaint, unsigned char** signature, int* size, const char* nonce, void* file) try {
  return nats_Sign(read_nats_user(*static_cast<const std::string*>(file)).seed.c_str(), nonce, signature, size);
} catch (const std::exception& error) {
  *complaint = strdup(error.what());
  return NATS_ERR;
}

}  // namespace

void use_credentials_file(natsOptions* options, const std::string& file) {
  read_nats_user(file);
  void* closure = const_cast<std::string*>(&file);
  natsOptions_SetUserCredentialsCallbacks(options, give_jwt, closure, sign_nonce, closure);
}

}  // namespace cairn::server
