#include "sim/worldgen/tiles/micro_step.hpp"

#include "sim/worldgen/tiles/dice.hpp"
#include "sim/worldgen/tiles/tile_index.hpp"

namespace cairn::tiles {
namespace {

class Tiler {
 public:
  Tiler(const TileSet& set, const RoomMap& map, const Pins& pins, std::uint64_t seed)
      : set_(set), map_(map), pins_(pins), seed_(seed), index_(set, map), table_(map.size()) {}

  TileTable run() && {
    for (const RoomPos pos : pinned_rooms()) place(pos, pinned_candidates(pos));
    for (const RoomPos pos : map_.places()) {
      if (!table_.has(pos)) place(pos, indexed_candidates(pos));
    }
    return std::move(table_);
  }

 private:
  /// The narrowest pins first, since a family can adapt to a single tile and not the other way round.
  [[nodiscard]] std::vector<RoomPos> pinned_rooms() const {
    std::vector<std::pair<std::size_t, RoomPos>> by_breadth;
    for (const auto& [pos, pin] : pins_) {
      by_breadth.emplace_back(set_.named(pin.tile).size() * (pin.turn ? 1 : side_count), pos);
    }
    std::ranges::sort(by_breadth);
    std::vector<RoomPos> rooms(by_breadth.size());
    std::ranges::transform(by_breadth, rooms.begin(), [](const auto& ranked) { return ranked.second; });
    return rooms;
  }

  [[nodiscard]] Key asked_by(RoomPos pos) const {
    Key key{map_[pos].landscape, map_[pos].path};
    for (int face = 0; face < face_count; ++face) {
      const auto other = neighbour(map_, pos, face);
      if (other && table_.has(*other)) key.meet(face, set_.key_of(table_[*other]));
      if (!other && face != stair_face) key.edges[face] = set_.border;
    }
    return key;
  }

  [[nodiscard]] const Candidates& indexed_candidates(RoomPos pos) const {
    const Key asked = asked_by(pos);
    const Candidates& candidates = index_.fitting(asked);
    if (!candidates.empty()) return candidates;
    throw TileError("no tile fits room " + room_text(pos) + ", which needs landscape " +
                    set_.landscapes[asked.landscape].name + ", " + set_.describe(asked));
  }

  [[nodiscard]] Candidates pinned_candidates(RoomPos pos) const {
    const Pin& pin = pins_.at(pos);
    const Key asked = asked_by(pos);
    const std::vector<std::uint16_t> named = set_.named(pin.tile);
    Candidates candidates;
    for (const std::uint16_t id : named) {
      const Tile& tile = set_.tiles()[id];
      for (int turn = 0; turn < tile.turns(); ++turn) {
        const Choice choice{id, static_cast<std::uint8_t>(turn)};
        if (pin.turn.value_or(turn) != turn || !set_.key_of(choice).suits(asked)) continue;
        candidates.add(choice, std::max(tile.weight, 1));
      }
    }
    if (!candidates.empty()) return candidates;
    std::string problem = "the tile '" + pin.tile + "'";
    if (pin.turn) problem += " at turn " + std::to_string(*pin.turn);
    problem += " does not fit room " + room_text(pos) + ", which needs " + set_.describe(asked);
    if (named.size() == 1) {
      const Tile& tile = set_.tiles()[named.front()];
      problem += "; it has " + set_.describe(tile.key.turned(tile.rotates ? pin.turn.value_or(0) : 0));
      if (!tile.rotates) problem += ", and does not rotate";
    }
    throw TileError(problem);
  }

  /// Looks one room ahead, so that a landscape with few edge types can lie beside one with many. If every candidate
  /// leaves a neighbour without a tile, one is placed all the same, and that neighbour names the key that it lacks.
  void place(RoomPos pos, const Candidates& candidates) {
    std::vector<std::pair<int, Key>> waiting;
    for (int face = 0; face < face_count; ++face) {
      const auto other = neighbour(map_, pos, face);
      if (other && !table_.has(*other) && !pins_.contains(*other)) waiting.emplace_back(facing(face), asked_by(*other));
    }
    const auto leaves_a_fit = [&](Choice choice) {
      return std::ranges::all_of(waiting, [&](std::pair<int, Key> next) {
        next.second.meet(next.first, set_.key_of(choice));
        return !index_.fitting(next.second).empty();
      });
    };
    table_.set(pos, candidates.pick(roll(seed_, Purpose::tile, pos)));
    if (leaves_a_fit(table_[pos])) return;
    Candidates better;
    for (const Candidates::Entry& entry : candidates.entries()) {
      if (leaves_a_fit(entry.choice)) better.add(entry.choice, entry.weight);
    }
    if (!better.empty()) table_.set(pos, better.pick(roll(seed_, Purpose::second_tile, pos)));
  }

  const TileSet& set_;
  const RoomMap& map_;
  const Pins& pins_;
  std::uint64_t seed_;
  TileIndex index_;
  TileTable table_;
};

}  // namespace

TileTable choose_tiles(const TileSet& set, const RoomMap& map, const Pins& pins, std::uint64_t seed) {
  return Tiler(set, map, pins, seed).run();
}

}  // namespace cairn::tiles
