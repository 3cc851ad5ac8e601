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

/// Its place and its material, as a number that is one more for the next such block along x.
std::uint32_t key_of(const BodyBlock& block) { return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(block)); }

/// Each is of one material, and of one label if there are those.
std::vector<Stretch> stretches_of(const Blocks& blocks, std::span<const std::uint32_t> labels = {}) {
  std::vector<Stretch> stretches;
  stretches.reserve(blocks.size() / 4 + 1);
  for (std::uint32_t first = 0, beyond = 0; first < blocks.size(); first = beyond) {
    const std::uint32_t key = key_of(blocks[first]) - first;
    const std::size_t last = std::min<std::size_t>(blocks.size(), first + BodyShape::widest - blocks[first].x);
    for (++beyond; beyond < last && key_of(blocks[beyond]) == key + beyond &&
                   (labels.empty() || labels[beyond] == labels[first]);)
      ++beyond;
    stretches.push_back({blocks[first].pos(), static_cast<int>(beyond - first), first});
  }
  return stretches;
}

/// Joins each stretch to those that it would overlap one `step` back.
template <class Join>
void join_rows(const std::vector<Stretch>& stretches, CellPos step, Join join) {
  const auto place_of = [](CellPos pos) { return (pos.y * 1024 + pos.z) * 1024 + pos.x; };
  std::uint32_t behind = 0;
  for (std::uint32_t own = 0; own < stretches.size(); ++own) {
    const int from = place_of(stretches[own].first - step), beyond = from + stretches[own].length;
    while (place_of(stretches[behind].first) + stretches[behind].length <= from) ++behind;
    for (std::uint32_t other = behind; other < own && place_of(stretches[other].first) < beyond; ++other)
      join(own, other);
  }
}

}  // namespace

Shape::Shape(Blocks own, const Materials& materials, CellPos& shift) {
  blocks = std::move(own);
  const auto stretches = stretches_of(blocks);
  Box around = no_cells;
  for (const auto& [first, length, index] : stretches)
    around = around.joined({first, first + CellPos{length - 1, 0, 0}});
  shift = around.low;
  size = around.size();
  if (const std::uint64_t less = key_of(BodyBlock::of(shift, {})); less != 0) {
    for (BodyBlock& block : blocks) block = std::bit_cast<BodyBlock>(std::bit_cast<std::uint64_t>(block) - less);
  }
  filled = BitGrid({{}, size - CellPos{1, 1, 1}});

  Vec moment{0}, squares{0}, products{0};
  for (auto next = stretches.begin(); next != stretches.end();) {
    // The stretches of one row and one material are summed in whole numbers: the integrals of 1, 2x and 3x squared.
    const CellPos row = next->first - shift;
    const MaterialId id = blocks[next->index].material;
    int count = 0, sum = 0, sum_of_squares = 0;
    for (; next != stretches.end() && next->first.y - shift.y == row.y && next->first.z - shift.z == row.z &&
           blocks[next->index].material == id;
         ++next) {
      const int from = next->first.x - shift.x, beyond = from + next->length;
      for (int x = from; x < beyond; x += chunk_edge)
        filled.add_row({x, row.y, row.z}, bit_range(0, std::min(beyond - x - 1, chunk_last)));
      count += next->length;
      sum += beyond * beyond - from * from;
      sum_of_squares += beyond * beyond * beyond - from * from * from;
    }
    const double density = to_double(std::max<Fixed>(materials[id].weight, 1)), mass = density * count;
    const Vec middle(sum / (2.0 * count), row.y + 0.5, row.z + 0.5);
    weight += mass;
    moment += mass * middle;
    squares += Vec(density * sum_of_squares / 3, mass * (middle.y * middle.y + 1.0 / 12),
                   mass * (middle.z * middle.z + 1.0 / 12));
    products += mass * middle * Vec(middle.y, middle.z, middle.x);
    if (is_solid(id)) least_drop = std::min(least_drop, materials[id].drop);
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

Blocks without(const Blocks& blocks, std::vector<std::size_t> lost) {
  std::ranges::sort(lost);
  lost.push_back(blocks.size());
  Blocks left;
  left.reserve(blocks.size());
  for (std::size_t first = 0; const std::size_t beyond : lost) {
    left.insert(left.end(), blocks.data() + first, blocks.data() + beyond);
    first = beyond + 1;
  }
  return left;
}

std::vector<Blocks> connected_pieces(Blocks blocks, std::span<const std::uint32_t> labels) {
  const auto are_alike = [&](std::size_t one, std::size_t other) {
    return labels.empty() || labels[one] == labels[other];
  };
  const auto stretches = stretches_of(blocks, labels);
  DisjointSets sets(stretches.size());
  std::size_t count = stretches.size();
  for (const CellPos step : {CellPos{1, 0, 0}, CellPos{0, 0, 1}, up}) {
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
