#include "server/access/secrets.hpp"

#include <openssl/rand.h>
#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <vector>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"

namespace cairn::server {

void fill_at_random(void* bytes, std::size_t size) {
  if (RAND_bytes(static_cast<unsigned char*>(bytes), static_cast<int>(size)) != 1)
    throw std::runtime_error("the system has no randomness");
}

std::string random_hex(std::size_t bytes) {
  std::vector<std::uint8_t> random(bytes);
  fill_at_random(random.data(), random.size());
  return fmt::format("{:02x}", fmt::join(random, ""));
}

std::string read_key_file(const std::filesystem::path& file, const std::string& flag) {
  constexpr std::size_t most_bytes = 16 << 10;
  std::error_code error;
  // Without the name, which may be the secret itself.
  if (!exists(file, error))
    throw formats::InputError(flag + " must name a file that holds the key, and it cannot be found");
  std::string key = formats::read_file(file, most_bytes);
  if (key.starts_with("\xFF\xFE") || key.starts_with("\xFE\xFF"))
    throw formats::InputError(formats::shown(file) + " must be saved as UTF-8");
  return key;
}

std::string trim_key(std::string key) {
  if (key.starts_with(formats::byte_order_mark)) key.erase(0, formats::byte_order_mark.size());
  key.erase(key.find_last_not_of(" \t\r\n") + 1);
  return key;
}

std::filesystem::path write_private_draft(const std::filesystem::path& file, std::string_view text) {
  std::string draft = file.string() + "-XXXXXX";
  const int descriptor = mkstemp(draft.data());  // With mode 0600 from the start.
  if (descriptor < 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to " + formats::shown(file.parent_path()));
  close(descriptor);
  formats::write_file(draft, text);
  formats::sync_to_disk(draft);
  return draft;
}

}  // namespace cairn::server
