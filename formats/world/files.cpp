#include "formats/world/files.hpp"

#include <SQLiteCpp/Exception.h>
#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "proto/framing.hpp"

namespace cairn::formats {

std::string shown(const std::filesystem::path& path) { return formats::escaped(path.string()); }

void reading(const std::filesystem::path& path, const std::function<void()>& read) {
  const auto damage = [&](const std::exception& error) {
    return formats::InputError(fmt::format("{} is damaged: {}", shown(path), formats::escaped(error.what())));
  };
  try {
    read();
  } catch (const proto::Malformed& error) {
    throw damage(error);
  } catch (const std::invalid_argument& error) {
    throw damage(error);
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB) throw damage(error);
    throw std::runtime_error(fmt::format("cannot read {} as user {}: {}", shown(path), geteuid(), error.what()));
  }
}

void writing(const std::filesystem::path& path, const std::function<void()>& write) try {
  write();
} catch (const SQLite::Exception& error) {
  throw std::runtime_error(fmt::format("cannot write {} as user {}: {}", shown(path), geteuid(), error.what()));
}

void require_readable_version(const std::filesystem::path& path, std::uint32_t found, std::uint32_t newest) {
  if (found <= newest) return;
  throw formats::InputError(fmt::format(
      "{} is in format version {}, from a newer Cairn; this one reads up to version {}", shown(path), found, newest));
}

bool starts_with(const std::filesystem::path& path, std::string_view magic) {
  std::string start(magic.size(), '\0');
  return is_regular_file(path) && std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
         start == magic;
}

void require_replaceable(const std::filesystem::path& path, std::string_view magic, std::string_view kind) {
  if (is_directory(path)) throw formats::InputError(shown(path) + " is a folder, not a file");
  const bool is_of_kind =
      starts_with(path, magic) || starts_with(path, std::string(formats::byte_order_mark).append(magic));
  if (is_regular_file(path) && file_size(path) > 0 && !is_of_kind) {
    throw formats::InputError(fmt::format("{} is not {}, so it will not be replaced", shown(path), kind));
  }
  const std::filesystem::path place = exists(path) ? path : absolute(path).parent_path();
  if (faccessat(AT_FDCWD, place.c_str(), W_OK, AT_EACCESS) != 0) {
    throw formats::InputError(
        fmt::format("cannot write {} as user {}: {}", shown(path), geteuid(), std::strerror(errno)));
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  if (!std::ofstream(path, std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush()) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", shown(path), std::strerror(errno)));
  }
}

void sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot sync " + shown(path));
}

}  // namespace cairn::formats
