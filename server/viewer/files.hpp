#pragma once

#include <span>
#include <string_view>

namespace cairn::server {

struct EmbeddedFile {
  std::string_view name, bytes;
};

/// The viewer, as it was built into the program. Empty with -DCAIRN_VIEWER=OFF.
std::span<const EmbeddedFile> viewer_files();

}  // namespace cairn::server
