// Each connected part of the displaced fluid looks for room, cheapest first, through faces and through fluid alone. The
// costs make it rise to its own surface and spread there, before it heaps up or spills from the far side of a new wall.
#include "sim/edits/displacement.hpp"

#include <map>
#include <set>

#include "sim/grid/cell_map.hpp"

namespace cairn::sim {
namespace {

constexpr int step_cost = 1, spill_cost = 8, heap_cost = 16;

/// What the edit does to a cell.
enum class Fate : std::uint8_t { unknown, none, covered, displaced };

struct Note {
  Fate fate = Fate::unknown;
  std::uint32_t search = 0;  ///< The last one to have visited.
};

class Pusher {
 public:
  Pusher(World& world, const Edit& edit) : world_(world), materials_(world.materials()), cells_(world) {
    if (const auto* fill = std::get_if<Fill>(&edit)) survey(*fill);
    if (const auto* place = std::get_if<Place>(&edit)) survey(*place);
    if (const auto* restore = std::get_if<Restore>(&edit)) {
      Place blocks = restore->place;
      std::erase_if(blocks.cells,
                    [&](auto& cell) { return cell.material == outside || materials_.is_fluid(cell.material); });
      survey(blocks);
    }
  }

  /// Returns how many of the spare steps it took.
  std::int64_t push_all(std::int64_t spare) {
    steps_ = spare + Displacement::least_steps + Displacement::steps_per_cell * std::ssize(displaced_);
    for (const CellPos pos : displaced_) {
      if (notes_[pos].fate == Fate::displaced) push(part_around(pos));
    }
    return spare - std::clamp<std::int64_t>(steps_, 0, spare);
  }

 private:
  struct Part {
    Cell fluid;
    std::int64_t units = 0;
    std::vector<CellPos> cells{};
  };

  [[nodiscard]] bool displaces(MaterialId placed, MaterialId old) const {
    return placed != air && old != air && old != placed && materials_.is_fluid(old);
  }

  void survey(const Fill& fill) {
    box_ = fill.box;
    if (fill.material == air) return;
    fill.box.for_each_chunk([&](ChunkPos pos) {
      const Chunk& chunk = world_.chunk(pos);
      const Box part = fill.box.clipped(Box::of(pos));
      for (int y = part.low.y; y <= part.high.y; ++y) {
        if (chunk.is_zero(level_plane, within_chunk(y))) continue;
        const std::uint8_t* old = chunk.layer(material_plane, within_chunk(y));
        Footprint::of(part).for_each_spot([&](int spot) {
          if (!displaces(fill.material, old[spot])) return;
          notes_[displaced_.emplace_back(cell_at(pos.column(), spot, y))].fate = Fate::displaced;
        });
      }
    });
  }

  void survey(const Place& place) {
    const auto is_displaced = [&](const Placement& cell) {
      return displaces(cell.material, cells_.material(cell.pos));
    };
    if (std::ranges::none_of(place.cells, is_displaced)) return;
    // Where a cell is named twice, the last counts.
    for (const Placement& cell : place.cells) {
      notes_[cell.pos].fate = is_displaced(cell) ? Fate::displaced : Fate::covered;
      if (is_displaced(cell)) displaced_.push_back(cell.pos);
    }
  }

  Note& note_of(CellPos pos) {
    Note& note = notes_[pos];
    if (note.fate == Fate::unknown) note.fate = box_ && box_->contains(pos) ? Fate::covered : Fate::none;
    return note;
  }

  Part part_around(CellPos first) {
    Part part{cells_.at(first)};
    std::int64_t heat = 0;
    const auto take = [&](CellPos pos) {
      Note& note = notes_[pos];
      if (note.fate != Fate::displaced || cells_.material(pos) != part.fluid.material) return;
      note.fate = Fate::covered;
      const Cell cell = cells_.at(part.cells.emplace_back(pos));
      part.units += cell.level;
      heat += cell.heat * cell.level;
    };
    take(first);
    for (std::size_t next = 0; next < part.cells.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      for (const CellPos face : faces) take(world_.borders().fold(part.cells[next] + face));
    }
    part.fluid.heat = static_cast<Heat>(heat / std::max<std::int64_t>(1, part.units));
    return part;
  }

  void pour(Part& part, CellPos pos, Cell there) {
    const int units = static_cast<int>(std::min<std::int64_t>(part.units, full_level - there.level));
    if (units == 0) return;
    Cell filled = (there.material == air ? part.fluid : there).holding(there.level + units);
    filled.heat = blended(filled.heat, part.fluid.heat, units, filled.level);
    world_.set(pos, filled);
    cells_.forget();
    part.units -= units;
  }

  void push(Part part) {
    ++search_;
    std::map<int, std::vector<CellPos>> frontier{{0, std::move(part.cells)}};
    while (!frontier.empty()) {
      auto& [cost, wave] = *frontier.begin();
      for (std::size_t next = 0; next < wave.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
        const CellPos pos = wave[next];
        Note& note = note_of(pos);
        if (std::exchange(note.search, search_) == search_) continue;
        const Cell here = cells_.at(pos);
        const bool is_covered = note.fate != Fate::none;
        if (!is_covered && (here.material == air || here.material == part.fluid.material)) pour(part, pos, here);
        if (part.units == 0 || !take_step(pos, is_covered)) return;
        for (const CellPos face : faces) {
          const CellPos to = world_.borders().fold(pos + face);
          const MaterialId there = cells_.material(to);
          if (!materials_.is_fluid(there) || note_of(to).search == search_) continue;
          frontier[cost + cost_of(here.material, is_covered, face, there)].push_back(to);
        }
      }
      frontier.erase(frontier.begin());
    }
  }

  /// Returns false if the search must end.
  bool take_step(CellPos pos, bool is_covered) {
    if (is_covered) return true;
    if (column_of(pos) != last_column_ && entered_.insert(column_of(pos)).second && entered_.size() > free_columns())
      steps_ -= Displacement::steps_per_column;
    last_column_ = column_of(pos);
    return --steps_ > 0;
  }
  /// Those at a corner, and as many more as the displaced cells would cover.
  [[nodiscard]] std::size_t free_columns() const { return 4 + displaced_.size() / chunk_edge; }

  [[nodiscard]] static int cost_of(MaterialId from, bool is_covered, CellPos face, MaterialId to) {
    if (to != air) return face == up ? 0 : step_cost;
    if (face == up) return from == air ? heap_cost : step_cost;
    return is_covered ? spill_cost : step_cost;
  }

  World& world_;
  const Materials& materials_;
  WorldReader cells_;
  std::optional<Box> box_;
  CellMap<Note> notes_;
  std::vector<CellPos> displaced_;
  std::set<ColumnPos> entered_;
  std::optional<ColumnPos> last_column_;
  std::uint32_t search_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace

void Displacement::make_way_for(const Edit& edit) {
  spare_steps_ -= Pusher(world_, edit).push_all(std::min(spare_steps_, steps_per_edit));
}

}  // namespace cairn::sim
