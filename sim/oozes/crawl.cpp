// An ooze wants the cells that are cheapest to reach from its head, as many as it has particles (flood.cpp). In each
// turn, the particles that are dearest hop to the cheapest of those that are empty, swapping places with the fluid
// there. The head strides on only while few lag behind, which keeps the body in one piece.
#include "sim/oozes/crawl.hpp"

#include "sim/oozes/flood.hpp"

namespace cairn::sim {
namespace {

constexpr int turns_per_stride = 2;
/// The head waits while more than one particle in this many lags behind.
constexpr std::size_t lag_share = 4;

bool is_harmful(const Materials& materials, Cell cell, const Material& body) {
  return cell.burn != 0 || cell.heat > body.harm || materials[cell.material].harmful;
}

bool touches_fire(WorldReader& cells, CellPos pos) {
  const World& world = cells.world();
  const auto burns = [&](CellPos face) {
    const CellPos beside = world.borders().fold(pos + face);
    const Column* column = world.bounds().contains(beside) ? cells.column(column_of(beside)) : nullptr;
    return column != nullptr && column->layer(burn_plane, beside.y)[spot_of(beside.x, beside.z)] != 0;
  };
  return std::ranges::any_of(faces, burns);
}

/// What may be in or beside some cells. A scan of their layers is far cheaper than to ask each cell's neighbours.
struct Vicinity {
  Vicinity(const Tick& tick, std::span<const CellPos> cells, MaterialId food) {
    constexpr int most_chunks = 18;
    if (cells.empty()) return;
    Box box{cells.front(), cells.front()};
    for (const CellPos pos : cells) box = box.joined({pos, pos});
    const Box near = box.grown(1), inside = near.clipped(tick.world.bounds());
    if (inside.size().x < near.size().x || inside.size().z < near.size().z || inside.chunk_count() > most_chunks)
      return;
    has_fire = has_food = false;
    inside.for_each_chunk([&](ChunkPos pos) {
      const Chunk& chunk = tick.world.chunk(pos);
      const auto [low, high] = inside.clipped(Box::of(pos));
      for (int y = within_chunk(low.y); y <= within_chunk(high.y); ++y) {
        has_fire |= !chunk.is_zero(burn_plane, y);
        has_food |=
            tick.kernels
                .find_in_rows(chunk.layer(material_plane, y), food, food, within_chunk(low.z), within_chunk(high.z))
                .any();
      }
    });
  }

  bool has_fire = true, has_food = true;
};

bool has_room_for(const Ooze& ooze, int units) {
  return std::ssize(ooze.cells) * full_level + ooze.unformed + units <= SpawnOoze::most_particles * full_level;
}

/// Where the fluid goes that a new particle displaces: the first air above, with no wall between.
std::optional<CellPos> outlet_over(const World& world, CellPos pos) {
  WorldReader cells(world);
  for (; cells.material(pos) != air; ++pos.y) {
    if (!world.materials().is_fluid(cells.material(pos)) && !cells.at(pos).living()) return std::nullopt;
  }
  return pos;
}

class CrawlPlanner {
 public:
  CrawlPlanner(const Tick& tick, const Ooze& ooze, std::uint64_t turn)
      : tick_(tick),
        turn_(turn),
        ooze_(ooze),
        body_(tick.world.materials()[ooze.material]),
        cells_(tick.world),
        passages_(tick.world, ooze.head, ooze.particles()) {}

  Crawl plan() {
    crawl_.seen = {ooze_.head, ooze_.head};
    review_body();
    crawl_.head = find_head();
    const std::size_t particles = crawl_.kept.size() + ooze_.unformed / full_level;
    if (!crawl_.head || particles == 0) return std::move(crawl_);

    const std::vector<Reached> reached = passages_.flood_from(*crawl_.head, particles, crawl_.kept.size());
    for (const Reached& cell : reached) crawl_.seen = crawl_.seen.joined({cell.pos, cell.pos});
    crawl_.seen = crawl_.seen.grown(2);
    const auto wanted = std::span(reached).first(std::min(particles, reached.size()));
    std::vector<CellPos> lagging;
    for (const Reached& cell : std::span(reached).subspan(wanted.size())) {
      if (passages_.is_own(cell.pos)) lagging.push_back(cell.pos);
    }
    choose_hops(wanted, lagging, (particles * body_.fluidity + certain - 1) / certain);
    crawl_.restless = !crawl_.hops.empty() || !crawl_.burnt.empty() || !crawl_.slime.empty();
    if (lagging.size() * lag_share <= particles) move_head(*crawl_.head, wanted);
    return std::move(crawl_);
  }

 private:
  void review_body() {
    const Vicinity vicinity(tick_, ooze_.cells, body_.absorbs);
    crawl_.kept.reserve(ooze_.cells.size());
    for (const CellPos pos : ooze_.cells) {
      const Cell cell = cells_.at(pos);
      if (cell.material != ooze_.material || !cell.living()) continue;
      crawl_.seen = crawl_.seen.joined({pos, pos});
      const bool is_burnt =
          is_harmful(tick_.world.materials(), cell, body_) || (vicinity.has_fire && touches_fire(cells_, pos));
      (is_burnt ? crawl_.burnt : crawl_.kept).push_back(pos);
    }
    const int held = static_cast<int>(crawl_.kept.size()) * full_level + ooze_.unformed;
    for (const CellPos pos : crawl_.kept) {
      passages_.add_own(pos);
      if (!vicinity.has_food) continue;
      for (const CellPos face : faces) {
        const CellPos beside = tick_.world.borders().fold(pos + face);
        if (cells_.material(beside) == body_.absorbs &&
            held + cells_.at(beside).level <= SpawnOoze::most_particles * full_level) {
          crawl_.slime.push_back(beside);
        }
      }
    }
  }

  /// A head that has been built over moves to the nearest particle.
  std::optional<CellPos> find_head() {
    if (passages_.is_open(ooze_.head)) return ooze_.head;
    if (crawl_.kept.empty()) return std::nullopt;
    return std::ranges::min(crawl_.kept, {}, [&](CellPos pos) {
      const auto [x, y, z] = pos - ooze_.head;
      return std::abs(x) + std::abs(y) + std::abs(z);
    });
  }

  /// Takes from the end of `lagging`, which is the costliest.
  void choose_hops(std::span<const Reached> wanted, std::vector<CellPos>& lagging, std::size_t most) {
    int unformed = ooze_.unformed / full_level;
    for (const Reached& cell : wanted) {
      if (crawl_.hops.size() == most) return;
      if (passages_.is_own(cell.pos)) continue;
      const bool fatal =
          is_harmful(tick_.world.materials(), cells_.at(cell.pos), body_) || touches_fire(cells_, cell.pos);
      if (unformed > 0 && (fatal || outlet_over(tick_.world, cell.pos))) {
        --unformed;
        crawl_.hops.push_back({std::nullopt, cell.pos, fatal});
      } else if (!lagging.empty()) {
        crawl_.hops.push_back({lagging.back(), cell.pos, fatal});
        lagging.pop_back();
      }
    }
    // What lies above the body decides whether the rest can form.
    if (unformed > 0) crawl_.seen.high.y = tick_.world.bounds().high.y;
  }

  /// Straight ahead, or else the part of the body on the ground that gains most for its cost. That is how the head
  /// gets round corners, up steps and through gaps.
  std::optional<CellPos> stride_from(CellPos head, std::span<const Reached> wanted) {
    if (ooze_.heading == CellPos{}) return std::nullopt;
    if (const auto ahead = passages_.step(head, ooze_.heading)) return ahead;
    const auto gain = [&](const Reached& cell) {
      return cell.offset.x * ooze_.heading.x + cell.offset.z * ooze_.heading.z;
    };
    const Reached* best = nullptr;
    for (const Reached& cell : wanted) {
      if (gain(cell) <= 0 || !passages_.is_own(cell.pos) || !passages_.is_grounded(cell.pos)) continue;
      if (best == nullptr || gain(cell) * best->cost > gain(*best) * cell.cost) best = &cell;
    }
    return best != nullptr ? std::optional(best->pos) : std::nullopt;
  }

  void move_head(CellPos& head, std::span<const Reached> wanted) {
    const bool falls = !passages_.is_grounded(head);
    const std::optional<CellPos> next = falls ? head - up : stride_from(head, wanted);
    crawl_.restless |= next.has_value();
    if (next && (falls || turn_ % turns_per_stride == 0)) head = *next;
  }

  const Tick& tick_;
  std::uint64_t turn_;
  const Ooze& ooze_;
  const Material& body_;
  WorldReader cells_;
  Passages passages_;
  Crawl crawl_;
};

void absorb(World& world, CellPos pos, Ooze& ooze) {
  const Cell cell = world.at(pos);
  if (cell.material != world.materials()[ooze.material].absorbs || !has_room_for(ooze, cell.level)) return;
  ooze.unformed += cell.level;
  world.set(pos, {});
}

/// Returns whether the particle has left where it was.
bool hop(World& world, const Crawl::Hop& hop, MaterialId material) {
  const Cell displaced = world.at(hop.to);
  if (!world.materials().is_fluid(displaced.material)) return false;
  if (hop.fatal) {
    if (hop.from) world.set(*hop.from, {});
  } else if (hop.from) {
    world.shift(hop.to, world.at(*hop.from));
    world.shift(*hop.from, displaced);
  } else {
    const std::optional<CellPos> outlet = outlet_over(world, hop.to);
    if (!outlet) return false;
    world.shift(*outlet, displaced);
    world.shift(hop.to, {});
    world.set(hop.to, {.material = material, .state = BlockState::living});
  }
  return true;
}

}  // namespace

Crawl plan_crawl(const Tick& tick, const Ooze& ooze, std::uint64_t turn) {
  return CrawlPlanner(tick, ooze, turn).plan();
}

void carry_out_crawl(World& world, const Crawl& crawl, Ooze& ooze) {
  ooze.cells = crawl.kept;
  ooze.head = crawl.head.value_or(ooze.head);
  if (!crawl.head) ooze.unformed = 0;
  for (const CellPos pos : crawl.burnt) world.set(pos, {});
  for (const CellPos pos : crawl.slime) absorb(world, pos, ooze);
  for (const Crawl::Hop& each : crawl.hops) absorb(world, each.to, ooze);
  if (crawl.hops.empty()) return;

  std::vector<CellPos> left, entered, stayed;
  for (const Crawl::Hop& each : crawl.hops) {
    if (!hop(world, each, ooze.material)) continue;
    if (each.from) left.push_back(*each.from);
    if (!each.from) ooze.unformed -= full_level;
    if (!each.fatal) entered.push_back(each.to);
  }
  std::ranges::sort(left);
  std::ranges::sort(entered);
  std::ranges::set_difference(ooze.cells, left, std::back_inserter(stayed));
  ooze.cells.clear();
  std::ranges::set_union(stayed, entered, std::back_inserter(ooze.cells));
}

}  // namespace cairn::sim
