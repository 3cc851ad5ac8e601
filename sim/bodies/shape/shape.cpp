// Both the mass and the connections are worked out on stretches of blocks along x, of which there are far fewer.
#include "sim/bodies/shape/shape.hpp"

#include "sim/grid/disjoint_sets.hpp"

namespace cairn::sim::rigid {
namespace {

struct Stretch {
  CellPos first;
  int length;
  std::uint32_t index;  ///< Of its first block.
};

/// `are_alike(i)` says whether block i may go on from the one before.
template <class AreAlike>
std::vector<Stretch> stretches_of(const Blocks& blocks, AreAlike are_alike) {
  std::vector<Stretch> stretches;
  stretches.reserve(blocks.size() / 4 + 1);
  for (std::uint32_t first = 0, beyond = 0; first < blocks.size(); first = beyond) {
    const int order = blocks[first].order() - static_cast<int>(first);
    for (++beyond; beyond < blocks.size() && blocks[beyond].order() == order + static_cast<int>(beyond) &&
                   blocks[beyond].x != 0 && are_alike(beyond);)
      ++beyond;
    stretches.push_back({blocks[first].pos(), static_cast<int>(beyond - first), first});
  }
  return stretches;
}

/// Joins each stretch to those that it touches in the row that is one `step` back.
template <class Join>
void join_rows(const std::vector<Stretch>& stretches, CellPos step, Join join) {
  const auto place_of = [](CellPos pos) { return (pos.y * 1024 + pos.z) * 1024 + pos.x; };
  std::uint32_t behind = 0;
  for (std::uint32_t own = 0; own < stretches.size(); ++own) {
    const int from = place_of(stretches[own].first - step), beyond = from + stretches[own].length;
    while (place_of(stretches[behind].first) + stretches[behind].length <= from) ++behind;
    for (std::uint32_t other = behind; place_of(stretches[other].first) < beyond; ++other) join(own, other);
  }
}

}  // namespace

Shape::Shape(Blocks own, const Materials& materials, CellPos& shift) {
  blocks = std::move(own);
  const auto stretches =
      stretches_of(blocks, [&](std::size_t i) { return blocks[i].material == blocks[i - 1].material; });
  Box around = no_cells;
  for (const auto& [first, length, index] : stretches)
    around = around.joined({first, first + CellPos{length - 1, 0, 0}});
  shift = around.low;
  size = around.size();
  if (shift != CellPos{}) {
    for (BodyBlock& block : blocks) block = BodyBlock::of(block.pos() - shift, block.cell());
  }
  filled = BitGrid({{}, size - CellPos{1, 1, 1}});

  Vec moment{0}, squares{0}, products{0};
  for (const auto& [unshifted, length, index] : stretches) {
    const CellPos first = unshifted - shift;
    filled.add_box({first, first + CellPos{length - 1, 0, 0}});
    const Material& material = materials[blocks[index].material];
    const double mass = length * to_double(std::max<Fixed>(material.weight, 1));
    const Vec sides(length, 1, 1), middle = as_vec(first) + sides * 0.5;
    weight += mass;
    moment += mass * middle;
    squares += mass * (middle * middle + sides * sides * (1.0 / 12));
    products += mass * middle * Vec(middle.y, middle.z, middle.x);
    if (material.kind == Kind::solid) least_drop = std::min(least_drop, material.drop);
  }
  const Vec mean = moment / weight;
  squares -= weight * mean * mean;
  products -= weight * mean * Vec(mean.y, mean.z, mean.x);
  centre = as_vector(mean);
  inverse_inertia =
      glm::inverse(Mat(squares.y + squares.z, -products.x, -products.z, -products.x, squares.z + squares.x, -products.y,
                       -products.z, -products.y, squares.x + squares.y));
  radius = glm::length(glm::max(mean, as_vec(size) - mean));
}

std::uint64_t Shape::hash() const {
  if (hash_) return *hash_;
  std::uint64_t sum = 0;
  for (const BodyBlock& block : blocks) sum += scramble(std::bit_cast<std::uint64_t>(block));
  return *(hash_ = sum);
}

void Shape::set_fire(std::size_t block, std::uint8_t burn, Heat heat) {
  blocks[block].burn = burn;
  blocks[block].heat = heat;
  hash_.reset();
}

std::vector<Blocks> connected_pieces(Blocks blocks, std::span<const std::uint32_t> labels) {
  const auto are_alike = [&](std::size_t one, std::size_t other) {
    return labels.empty() || labels[one] == labels[other];
  };
  const auto stretches = stretches_of(blocks, [&](std::size_t i) { return are_alike(i, i - 1); });
  DisjointSets sets(stretches.size());
  std::size_t count = stretches.size();
  for (const CellPos step : {CellPos{0, 0, 1}, up}) {
    join_rows(stretches, step, [&](std::uint32_t one, std::uint32_t other) {
      if (are_alike(stretches[one].index, stretches[other].index) && sets.join(one, other)) --count;
    });
  }
  std::vector<Blocks> pieces;
  if (count == 1) {
    pieces.push_back(std::move(blocks));
    return pieces;
  }
  std::vector<std::uint32_t> piece_of(stretches.size(), UINT32_MAX);
  for (std::uint32_t i = 0; i < stretches.size(); ++i) {
    std::uint32_t& piece = piece_of[sets.root(i)];
    if (piece == UINT32_MAX) {
      piece = static_cast<std::uint32_t>(pieces.size());
      pieces.emplace_back();
    }
    const auto first = blocks.begin() + stretches[i].index;
    pieces[piece].insert(pieces[piece].end(), first, first + stretches[i].length);
  }
  std::ranges::stable_sort(pieces, std::greater{}, [](const Blocks& piece) { return piece.size(); });
  return pieces;
}

}  // namespace cairn::sim::rigid
