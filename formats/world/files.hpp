#pragma once

#include <filesystem>
#include <functional>
#include <string>

/// What all of Cairn's own files have in common.
namespace cairn::formats {

/// Safe to put in a message.
std::string shown(const std::filesystem::path& path);

/// Runs `read`, and turns any complaint about the contents into a formats::InputError that names the file.
void reading(const std::filesystem::path& path, const std::function<void()>& read);
/// Runs `write`, and has any failure name the file.
void writing(const std::filesystem::path& path, const std::function<void()>& write);
/// Throws formats::InputError.
void require_readable_version(const std::filesystem::path& path, std::uint32_t found, std::uint32_t newest);

/// Whether a file starts with these bytes.
bool starts_with(const std::filesystem::path& path, std::string_view magic);
/// Throws formats::InputError if writing here would destroy anything but an earlier file of the same kind, or could
/// not succeed.
void require_replaceable(const std::filesystem::path& path, std::string_view magic, std::string_view kind);
/// Throws std::runtime_error.
void write_file(const std::filesystem::path& path, std::string_view bytes);
/// Waits until a file, or a folder's list of names, is on disk. Throws std::system_error.
void sync_to_disk(const std::filesystem::path& path);

}  // namespace cairn::formats
