// Each block on the surface of the first is taken into the grid of the second, and tried against the 26 cells around
// its centre. Against a face it is a cube, and touches with its corners. Against an edge or a corner that sticks out,
// it is a ball. So there is no contact with the seams of a flat wall, and a piece slides down a shaft that it just
// fits.
#include "sim/bodies/contact/collision.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr double ball_radius = 0.45, corner_reach = 0.49;
/// Things rest this far within each other, so that an exact fit does not jam.
constexpr double slop = 0.005;
/// Slower contacts break nothing.
constexpr double gentlest_blow = 0.75;
/// A block that is stopped this far short has been struck all the same.
constexpr double early_blow = 0.06;
constexpr int brick_edge = 8;
constexpr std::size_t bricks_per_task = 16;

struct Neighbour {
  CellPos step;
  std::uint32_t own = 0, between = 0;  ///< It is exposed if no cell between is filled.
};

/// The edges and corners.
constexpr auto diagonals = [] {
  std::array<Neighbour, 20> all{};
  std::size_t count = 0;
  for (int i = 0; i < 27; ++i) {
    const CellPos step{i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1};
    if (step.x * step.x + step.y * step.y + step.z * step.z < 2) continue;
    Neighbour& next = all.at(count++) = {step, BitGrid::bit_of(step)};
    for (int part = 0; part < 8; ++part)
      next.between |= BitGrid::bit_of({step.x * (part & 1), step.y * (part >> 1 & 1), step.z * (part >> 2)});
  }
  return all;
}();

/// By face: the nine cells that lie so many steps toward it.
constexpr std::array<std::uint32_t, faces.size()> planes_at(int steps) {
  std::array<std::uint32_t, faces.size()> planes{};
  for (std::size_t index = 0; index < faces.size(); ++index) {
    for (int i = 0; i < 27; ++i) {
      const CellPos step{i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1}, face = faces.at(index);
      if (step.x * face.x + step.y * face.y + step.z * face.z == steps) planes.at(index) |= BitGrid::bit_of(step);
    }
  }
  return planes;
}
constexpr auto planes_beyond = planes_at(1), middle_planes = planes_at(0);

int facing_of(const Vec& normal) {
  const int axis = longest_axis(normal);
  return 2 * axis + (normal[axis] < 0 ? 1 : 0);
}

/// Of the contacts that face one way, keeps the deepest and those furthest out in eight directions.
class Outline {
 public:
  void offer(const Contact& contact, int axis) {
    constexpr double cost_of_gap = 8;
    const double u = contact.point[(axis + 1) % 3], v = contact.point[(axis + 2) % 3], cost = cost_of_gap * contact.gap;
    // The directions are skewed, so that the corners of a rectangle win and not the middles of its sides.
    const double a = 0.92 * u + 0.38 * v, b = 0.38 * u + 0.92 * v, c = 0.92 * v - 0.38 * u, d = 0.38 * v - 0.92 * u;
    const std::array scores{a - cost, b - cost, c - cost, d - cost, -a - cost, -b - cost, -c - cost, -d - cost, -cost};
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (offers_ > 0 && scores[i] <= best_[i] + 1e-6) continue;
      best_[i] = scores[i];
      kept_[i] = contact;
    }
    ++offers_;
  }

  void list(const Frame& to_world, std::vector<Contact>& contacts) const {
    for (auto own = kept_.begin(); own != kept_.end(); ++own) {
      const auto is_same = [&](const Contact& other) {
        const Vec apart = other.point - own->point;
        return glm::dot(apart, apart) < 0.01 && other.gap <= own->gap + 0.01;
      };
      if (std::none_of(kept_.begin(), own, is_same))
        contacts.push_back({to_world(own->point), to_world.turn * own->normal, own->gap, own->is_powder, own->cell});
    }
  }

 private:
  int offers_ = 0;
  std::array<double, 9> best_;
  std::array<Contact, 9> kept_;
};

/// It works in the grid of the second.
class Search {
 public:
  Search(const Collider& first, const Collider& second, double margin, double seconds, Manifold& found)
      : first_(first),
        second_(second),
        frame_(second.frame.inverse() * first.frame),
        near_(second.extent.grown(1).clipped(second.firm.box().grown(1))),
        margin_(margin),
        seconds_(seconds),
        found_(&found) {
    const Mat back = glm::transpose(second.frame.turn);
    const Vec at = first.motion.position;
    motion_.position = second.frame.inverse()(at);
    motion_.velocity = back * (first.motion.velocity - second.motion.velocity_at(at));
    motion_.spin = back * (first.motion.spin - second.motion.spin);
  }

  void run(Workers* workers) {
    const Box part = frame_.inverse().box_of(near_, 0).clipped(first_.extent);
    if (part.volume() <= 4 * brick_edge * brick_edge * brick_edge) {
      try_all(part);
    } else {
      std::vector<Box> bricks;
      Box{{}, brick_of(part.high - part.low)}.for_each_cell([&](CellPos index) {
        const CellPos low = part.low + CellPos{index.x * brick_edge, index.y * brick_edge, index.z * brick_edge};
        bricks.push_back(Box{low, low + CellPos{brick_edge - 1, brick_edge - 1, brick_edge - 1}}.clipped(part));
      });
      workers != nullptr && workers->threads() > 1 ? share(bricks, *workers) : try_bricks(bricks);
    }
    for (const auto& outline : outlines_) {
      if (outline) outline->list(second_.frame, found_->contacts);
    }
  }

 private:
  static CellPos brick_of(CellPos pos) { return {pos.x / brick_edge, pos.y / brick_edge, pos.z / brick_edge}; }

  void try_all(const Box& blocks) {
    first_.firm.for_each_exposed(blocks, [&](CellPos pos) { try_block(pos); });
  }
  void try_bricks(std::span<const Box> bricks) {
    for (const Box& brick : bricks) {
      if (second_.firm.any(frame_.box_of(brick, 1).clipped(second_.extent))) try_all(brick);
    }
  }
  /// An outline depends on the order of its offers, so each task only lists its own.
  void share(std::span<const Box> bricks, Workers& workers) {
    const auto parts = workers.gather_batches<Manifold>(bricks, bricks_per_task, [&](auto batch, auto& found) {
      Search search = *this;
      search.found_ = &found.emplace_back();
      search.lists_offers_ = true;
      search.try_bricks(batch);
    });
    for (const Manifold& part : parts) {
      for (const Contact& contact : part.contacts) offer(contact);
      append(found_->blows, part.blows);
    }
  }

  void try_block(CellPos block) {
    centre_ = frame_(centre_of(block));
    cell_ = cell_holding(centre_);
    if (!near_.contains(cell_) || (around_ = second_.firm.around(cell_)) == 0) return;
    block_ = block;
    offset_ = centre_ - centre_of(cell_);
    if ((around_ & BitGrid::bit_of({})) != 0) {
      // Powder that it is in hides no wall from it.
      around_ = second_.solid.around(cell_);
      try_from_within();
      if ((around_ & BitGrid::bit_of({})) != 0) return;
    }
    for (const CellPos face : faces) {
      if ((around_ & BitGrid::bit_of(face)) != 0) try_face(face);
    }
    const std::uint32_t solid = &second_.solid == &second_.firm ? around_ : second_.solid.around(cell_);
    for (const Neighbour& next : diagonals) {
      if ((around_ & next.between) == next.own || (solid & next.between) == next.own) try_edge(next.step);
    }
  }

  /// A block whose neighbours all round lie on the same face adds nothing to their outline.
  [[nodiscard]] bool is_amid_others(CellPos face, int axis) const {
    const std::size_t index = std::ranges::find(faces, face) - faces.begin();
    const std::uint32_t plane = planes_beyond[index];
    if ((around_ & plane) != plane || (around_ & middle_planes[index]) != 0) return false;
    const std::uint32_t ring = middle_planes[std::array{1, 0, 2}[axis]];
    return (first_.firm.around(block_) & ring) == ring;
  }

  void try_face(CellPos face) {
    const Vec toward = as_vec(face), along = toward * frame_.turn;
    const double to_face = 0.5 - glm::dot(offset_, toward) + slop;
    const double reach = corner_reach * (std::abs(along.x) + std::abs(along.y) + std::abs(along.z));
    if (to_face - reach > margin_) return;
    const int axis = longest_axis(along);
    const Vec middle = frame_.turn[axis] * (along[axis] < 0 ? -corner_reach : corner_reach);
    const Vec u = frame_.turn[(axis + 1) % 3] * corner_reach, v = frame_.turn[(axis + 2) % 3] * corner_reach;
    const Contact ball{centre_ + corner_reach * toward, -toward, to_face - corner_reach,
                       !second_.solid.has(cell_ + face), cell_ + face};
    if (is_amid_others(face, axis)) {
      return note_blow({ball.point, ball.normal, to_face - reach, ball.is_powder, ball.cell});
    }
    double least = ball.gap;
    bool overhangs = false;
    for (const Vec& corner : {middle + u + v, middle + u - v, middle - u + v, middle - u - v}) {
      const double depth = glm::dot(corner, toward);
      const CellPos aside = cell_holding(offset_ + corner - toward * glm::dot(offset_ + corner, toward) + 0.5);
      if ((around_ & BitGrid::bit_of(aside + face)) == 0) {
        overhangs = true;
      } else {
        offer({centre_ + corner, ball.normal, to_face - depth, ball.is_powder, ball.cell});
        least = std::min(least, to_face - depth);
      }
    }
    if (overhangs) offer(ball);
    note_blow({ball.point, ball.normal, least, ball.is_powder, ball.cell});
  }

  void try_edge(CellPos step) {
    const Vec toward = as_vec(step), apart = (offset_ - 0.5 * toward) * toward * toward;
    const double distance = glm::length(apart);
    if (distance - ball_radius > margin_ || distance < 1e-6) return;
    // One that is on its way past must not be stopped by the plane between them.
    const Vec path = motion_.velocity_at(centre_) * toward * toward * seconds_;
    const double share = std::clamp(-glm::dot(apart, path) / (glm::dot(path, path) + 1e-12), 0.0, 1.0);
    if (glm::length(apart + share * path) > ball_radius + 0.03) return;
    const Contact contact{centre_ - apart, apart / distance, distance - ball_radius, !second_.solid.has(cell_ + step),
                          cell_ + step};
    offer(contact);
    note_blow(contact);
  }

  /// It leaves by the nearest open face. If there is none, or it is in powder, it only sinks no further.
  void try_from_within() {
    const bool is_powder = !second_.solid.has(cell_);
    Contact contact{centre_, as_vec(up) * second_.frame.turn, 0, true, cell_};
    for (const CellPos face : faces) {
      const double gap = glm::dot(offset_, as_vec(face)) - 1;
      if (!is_powder && (around_ & BitGrid::bit_of(face)) == 0 && (contact.is_powder || gap > contact.gap))
        contact = {centre_, as_vec(face), gap, false, cell_};
    }
    note_blow(contact);
    // By a whole face, or nothing would keep it from spinning.
    const int axis = longest_axis(contact.normal);
    for (const int corner : {0, 1, 2, 3}) {
      contact.point = centre_;
      contact.point[(axis + 1) % 3] += (corner & 1) != 0 ? corner_reach : -corner_reach;
      contact.point[(axis + 2) % 3] += (corner & 2) != 0 ? corner_reach : -corner_reach;
      offer(contact);
    }
  }

  void offer(const Contact& contact) {
    if (contact.gap > margin_) return;
    if (lists_offers_) return found_->contacts.push_back(contact);
    const int facing = facing_of(contact.normal);
    if (!outlines_[facing]) outlines_[facing].emplace();
    outlines_[facing]->offer(contact, facing / 2);
  }

  void note_blow(const Contact& contact) {
    const double speed = -glm::dot(motion_.velocity_at(contact.point), contact.normal);
    if (speed < gentlest_blow || contact.gap > speed * seconds_ + early_blow) return;
    found_->blows.push_back({{second_.frame(contact.point), second_.frame.turn * contact.normal, contact.gap,
                              contact.is_powder, contact.cell},
                             block_,
                             speed,
                             facing_of(contact.normal)});
  }

  const Collider &first_, &second_;
  Frame frame_;
  Box near_;
  Motion motion_;  ///< Of the first, as the second sees it.
  double margin_, seconds_;
  Manifold* found_;
  bool lists_offers_ = false;
  std::array<std::optional<Outline>, facings> outlines_;  ///< Most pairs need none, and one is dear to clear.
  // Of the block in hand.
  CellPos block_, cell_;
  Vec centre_{}, offset_{};
  std::uint32_t around_ = 0;
};

}  // namespace

void collide(const Collider& first, const Collider& second, double margin, double seconds, Manifold& found,
             Workers* workers) {
  found.contacts.clear();
  found.blows.clear();
  if (!second.extent.empty()) Search(first, second, margin, seconds, found).run(workers);
}

}  // namespace cairn::sim::rigid
