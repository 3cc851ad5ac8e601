#pragma once

#include <filesystem>
#include <string>

/// Making secrets, and keeping them in files. No message of these holds one.
namespace cairn::server {

void fill_at_random(void* bytes, std::size_t size);
/// Two digits for each byte.
std::string random_hex(std::size_t bytes);

/// The bytes of a file that was given to `flag`. Throws formats::InputError.
std::string read_key_file(const std::filesystem::path& file, const std::string& flag);
/// Without the byte order mark and the line break that an editor may have added.
std::string trim_key(std::string key);

/// Writes a new file beside `file`, for its owner's eyes only, that can then take its name. Throws std::runtime_error.
std::filesystem::path write_private_draft(const std::filesystem::path& file, std::string_view text);

}  // namespace cairn::server
