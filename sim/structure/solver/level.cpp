// A building has few different springs, and they stay few as they merge. So each is kept once, and found again by a key
// that is the sum of the scrambled numbers of its parts. That makes coarsening mostly integer work, and keeps the
// matrices in the cache.
#include "sim/structure/solver/level.hpp"

#include <bit>
#include <unordered_map>

#include "sim/grid/disjoint_sets.hpp"

namespace cairn::sim {
namespace {

/// Numbers keys as they first appear.
class Numbering {
 public:
  /// `add` makes the thing and returns its number.
  template <class Add>
  std::uint32_t find(std::uint64_t key, Add add) {
    const auto& [recent_key, recent] = recent_[key % recent_.size()];
    return recent_key == key ? recent : look_up(key, add);
  }

 private:
  template <class Add>
  [[gnu::noinline]] std::uint32_t look_up(std::uint64_t key, Add add) {
    const auto [entry, is_new] = numbers_.try_emplace(key);
    if (is_new) entry->second = add();
    recent_[key % recent_.size()] = *entry;
    return entry->second;
  }

  std::array<std::pair<std::uint64_t, std::uint32_t>, 256> recent_{};
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
};

std::uint64_t key_of(std::uint64_t number) { return scramble(number + 1); }
bool is_red(CellPos brick) { return ((brick.x + brick.y + brick.z) & 1) == 0; }
CellPos halved(CellPos brick) { return {brick.x >> 1, brick.y >> 1, brick.z >> 1}; }
std::uint32_t corner_of_brick(CellPos brick) { return (brick.x & 1) | (brick.y & 1) << 1 | (brick.z & 1) << 2; }

/// From the centre of a brick to that of one of its eight parts.
Vector offset_of_corner(std::uint32_t corner, int part_edge) {
  const auto along = [&](std::uint32_t bit) { return (corner & bit) != 0 ? 0.5 : -0.5; };
  return Vector{along(1), along(2), along(4)} * part_edge;
}

/// `step` leads to the other node's brick.
std::uint32_t add_spring(Level& level, const Spring& spring, CellPos step) {
  const Vector back = Vector::of(step) * -level.brick_edge;
  level.springs.push_back(spring);
  level.pulls.push_back(matrix_of([&](const Six& motion) { return spring.load_for(motion_at(motion, back)); }));
  return static_cast<std::uint32_t>(level.springs.size() - 1);
}

void find_inverses(Level& level) {
  std::vector<std::uint64_t> keys(level.springs.size());
  for (std::size_t spring = 0; spring < keys.size(); ++spring) keys[spring] = key_of(spring);
  Numbering known;
  level.inverse_of_node.resize(level.size());
  for (std::uint32_t node = 0; node < level.size(); ++node) {
    std::uint64_t key = keys[level.holds[node]];
    for (const Term link : level.links[node]) key += keys[link.matrix];
    level.inverse_of_node[node] = known.find(key, [&] {
      level.inverses.push_back(inverse_of(level.stiffness_of(node)));
      return static_cast<std::uint32_t>(level.inverses.size() - 1);
    });
  }
}

/// Gives the coarse level its bricks, and returns the node of each fine one.
std::vector<std::uint32_t> aggregate(const Level& fine, Level& coarse) {
  DisjointSets parts(fine.size());
  for (std::uint32_t node = 0; node < fine.reds; ++node) {
    const CellPos brick = halved(fine.bricks[node]);
    for (const Term link : fine.links[node]) {
      if (halved(fine.bricks[link.node]) == brick) parts.join(node, link.node);
    }
  }
  std::vector<std::uint32_t> parent(fine.size(), Level::no_node), roots;
  for (std::uint32_t node = 0; node < fine.size(); ++node) {
    if (!fine.links[node].empty() && parts.root(node) == node) roots.push_back(node);
  }
  // Those that hold only a black node come last. Merging them in keeps neighbours near in memory.
  std::ranges::inplace_merge(roots, std::ranges::lower_bound(roots, fine.reds), {},
                             [&](std::uint32_t root) { return fine.bricks[root].x >> 1; });
  for (const bool red : {true, false}) {
    for (const std::uint32_t root : roots) {
      if (is_red(halved(fine.bricks[root])) != red) continue;
      parent[root] = coarse.size();
      coarse.bricks.push_back(halved(fine.bricks[root]));
    }
    if (red) coarse.reds = coarse.size();
  }
  for (std::uint32_t node = 0; node < fine.size(); ++node) parent[node] = parent[parts.root(node)];
  return parent;
}

/// By coarse node, the first `count` of the fine nodes that are in it, each with its corner.
SparseRows list_members(const Level& fine, std::span<const std::uint32_t> parent, std::uint32_t count,
                        std::size_t rows) {
  SparseRows members{std::vector<std::uint32_t>(rows + 2), {}};
  for (const std::uint32_t row : parent.first(count)) {
    if (row != Level::no_node) ++members.starts[row + 2];
  }
  std::partial_sum(members.starts.begin(), members.starts.end(), members.starts.begin());
  members.terms.resize(members.starts.back());
  for (std::uint32_t node = 0; node < count; ++node) {
    if (parent[node] != Level::no_node)
      members.terms[members.starts[parent[node] + 1]++] = {node, corner_of_brick(fine.bricks[node])};
  }
  members.starts.pop_back();
  return members;
}

void merge_springs(const Level& fine, std::span<const std::uint32_t> parent, Level& coarse) {
  const SparseRows members = list_members(fine, parent, fine.size(), coarse.size());
  // A hold counts as a link to no node.
  const auto for_each_spring = [&](std::uint32_t node, auto visit) {
    for (const auto [member, corner] : members[node]) {
      if (fine.holds[member] != Level::no_spring) visit(Level::no_node, fine.holds[member], corner);
      for (const Term link : fine.links[member]) {
        if (parent[link.node] != node) visit(parent[link.node], link.matrix, corner);
      }
    }
  };
  Numbering known;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> keys;
  coarse.holds.resize(coarse.size(), Level::no_spring);
  coarse.links.terms.reserve(faces.size() * coarse.size());
  for (std::uint32_t node = 0; node < coarse.size(); ++node) {
    keys.clear();
    for_each_spring(node, [&](std::uint32_t other, std::uint32_t spring, std::uint32_t corner) {
      auto entry = std::ranges::find(keys, other, [](const auto& each) { return each.first; });
      if (entry == keys.end()) entry = keys.insert(entry, {other, 0});
      entry->second += key_of(std::uint64_t{spring} << 3 | corner);
    });
    for (const auto& entry : keys) {
      const std::uint32_t other = entry.first;
      const std::uint32_t merged = known.find(entry.second, [&] {
        Spring sum;
        for_each_spring(node, [&](std::uint32_t to, std::uint32_t spring, std::uint32_t corner) {
          if (to == other) sum += fine.springs[spring].moved(offset_of_corner(corner, fine.brick_edge));
        });
        return add_spring(coarse, sum,
                          other == Level::no_node ? CellPos{} : coarse.bricks[other] - coarse.bricks[node]);
      });
      if (other == Level::no_node) {
        coarse.holds[node] = merged;
      } else {
        coarse.links.add(other, merged);
      }
    }
    coarse.links.end_row();
  }
}

}  // namespace

Matrix Level::stiffness_of(std::uint32_t node) const {
  Spring all = springs[holds[node]];
  for (const Term link : links[node]) all += springs[link.matrix];
  return matrix_of([&](const Six& motion) { return all.load_for(motion); });
}

Level finest_level(const Lattice& lattice, std::vector<std::uint32_t>& node_of_block) {
  const std::span<const Lattice::Block> blocks = lattice.blocks();
  Level level;
  std::vector<std::uint32_t> block_of_node;
  block_of_node.reserve(blocks.size());
  level.bricks.reserve(blocks.size());
  node_of_block.assign(blocks.size(), Level::no_node);
  for (const bool red : {true, false}) {
    for (std::uint32_t block = 0; block < blocks.size(); ++block) {
      if (blocks[block].stem != Lattice::in_core || is_red(blocks[block].cell) != red) continue;
      node_of_block[block] = level.size();
      block_of_node.push_back(block);
      level.bricks.push_back(blocks[block].cell);
    }
    if (red) level.reds = level.size();
  }

  Numbering known_links, known_holds;
  level.holds.reserve(level.size());
  level.stencils.reserve(level.size());
  level.links.starts.reserve(level.size() + 1);
  level.links.terms.reserve(faces.size() * level.size());
  for (const std::uint32_t number : block_of_node) {
    const Lattice::Block& block = blocks[number];
    const auto spring_at = [&](Face face) {
      return Spring::of_face(lattice.stiffness(block, face), Vector::of(faces[face]) * 0.5);
    };
    std::uint64_t held = 0;
    Stencil& stencil = level.stencils.emplace_back();
    stencil.fill(level.size());
    for (Face face = 0; face < face_count; ++face) {
      const Contact contact = block.contacts[face];
      if (!contact.exists() || (contact.is_block() && node_of_block[contact.block()] == Level::no_node)) continue;
      const std::uint64_t other = contact.is_block() ? blocks[contact.block()].grade : contact.holder();
      const std::uint64_t key = key_of((other << 16 | block.grade) << 3 | face);
      if (contact.is_block()) {
        const auto add = [&] { return add_spring(level, spring_at(face), faces[face]); };
        stencil[face] = node_of_block[contact.block()];
        level.links.add(stencil[face], known_links.find(key, add));
      } else {
        held += key;
      }
    }
    level.links.end_row();
    level.holds.push_back(held == 0 ? Level::no_spring : known_holds.find(held, [&] {
      Spring sum;
      for (Face face = 0; face < face_count; ++face) {
        if (block.contacts[face].exists() && !block.contacts[face].is_block()) sum += spring_at(face);
      }
      return add_spring(level, sum, {});
    }));
  }
  find_inverses(level);
  for (std::uint32_t node = 0; level.stiffnesses.size() < level.inverses.size(); ++node) {
    if (level.inverse_of_node[node] < level.stiffnesses.size()) continue;
    Six& stiffnesses = level.stiffnesses.emplace_back();
    for (Face face = 0; face < face_count; ++face) {
      if (level.stencils[node][face] != level.size())
        stiffnesses[face] = lattice.stiffness(blocks[block_of_node[node]], face);
    }
  }
  return level;
}

Level coarsen(const Level& fine) {
  Level coarse{.brick_edge = 2 * fine.brick_edge};
  const std::vector<std::uint32_t> parent = aggregate(fine, coarse);
  merge_springs(fine, parent, coarse);
  find_inverses(coarse);

  coarse.children = list_members(fine, parent, fine.reds, coarse.size());
  coarse.parents.starts.reserve(fine.reds + 1);
  coarse.parents.terms.reserve(fine.reds);
  for (std::uint32_t node = 0; node < fine.reds; ++node) {
    if (parent[node] != Level::no_node) coarse.parents.add(parent[node], corner_of_brick(fine.bricks[node]));
    coarse.parents.end_row();
  }
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    const Vector offset = offset_of_corner(corner, fine.brick_edge);
    coarse.gathering.push_back(matrix_of([&](const Six& load) { return load_at(load, offset * -1); }));
    coarse.spreading.push_back(matrix_of([&](const Six& motion) { return motion_at(motion, offset); }));
  }
  return coarse;
}

}  // namespace cairn::sim
