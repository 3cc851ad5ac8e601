// Both the mass and the connections are worked out on stretches of blocks along x, of which there are far fewer.
#include "sim/bodies/shape/shape.hpp"

#include "sim/grid/disjoint_sets.hpp"

namespace cairn::sim::rigid {
namespace {

/// In the order of blocks, with room between rows and between layers for a step back.
constexpr int place_of(CellPos pos) { return (pos.y * 1024 + pos.z) * 1024 + pos.x; }

constexpr CellPos first_of(const Stretch& stretch) {
  return {stretch.place & 1023, stretch.place >> 20, stretch.place >> 10 & 1023};
}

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
    stretches.push_back({place_of(blocks[first].pos()), static_cast<int>(beyond - first), first});
  }
  return stretches;
}

/// Calls `join` for each stretch from `first` to before `beyond`, with each earlier one that it touches.
template <class Join>
void join_rows(const std::vector<Stretch>& stretches, std::uint32_t first, std::uint32_t beyond, Join join) {
  for (const int step : {place_of({1, 0, 0}), place_of({0, 0, 1}), place_of(up)}) {
    const auto ends_before = [](int place) {
      return [place](const Stretch& each) { return each.place + each.length <= place; };
    };
    auto behind = std::ranges::partition_point(stretches, ends_before(stretches[first].place - step));
    for (std::uint32_t own = first; own < beyond; ++own) {
      const int from = stretches[own].place - step, to = from + stretches[own].length;
      while (ends_before(from)(*behind)) ++behind;
      for (std::uint32_t other = behind - stretches.begin(); other < own && stretches[other].place < to; ++other)
        join(own, other);
    }
  }
}

/// Returns how many sets are left. Each task joins within its own part of them, and leaves the seams for afterwards.
std::size_t join_stretches(const std::vector<Stretch>& stretches, std::span<const std::uint32_t> labels,
                           DisjointSets& sets, Workers* workers) {
  constexpr std::size_t stretches_per_task = 1 << 14;
  struct Part {
    std::size_t joins = 0;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> seams;
  };
  const auto join_part = [&](std::span<const Stretch> own, std::vector<Part>& parts) {
    Part part;
    const std::uint32_t first = own.data() - stretches.data();
    join_rows(stretches, first, first + own.size(), [&](std::uint32_t one, std::uint32_t other) {
      if (!labels.empty() && labels[stretches[one].index] != labels[stretches[other].index]) return;
      if (other < first) part.seams.emplace_back(one, other);
      if (other >= first && sets.join(one, other)) ++part.joins;
    });
    parts.push_back(std::move(part));
  };
  std::vector<Part> parts;
  if (workers != nullptr && workers->threads() > 1) {
    parts = workers->gather_batches<Part>(std::span(stretches), stretches_per_task, join_part);
  } else if (!stretches.empty()) {
    join_part(stretches, parts);
  }
  std::size_t count = stretches.size();
  for (const Part& part : parts) {
    count -= part.joins;
    for (const auto& [one, other] : part.seams) count -= sets.join(one, other) ? 1 : 0;
  }
  return count;
}

}  // namespace

Piece::Piece(Blocks own) : blocks(std::move(own)), stretches(stretches_of(blocks)) {}

Shape::Shape(Piece piece, const Materials& materials, CellPos& shift) {
  blocks = std::move(piece.blocks);
  const std::vector<Stretch>& stretches = piece.stretches;
  Box around = no_cells;
  for (const Stretch& each : stretches)
    around = around.joined({first_of(each), first_of(each) + CellPos{each.length - 1, 0, 0}});
  shift = around.low;
  size = around.size();
  if (const std::uint64_t less = key_of(BodyBlock::of(shift, {})); less != 0) {
    for (BodyBlock& block : blocks) block = std::bit_cast<BodyBlock>(std::bit_cast<std::uint64_t>(block) - less);
  }
  filled = BitGrid({{}, size - CellPos{1, 1, 1}});

  Vec moment{0}, squares{0}, products{0};
  for (auto next = stretches.begin(); next != stretches.end();) {
    // The stretches of one row and one material are summed in whole numbers: the integrals of 1, 2x and 3x squared.
    const CellPos row = first_of(*next) - shift;
    const int row_place = next->place - row.x;
    const MaterialId id = blocks[next->index].material;
    int count = 0, sum = 0, sum_of_squares = 0;
    std::array<std::uint32_t, widest / chunk_edge> bits{};
    for (; next != stretches.end() && next->place < row_place + widest && blocks[next->index].material == id; ++next) {
      const int from = next->place - row_place, beyond = from + next->length;
      for (int x = from; x < beyond; x = (x | chunk_last) + 1)
        bits[chunk_index(x)] |= bit_range(within_chunk(x), within_chunk(std::min(beyond - 1, x | chunk_last)));
      count += next->length;
      sum += beyond * beyond - from * from;
      sum_of_squares += beyond * beyond * beyond - from * from * from;
    }
    for (int x = 0; x < size.x; x += chunk_edge) {
      if (bits[chunk_index(x)] != 0) filled.add_row({x, row.y, row.z}, bits[chunk_index(x)]);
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
  // They come in runs that are in order, which suits a merge.
  std::ranges::stable_sort(lost);
  lost.push_back(blocks.size());
  Blocks left;
  left.reserve(blocks.size());
  for (std::size_t first = 0; const std::size_t beyond : lost) {
    left.insert(left.end(), blocks.data() + first, blocks.data() + beyond);
    first = beyond + 1;
  }
  return left;
}

std::vector<Piece> connected_pieces(Blocks blocks, std::span<const std::uint32_t> labels, Workers* workers) {
  auto stretches = stretches_of(blocks, labels);
  DisjointSets sets(stretches.size());
  const std::size_t count = join_stretches(stretches, labels, sets, workers);
  if (count == 1) {
    std::vector<Piece> whole;
    whole.emplace_back(std::move(blocks), std::move(stretches));
    return whole;
  }
  std::vector<Blocks> pieces;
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
  return {std::make_move_iterator(pieces.begin()), std::make_move_iterator(pieces.end())};
}

}  // namespace cairn::sim::rigid
