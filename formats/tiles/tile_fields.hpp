#pragma once

#include "formats/text/field.hpp"
#include "sim/worldgen/tiles/room_map.hpp"

namespace cairn::formats {

/// Runs `work`, and lays any tiles::TileError at this field's door.
template <class Work>
auto blaming(const Field& field, Work work, const std::string& preface = {}) {
  try {
    return work();
  } catch (const tiles::TileError& error) {
    field.refuse(preface + error.what());
  }
}

inline std::vector<Field> at_most(const Field& list, std::size_t limit, std::string_view expected) {
  std::vector<Field> items = list.items(expected);
  if (items.size() > limit) items[limit].refuse("passes the limit of " + std::to_string(limit) + " in this list");
  return items;
}

inline std::vector<std::string> read_storeys(const Field& list) {
  std::vector<std::string> storeys;
  for (const Field& storey : list.items("a list of texts, one for each storey")) storeys.push_back(storey.text());
  return storeys;
}

}  // namespace cairn::formats
