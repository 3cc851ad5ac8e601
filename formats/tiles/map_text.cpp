#include "formats/tiles/map_text.hpp"

#include "formats/text/text.hpp"
#include "formats/tiles/tile_limits.hpp"

namespace cairn::formats {
namespace {

using tiles::RoomMap;
using tiles::RoomPos;
using tiles::TileError;

/// A room's letter, its stairs and its way east.
constexpr int map_pitch = 3;
constexpr char no_room = '.';

/// A character of a map that is not a space.
struct Mark {
  char sign = 0;
  RoomPos room;    ///< That it stands at, after or under.
  int offset = 0;  ///< From that room's letter.
  int line = 0, column = 0;

  [[noreturn]] void refuse(const std::string& problem) const {
    const bool ascii = static_cast<unsigned char>(sign) < 0x80;
    throw TileError("storey " + std::to_string(room.y) + ", line " + std::to_string(line) + ", column " +
                    std::to_string(column) + ": " + (ascii ? in_quotes({&sign, 1}) : "a character outside ASCII") +
                    " " + problem);
  }
};

/// Calls `visit(line, number)` for each that is not blank.
template <class Visit>
void for_each_painted_line(std::string_view text, Visit visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (const std::size_t last = line.find_last_not_of(" \t\r"); last != line.npos) {
      visit(line.substr(0, last + 1), number);
    }
  }
}

/// Lines are told apart by what they hold, so blank lines and the indentation that all share do not matter.
void find_marks(std::string_view text, int storey, int pitch, std::vector<Mark>& marks) {
  std::size_t indent = text.size();
  for_each_painted_line(text,
                        [&](std::string_view line, int) { indent = std::min(indent, line.find_first_not_of(" \t")); });
  int row = -1;
  bool after_rooms = false;
  for_each_painted_line(text, [&](std::string_view line, int number) {
    const bool of_rooms = line.find_first_not_of(" \t|") != line.npos;
    if (of_rooms) ++row;
    for (int at = 0; indent + at < line.size(); ++at) {
      const Mark mark{
          line[indent + at], {at / pitch, storey, row}, at % pitch, number, static_cast<int>(indent) + at + 1};
      if (mark.sign == ' ') continue;
      if (mark.room.x >= widest_map || row >= widest_map) {
        mark.refuse("passes the limit of " + std::to_string(widest_map) + " rooms along a side");
      }
      if (mark.sign == '|' && (of_rooms || !after_rooms)) mark.refuse("belongs on one line between two rows of rooms");
      marks.push_back(mark);
    }
    after_rooms = of_rooms;
  });
}

std::vector<Mark> marks_of(std::span<const std::string> storeys, int pitch) {
  if (storeys.empty() || std::ssize(storeys) > most_storeys) {
    throw TileError("must have 1 to " + std::to_string(most_storeys) + " storeys");
  }
  std::vector<Mark> marks;
  for (int storey = 0; storey < std::ssize(storeys); ++storey) find_marks(storeys[storey], storey, pitch, marks);
  return marks;
}

bool is_room_mark(const Mark& mark) { return mark.offset == 0 && mark.sign != '|'; }

RoomMap rooms_of(const std::vector<Mark>& marks, std::span<const tiles::Landscape> landscapes) {
  sim::Box extent;
  for (const Mark& mark : marks) extent = extent.joined({mark.room, mark.room});
  RoomMap map(extent.size());
  for (const Mark& mark : marks) {
    if (!is_room_mark(mark) || mark.sign == no_room) continue;
    const auto found = std::ranges::find(landscapes, mark.sign, &tiles::Landscape::letter);
    if (found == landscapes.end()) mark.refuse("is no landscape's letter; those are " + legend(landscapes));
    map.set(mark.room, {static_cast<tiles::LandscapeId>(found - landscapes.begin())});
  }
  require_stacked(map);
  return map;
}

void paint_door(RoomMap& map, const Mark& mark, int side) {
  if (!map.has(mark.room) || !neighbour(map, mark.room, side)) mark.refuse("must have a room at each end");
  open_side(map, mark.room, side);
}

/// Either end's mark is enough.
void paint_stairs(RoomMap& map, const Mark& mark) {
  const RoomPos foot = mark.sign == '^' ? mark.room : mark.room - sim::up;
  if (!map.has(foot) || !map.has(foot + sim::up)) mark.refuse("must have a room at each end of its stairs");
  if (map[foot].path.stairs == tiles::Stairs::down || map[foot + sim::up].path.stairs == tiles::Stairs::up) {
    mark.refuse("would give a room stairs both up and down");
  }
  add_stairs(map, foot);
}

void require_in_place(const Mark& mark) {
  if (mark.offset == 0 || mark.sign == '-' || (mark.offset == 1 && (mark.sign == '^' || mark.sign == 'v'))) return;
  mark.refuse(
      "is out of place; a room takes three columns, as in 'd--', 'd^-' or 'dv ', and '|' goes under its letter");
}

void paint_way(RoomMap& map, const Mark& mark) {
  if (mark.sign == '^' || mark.sign == 'v') return paint_stairs(map, mark);
  paint_door(map, mark, mark.sign == '-' ? tiles::east : tiles::south);
}

std::string as_painted_line(std::string text) { return text.erase(text.find_last_not_of(' ') + 1) + '\n'; }

}  // namespace

RoomMap parse_map(std::span<const std::string> storeys, std::span<const tiles::Landscape> landscapes) {
  const std::vector<Mark> marks = marks_of(storeys, map_pitch);
  std::ranges::for_each(marks, require_in_place);
  RoomMap map = rooms_of(marks, landscapes);
  for (const Mark& mark : marks) {
    if (!is_room_mark(mark)) paint_way(map, mark);
  }
  require_connected(map);
  return map;
}

RoomMap parse_paint(std::span<const std::string> storeys, std::span<const tiles::Landscape> landscapes) {
  const std::vector<Mark> marks = marks_of(storeys, 1);
  for (const Mark& mark : marks) {
    if (mark.sign == '|' || mark.sign == '-') mark.refuse("is a path, and belongs in 'map', not in 'paint'");
  }
  return rooms_of(marks, landscapes);
}

std::vector<std::string> map_text(const RoomMap& map, std::span<const tiles::Landscape> landscapes) {
  std::vector<std::string> storeys(map.size().y);
  // An upper storey is written no further than it reaches.
  std::vector<sim::Box> extents(storeys.size());
  for (const RoomPos pos : map.places()) extents[pos.y] = extents[pos.y].joined({pos, pos});
  for (int storey = 0; storey < map.size().y; ++storey) {
    const RoomPos last = extents[storey].high;
    for (RoomPos pos{0, storey, 0}; pos.z <= last.z; ++pos.z) {
      std::string rooms, ways_south;
      for (pos.x = 0; pos.x <= last.x; ++pos.x) {
        const tiles::Path path = map.has(pos) ? map[pos].path : tiles::Path{};
        const char way_east = path.leads(tiles::east) ? '-' : ' ';
        rooms += {map.has(pos) ? landscapes[map[pos].landscape].letter : no_room,
                  std::array{way_east, '^', 'v'}[static_cast<int>(path.stairs)], way_east};
        ways_south += path.leads(tiles::south) ? "|  " : "   ";
      }
      storeys[storey] += as_painted_line(rooms);
      if (pos.z < last.z) storeys[storey] += as_painted_line(ways_south);
    }
  }
  return storeys;
}

std::string map_as_toml(const RoomMap& map, std::span<const tiles::Landscape> landscapes) {
  std::string text;
  for (const std::string& storey : map_text(map, landscapes)) {
    text.append(text.empty() ? "map = ['''\n" : "''', '''\n").append(storey);
  }
  return text + "''']\n";
}

std::string legend(std::span<const tiles::Landscape> landscapes) {
  std::string text;
  for (const tiles::Landscape& landscape : landscapes) {
    text.append(text.empty() ? "" : ", ").append(1, landscape.letter).append(" = ").append(landscape.name);
  }
  return text;
}

}  // namespace cairn::formats
