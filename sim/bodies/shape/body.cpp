#include "sim/bodies/shape/body.hpp"

#include <stdexcept>

namespace cairn::sim::rigid {
namespace {

/// The nearest turn that takes axes to axes.
Mat squared(const Mat& turn) {
  Mat square(0);
  const auto best_of = [&](int column) { return std::abs(turn[column][longest_axis(turn[column])]); };
  const int first = longest_axis({best_of(0), best_of(1), best_of(2)}), second = (first + 1) % 3;
  const int along = longest_axis(turn[first]);
  Vec rest = turn[second];
  rest[along] = 0;
  const int across = longest_axis(rest);
  square[first][along] = turn[first][along] < 0 ? -1 : 1;
  square[second][across] = rest[across] < 0 ? -1 : 1;
  square[(first + 2) % 3] = glm::cross(square[first], square[second]);
  return square;
}

/// False if any part is not a number.
bool is_within(const Vec& vec, double most) { return glm::all(glm::lessThanEqual(glm::abs(vec), Vec(most))); }

bool is_sound(const Frame& frame) {
  const Mat unit = frame.turn * glm::transpose(frame.turn) - Mat(1);
  return is_within(frame.origin, 2.0 * farthest_origin) && is_within(unit[0], 1e-6) && is_within(unit[1], 1e-6) &&
         is_within(unit[2], 1e-6);
}

}  // namespace

Body::Body(Piece blocks, const Frame& from, const Motion& whole, const Materials& materials) : Motion(whole) {
  CellPos shift;
  shape = std::make_shared<Shape>(std::move(blocks), materials, shift);
  position = from(as_vec(shift) + as_vec(shape->centre));
  velocity = whole.velocity_at(position);
  highest = position.y;
  calm.since = frame();
  limit_speed();
}

Body Body::piece(Piece blocks, const Materials& materials) const {
  Body made(std::move(blocks), frame(), *this, materials);
  made.highest += highest - position.y;
  made.has_landed = has_landed;
  return made;
}

Frame Body::frame() const {
  const Mat turn = glm::mat3_cast(rotation);
  return {turn, position - turn * as_vec(shape->centre)};
}

Frame Body::squared_frame(double tolerance) const {
  const Frame exact = frame();
  Frame square{squared(exact.turn)};
  square.origin = position - square.turn * as_vec(shape->centre);
  if (glm::length(square.distance_to(exact, shape->box())) > tolerance) return exact;
  square.origin = as_vec(cell_holding(square.origin + 0.5));
  return square;
}

Mat Body::inverse_inertia() const {
  const Mat turn = glm::mat3_cast(rotation);
  return turn * shape->inverse_inertia * glm::transpose(turn);
}

void Body::limit_speed() {
  velocity = no_longer_than(velocity, BodyReport::top_speed);
  spin = no_longer_than(spin, std::min(BodyReport::top_spin, BodyReport::top_speed / shape->radius));
}

void Body::push(const Vec& impulse, const Vec& moment) {
  velocity += impulse / shape->weight;
  spin += inverse_inertia() * moment;
  limit_speed();
}

std::vector<bool> Body::stood_in_for() const {
  std::vector<bool> has_cell(size());
  for (const StandIn& each : imprint.cells) {
    if (each.block >= 0) has_cell[each.block] = true;
  }
  return has_cell;
}

void Body::fields(const Body& self, StateWriter& writer) {
  std::vector<SavedRow> rows;
  for (const BodyBlock& block : self.shape->blocks) {
    const auto packed = std::bit_cast<std::int64_t>(block);
    if (block.x != 0 && !rows.empty() && packed == rows.back().first + rows.back().more + 1) {
      ++rows.back().more;
    } else {
      rows.push_back({packed});
    }
  }
  writer(rows);
  other_fields(self, writer);
}

void Body::fields(Body& self, StateReader& reader) {
  reader(self.loaded_);
  other_fields(self, reader);
}

void Body::rebuild(const World& world) {
  const Materials& materials = world.materials();
  Blocks blocks;
  bool is_valid = !loaded_.empty();
  for (const auto& [first, more] : std::exchange(loaded_, {})) {
    auto block = std::bit_cast<BodyBlock>(first);
    is_valid = is_valid && materials.has(block.material) && !materials.is_fluid(block.material) &&
               block.burn <= burn_stages && block.x + more < BodyShape::widest &&
               (blocks.empty() || blocks.back().order() < block.order());
    for (int i = 0; is_valid && i <= more; ++i, ++block.x) blocks.push_back(block);
  }
  if (!is_valid) throw std::invalid_argument("a body has no blocks, or blocks that are out of range");
  CellPos shift;
  shape = std::make_shared<Shape>(std::move(blocks), materials, shift);
}

bool Body::fits(const World& world) const {
  constexpr double highest_throw = 1 << 15;
  if (!is_sound(frame()) || !is_sound(imprint.frame) || !is_sound(calm.since)) return false;
  const Box near = box(4 * BodyShape::widest).clipped(world.bounds());
  std::vector<bool> is_named(size());
  const auto is_valid = [&](const StandIn& each) {
    if (each.block < 0) return each.block >= StandIn::wanted && near.contains(each.cell);
    if (std::cmp_greater_equal(each.block, size()) || is_named[each.block]) return false;
    is_named[each.block] = true;
    return near.contains(each.cell);
  };
  return world.bounds().grown(highest_throw).contains(cell_holding(position)) &&
         is_within(velocity, 2 * BodyReport::top_speed) && is_within(spin, 2 * BodyReport::top_spin) &&
         is_within({highest, imprint.slack, 0}, 2.0 * farthest_origin) &&
         std::ranges::all_of(imprint.cells, is_valid) &&
         (imprint.is_put ? is_within(imprint.frame.distance_to(frame(), shape->box()), BodyShape::widest)
                         : imprint.cells.empty()) &&
         Box{{}, {1 << 30, 1 << 30, 0}}.contains(CellPos{calm.ticks, calm.age, 0});
}

std::uint64_t Body::hash(std::uint64_t so_far) const {
  StateWriter writer;
  other_fields(*this, writer);
  for (const std::int64_t number : writer.take()) so_far = combine(so_far, number);
  return combine(so_far, shape->hash());
}

BodyReport Body::report(ObjectId id) const {
  return {id,
          shape,
          as_vector(position),
          {rotation.x, rotation.y, rotation.z, rotation.w},
          as_vector(velocity),
          as_vector(spin)};
}

void Body::count_matter(Holdings& held) const {
  const std::vector<bool> is_counted = stood_in_for();
  for (std::size_t i = 0; i < size(); ++i) {
    if (is_counted[i]) continue;
    ++held.cells[shape->blocks[i].material];
    ++held.amounts[shape->blocks[i].material];
  }
}

}  // namespace cairn::sim::rigid
