#include "server/nats/link_secrets.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "server/access/secrets.hpp"
#include "server/nats/seal.hpp"

namespace cairn::server {
namespace {

std::string read_gateway_key(const std::filesystem::path& file) {
  std::string key = trim_key(read_key_file(file, "--gateway-key"));
  key.erase(0, key.find_first_not_of(" \t\r\n"));
  if (key.size() >= LinkSecrets::shortest) return key;
  throw formats::InputError(fmt::format("{}: a gateway key has at least {} bytes; `openssl rand -hex 32` makes one",
                                        formats::shown(file), LinkSecrets::shortest));
}

std::vector<std::string> read_gateway_keys(const std::vector<std::string>& files) {
  if (files.size() > LinkSecrets::most_keys)
    throw formats::InputError(fmt::format("--gateway-key may be given {} times", LinkSecrets::most_keys));
  std::vector<std::string> keys(files.size());
  std::ranges::transform(files, keys.begin(), read_gateway_key);
  return keys;
}

std::filesystem::path local_key_file() {
  std::error_code error;
  return std::filesystem::temp_directory_path(error) / fmt::format("cairn-gateway-key-{}", geteuid());
}

/// Nothing, unless it is this user's alone. The folder is shared, so another might have put it there.
std::optional<std::string> read_local_key() try {
  struct stat status {};
  if (lstat(local_key_file().c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return std::nullopt;
  }
  return read_gateway_key(local_key_file());
} catch (const formats::InputError&) {
  return std::nullopt;
}

/// It appears whole, and of several worlds that start at once the first makes it. Nothing, if it cannot be kept.
std::optional<std::string> make_local_key() try {
  const std::filesystem::path draft = write_private_draft(local_key_file(), random_hex(LinkSecrets::shortest) + "\n");
  std::error_code exists_already;
  create_hard_link(draft, local_key_file(), exists_already);
  remove(draft);
  return read_local_key();
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace

LinkSecrets::LinkSecrets(const LinkOptions& options, Lobby& lobby)
    : keys_("the gateway keys", options.gateway_keys,
            [files = options.gateway_keys] { return read_gateway_keys(files); }),
      lobby_(lobby),
      salt_("cairn gateways of " + options.world) {}

std::vector<std::string> LinkSecrets::given() {
  const std::shared_ptr<const std::vector<std::string>> keys = keys_.get();
  if (!keys->empty()) return *keys;
  if (const std::vector<std::string> now = lobby_.operators_secrets(); std::exchange(operators_, now) != now) {
    stretched_.clear();
    for (const std::string& secret : now) stretched_.push_back(stretch(secret, salt_));
  }
  return stretched_;
}

std::vector<std::string> LinkSecrets::of_world() {
  if (std::vector<std::string> secrets = given(); !secrets.empty()) return secrets;
  if (const std::optional<std::string> key = read_local_key()) return {*key};
  if (const std::optional<std::string> key = make_local_key()) return {*key};
  throw formats::InputError("gateways need a secret, and none can be kept in " + formats::shown(local_key_file()) +
                            ". Give the world and its gateways a --gateway-key");
}

std::vector<std::string> LinkSecrets::of_gateway() {
  std::vector<std::string> secrets = given();
  if (!keys_.get()->empty()) return secrets;
  if (const std::optional<std::string> key = read_local_key()) secrets.push_back(*key);
  return secrets;
}

}  // namespace cairn::server
