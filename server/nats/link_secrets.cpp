#include "server/nats/link_secrets.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"
#include "server/nats/seal.hpp"

namespace cairn::server {
namespace {

constexpr std::size_t most_key_file_bytes = 16 << 10;

std::string read_gateway_key(const std::filesystem::path& file) {
  std::error_code error;
  // Without the name, which may be the secret itself.
  if (!exists(file, error))
    throw formats::InputError("--gateway-key must name a file that holds the key, and it cannot be found");
  std::string key = formats::read_file(file, most_key_file_bytes);
  if (key.starts_with("\xFF\xFE") || key.starts_with("\xFE\xFF"))
    throw formats::InputError(formats::shown(file) + " must be saved as UTF-8");
  if (key.starts_with(formats::byte_order_mark)) key.erase(0, formats::byte_order_mark.size());
  key.erase(key.find_last_not_of(" \t\r\n") + 1);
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

/// It appears whole, and of several worlds that start at once the first makes it.
void make_local_key() {
  std::string draft = local_key_file().string() + "-XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return;
  const std::string key = random_key(),
                    text = fmt::format("{:02x}\n", fmt::join(std::vector<std::uint8_t>(key.begin(), key.end()), ""));
  std::error_code exists_already;
  if (write(descriptor, text.data(), text.size()) == std::ssize(text))
    std::filesystem::create_hard_link(draft, local_key_file(), exists_already);
  close(descriptor);
  unlink(draft.c_str());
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
  if (!read_local_key()) make_local_key();
  if (const std::optional<std::string> key = read_local_key()) return {*key};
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
