#include "server/access/claims.hpp"

#include "core/objects.hpp"
#include "formats/text/text.hpp"

namespace cairn::server {

std::string name_of(v1::Role role) { return formats::short_name(v1::Role_Name(role)); }

std::string cut_to_name(std::string text) {
  std::size_t size = std::min(text.size(), sim::AvatarReport::longest_name);
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  text.resize(size);
  return text;
}

}  // namespace cairn::server
