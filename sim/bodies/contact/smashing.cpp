// The blows that face one way share the mass behind them. A block breaks if its share of the energy is more than its
// toughness, which is what a fall of its `drop` would give it, and the blow is either faster than such a fall or
// heavier than the block bears. What is not broken stops the body, and the jolt of that may split it.
#include "sim/bodies/contact/smashing.hpp"

#include "sim/structure/graph/stack.hpp"

namespace cairn::sim::rigid {
namespace {

/// A structure bears the momentum of a blow as if it were spread over so long.
constexpr double blow_seconds = 0.25;
/// Of two blocks that both cannot take a blow, the tougher is spared if it is so many times as tough.
constexpr double clear_winner = 2;
/// A longer body survives less of a drop in one piece, in proportion.
constexpr double sound_length = 6;
/// Cracks run as far as the jolt is this share of what splits it. So many times its own drop pulverises a block.
constexpr double cracking_share = 0.3, pulverising_drops = 4;
/// Larger bodies only crumble where they strike, since to split one would take more than a tick.
constexpr std::size_t largest_split = 1 << 17;
constexpr int most_lumps = 64, narrowest_lump = 3;
constexpr Odds crack_odds = certain / 3;
/// Lumps fly apart with this share of the speed that they lost.
constexpr double scatter = 0.25;

/// Powder resists a shove with its weight, times the square of how deep it lies ahead, up to this.
constexpr int deepest_bank = 8;

struct Resistance {
  double toughness = HUGE_VAL;  ///< Weight times cells.
  double impulse = 0;           ///< That it takes from the body in breaking.
  bool gives = false;
};

/// A block of the world can also be torn from its joints.
Resistance resistance_of(const Material& material, bool is_fixed, double speed, double impulse) {
  if (material.kind != Kind::solid || material.anchor) return {};
  const double joints = is_fixed ? pull_per_bond * to_double(material.bond) : HUGE_VAL;
  const double toughness = std::min(to_double(material.weight) * material.drop, joints);
  const double borne = std::min(to_double(material.bearing), joints) * standard_gravity * tick_seconds;
  const bool has_energy = toughness <= drop_for(speed) * impulse / speed;
  if (drop_for(speed) > material.drop || impulse <= borne)
    return {toughness, toughness * standard_gravity / speed, has_energy && drop_for(speed) > material.drop};
  return {toughness, borne, has_energy};
}

/// By facing: the mass behind each of its blows.
std::array<double, facings> shares_of(const Mover& first, const Mover& second, std::span<const Blow> blows) {
  std::array<Vec, facings> points{}, normals{};
  std::array<double, facings> shares{};
  for (const Blow& blow : blows) {
    points[blow.facing] += blow.point - first.motion.position;
    normals[blow.facing] += blow.normal;
    ++shares[blow.facing];
  }
  for (int facing = 0; facing < facings; ++facing) {
    if (shares[facing] == 0) continue;
    const Vec arm = points[facing] / shares[facing], normal = glm::normalize(normals[facing]);
    const double give =
        first.give(normal, arm) + second.give(normal, arm + first.motion.position - second.motion.position);
    shares[facing] = 1 / (give * shares[facing]);
  }
  return shares;
}

void lose_block(Mover& mover, const BodyBlock& block) {
  if (!mover.blocks().has(block.pos())) return;
  if (!mover.harm.blocks_left) mover.harm.blocks_left = mover.body->shape->filled;
  mover.harm.blocks_left->remove(block.pos());
  mover.harm.lost.push_back(&block - mover.body->shape->blocks.data());
  mover.harm.debris.push_back({mover.frame(centre_of(block.pos())), block.cell()});
}

void note_blow(Mover& mover, const Blow& blow, double upward) {
  const CellPos at = cell_holding(blow.point);
  mover.harm.hardest_blow = std::max(mover.harm.hardest_blow, blow.speed);
  mover.harm.struck = mover.harm.struck.joined({at, at});
  mover.harm.has_come_down |= upward > 0.5;
}

class Smasher {
 public:
  Smasher(Mover& first, Mover& second, const World& world, const Protection& protection)
      : first_(first),
        second_(second),
        materials_(world.materials()),
        cells_(world),
        protection_(protection),
        is_ground_(second.body == nullptr) {}

  /// `impulse` is what would stop the blow's share of the mass. Returns whether anything gave way.
  bool strike(const Blow& blow, double impulse) {
    note_blow(first_, blow, blow.normal.y);
    if (!is_ground_) note_blow(second_, blow, -blow.normal.y);
    if (!first_.blocks().has(blow.block) || !(is_ground_ ? first_.ground.firm() : second_.blocks()).has(blow.cell))
      return false;
    if (protection_.covers(is_ground_ ? blow.cell : cell_holding(blow.point))) return false;
    const BodyBlock* other = is_ground_ ? nullptr : second_.body->shape->find(blow.cell);
    const Cell struck = is_ground_ ? cells_.at(blow.cell) : other->cell();
    if (blow.is_powder && is_ground_ && blow.normal.y < 0.5 && plough(blow, struck, impulse)) return true;
    if (blow.is_powder || (is_ground_ && materials_[struck.material].foliage))
      return bear(blow, blow.cell, struck, impulse);

    const BodyBlock& block = own_block(blow.block);
    const Resistance own = resistance_of(materials_[block.material], false, blow.speed, impulse);
    const Resistance met =
        can_break(struck) ? resistance_of(materials_[struck.material], is_ground_, blow.speed, impulse) : Resistance{};
    if (!own.gives && !met.gives) return bear(blow, blow.cell, struck, impulse);
    // The weaker breaks first, even at a speed that it would survive against nothing harder.
    const Resistance& weaker = own.toughness < met.toughness ? own : met;
    const auto breaks = [&](const Resistance& each) {
      return &each == &weaker || (each.gives && each.toughness <= clear_winner * weaker.toughness);
    };
    if (breaks(met) && is_ground_) {
      first_.harm.smashed.push_back(blow.cell);
      first_.ground.crumble(blow.cell, leaves_powder(struck));
    } else if (breaks(met)) {
      lose_block(second_, *other);
    }
    if (breaks(own)) {
      lose_block(first_, block);
      const CellPos left_at = first_.frame.cell_of(blow.block);
      if (is_ground_ && !first_.ground.firm().has(left_at)) first_.ground.crumble(left_at, leaves_powder(block.cell()));
    }
    const double taken = std::min(impulse, weaker.impulse);
    bear(blow, breaks(met) ? blow.cell - up : blow.cell, struck, taken);
    slow(blow, taken);
    return true;
  }

 private:
  /// Blows come row by row, so it is mostly the one after the last.
  const BodyBlock& own_block(CellPos pos) {
    const Shape& shape = *first_.body->shape;
    const bool is_next = next_block_ < shape.blocks.size() && shape.blocks[next_block_].pos() == pos;
    if (!is_next) next_block_ = shape.find(pos) - shape.blocks.data();
    return shape.blocks[next_block_++];
  }
  [[nodiscard]] bool can_break(Cell cell) const {
    return cell.material != outside && !cell.living() && !materials_[cell.material].anchor;
  }
  [[nodiscard]] bool leaves_powder(Cell block) const {
    return materials_.is_powder(materials_[block.material].breaks_into);
  }

  /// Has the structure feel it. Always false, since that comes later.
  bool bear(const Blow& blow, CellPos pos, Cell struck, double impulse) {
    if (is_ground_ && can_break(struck))
      first_.harm.loads.emplace_back(pos, -blow.normal * (impulse / (standard_gravity * blow_seconds)));
    return false;
  }

  void slow(const Blow& blow, double impulse) {
    first_.apply(impulse * blow.normal, blow.point - first_.motion.position);
    if (!is_ground_) second_.apply(-impulse * blow.normal, blow.point - second_.motion.position);
  }

  bool plough(const Blow& blow, Cell grain, double impulse) {
    // It may be debris of this very tick, which is still a solid in the cells.
    if (!materials_.is_powder(grain.material)) return false;
    int depth = 1;
    while (depth < deepest_bank &&
           first_.ground.firm().has(cell_holding(centre_of(blow.cell) - blow.normal * static_cast<double>(depth))))
      ++depth;
    const double weight = to_double(materials_[grain.material].weight);
    const double taken = weight * (blow.speed + depth * depth * standard_gravity / blow.speed);
    if (taken >= impulse) return false;
    first_.harm.ploughed.emplace_back(blow.cell, -blow.normal);
    first_.ground.crumble(blow.cell, false);
    slow(blow, taken);
    return true;
  }

  Mover &first_, &second_;
  const Materials& materials_;
  WorldReader cells_;
  const Protection& protection_;
  bool is_ground_;
  std::size_t next_block_ = 0;
};

/// The jolt at a point of a body's shape.
Vec jolt_at(const Mover& mover, const Vec& point) {
  return mover.harm.jolt + glm::cross(mover.harm.twist, mover.frame(point) - mover.motion.position);
}

/// One that has only been set spinning by a blow near its middle has not been jolted by more than that.
double speed_lost_at(const Mover& mover, const Vec& point) {
  return std::min(glm::length(jolt_at(mover, point)), mover.harm.hardest_blow);
}

double longest_side(const Shape& shape) { return std::max({shape.size.x, shape.size.y, shape.size.z}); }

/// The length of the longest lump that would survive a jolt.
double surviving_length(int drop, double speed) {
  return sound_length * std::max<double>(drop, 0.25) / (drop_for(speed) + 1e-9);
}

/// The worst that a body has been jolted, which is at a corner.
struct Jolt {
  double lump = HUGE_VAL;      ///< The length that survives it.
  double span = sound_length;  ///< Of the body across it. A tower that lands on its foot is not bent.

  explicit Jolt(const Mover& mover) {
    const Shape& shape = *mover.body->shape;
    if (mover.harm.hardest_blow == 0 || shape.blocks.size() > largest_split) return;
    const Vec worst = std::ranges::max(corners_of(shape.box()), {},
                                       [&](const Vec& corner) { return glm::length(jolt_at(mover, corner)); });
    if (speed_lost_at(mover, worst) < 1) return;
    lump = surviving_length(shape.least_drop, speed_lost_at(mover, worst));
    const Vec along = glm::normalize(jolt_at(mover, worst));
    for (int axis = 0; axis < 3; ++axis)
      span = std::max(span, as_vec(shape.size)[axis] * glm::length(glm::cross(along, mover.frame.turn[axis])));
  }
  [[nodiscard]] bool splits() const { return lump < span; }
};

/// Cuts a shape along a grid. Its planes are flat, or the lumps would interlock, but some blocks beside them crumble.
class Cracks {
 public:
  Cracks(const Shape& shape, double lump_length, const Chance& chance) : chance_(chance) {
    int width = round_down(
        std::clamp(lump_length, double{narrowest_lump}, std::max(longest_side(shape) / 2, double{narrowest_lump})));
    while (std::cmp_less(most_lumps * width * width * width, shape.blocks.size())) ++width;
    const Vec size = as_vec(shape.size);
    counts_ = glm::max(as_vec(cell_holding(size / static_cast<double>(width) + 0.5)), Vec(1));
    scale_ = counts_ / size;
  }

  /// Never 0.
  [[nodiscard]] std::uint32_t lump_of(CellPos pos) const {
    return 1 + BodyBlock::of(cell_holding(glm::clamp(centre_of(pos) * scale_, Vec(0), counts_ - 0.5)), {}).order();
  }
  [[nodiscard]] bool crumbles(CellPos pos) const {
    const auto differs = [&, own = lump_of(pos)](CellPos face) { return lump_of(pos + face) > own; };
    return chance_.at(pos).passes(crack_odds) && std::ranges::any_of(faces, differs);
  }

 private:
  Chance chance_;
  Vec counts_{}, scale_{};
};

/// Outward and across the jolt, so that it takes nothing from the stop.
void scatter_lump(Body& lump, const Mover& whole, const Chance& chance) {
  const Vec jolt = jolt_at(whole, whole.frame.inverse()(lump.position));
  const double speed = std::min(glm::length(jolt), whole.harm.hardest_blow);
  if (speed < 1) return;
  Roll roll = chance.at(cell_holding(lump.position), 2);
  Vec way = no_longer_than(lump.position - whole.motion.position, 0.5);
  for (int axis = 0; axis < 3; ++axis) way[axis] += roll.below(256) / 128.0 - 1;
  const Vec along = glm::normalize(jolt), across = no_longer_than(way - along * glm::dot(way, along), 1);
  lump.velocity += scatter * speed * across;
  lump.spin += glm::cross(along, across) * (scatter * speed / (2 * lump.shape->radius));
  lump.limit_speed();
}

}  // namespace

bool smash(Mover& first, Mover& second, std::span<const Blow> blows, const World& world, const Protection& protection) {
  const std::array<double, facings> shares = shares_of(first, second, blows);
  Smasher smasher(first, second, world, protection);
  bool has_broken = false;
  for (const Blow& blow : blows) has_broken |= smasher.strike(blow, shares[blow.facing] * blow.speed);
  return has_broken;
}

bool is_unharmed(const Mover& mover) { return !mover.harm.blocks_left && !Jolt(mover).splits(); }

std::vector<Body> break_up(Mover& mover, const Tick& tick, const Protection& protection, Workers* workers) {
  const Materials& materials = tick.world.materials();
  const Body& body = *mover.body;
  const Jolt jolt(mover);
  const bool is_split = jolt.splits() && !protection.covers(cell_holding(body.position));
  const Chance chance = tick.chance(Chance::Use::shattering);
  const Cracks cracks(*body.shape, jolt.lump, chance);
  const Blocks& blocks = body.shape->blocks;
  std::vector<std::uint32_t> lumps;
  for (const BodyBlock& block : std::span(blocks).first(is_split ? blocks.size() : 0)) {
    const double speed = speed_lost_at(mover, centre_of(block.pos()));
    const int drop = is_solid(block.material) ? materials[block.material].drop : INT32_MAX;
    const bool is_cracked = cracking_share * surviving_length(drop, speed) < jolt.span;
    if (drop_for(speed) > pulverising_drops * drop || (is_cracked && cracks.crumbles(block.pos())))
      lose_block(mover, block);
    if (mover.blocks().has(block.pos())) lumps.push_back(is_cracked ? cracks.lump_of(block.pos()) : 0);
  }
  Blocks left = without(blocks, std::move(mover.harm.lost));
  std::vector<Body> pieces;
  for (Piece& piece : connected_pieces(std::move(left), lumps, workers))
    pieces.push_back(body.piece(std::move(piece), materials));
  for (Body& lump : pieces) {
    if (is_split && pieces.size() > 1) scatter_lump(lump, mover, chance);
  }
  return pieces;
}

}  // namespace cairn::sim::rigid
