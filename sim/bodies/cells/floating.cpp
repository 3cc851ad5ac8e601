// The liquid around a body is measured layer by layer, in the ring of cells around its stand-ins. Each block is lifted
// by the weight of that liquid between its true top and bottom, so the lift is smooth though the stand-ins move in
// steps. So is each cell of its hold, less what is in that. Where the ring is higher on one side, it pushes.
#include "sim/bodies/cells/floating.hpp"

#include "sim/bodies/cells/hull.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::sim::rigid {
namespace {

/// Of the weight displaced: the liquid that moves with a body.
constexpr double added_mass = 0.5;
/// In a second, for each unit of weight displaced. A body that bobs makes waves, and so loses more than one that
/// glides.
constexpr double gliding_drag = 0.5, bobbing_drag = 2.5, form_drag = 0.5;
/// A smaller difference of pressure is a surface that is as level as it gets.
constexpr double least_pressure = 0.03;
/// In cells a second. Bodies that followed every eddy of their own making would keep a pond stirring for ever.
constexpr double least_current = 0.1;
/// Of its weight. With less lift, it is stranded.
constexpr double least_floating_share = 0.25;
constexpr std::size_t most_current_samples = 24;

/// The mean of the liquid around, by height.
class Profile {
 public:
  Profile(int lowest, int highest) : lowest_(lowest), layers_(highest - lowest + 1) {}

  void sample(int y, double density, double fill) {
    Layer& layer = layers_[y - lowest_];
    ++layer.samples;
    layer.fill += fill;
    layer.weight += density * fill;
  }
  [[nodiscard]] bool has_samples(int y) const { return layers_[y - lowest_].samples > 0; }
  /// A layer that is walled in is like the one above.
  void finish() {
    Layer above;
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); above = *layer++) {
      const double count = layer->samples;
      *layer = count == 0 ? above : Layer{1, layer->fill / count, layer->weight / count};
      if (layer->fill > 0) densest = std::max(densest, layer->weight / layer->fill);
    }
  }
  /// The weight of the liquid in a cube whose centre is at this height.
  [[nodiscard]] double weight_at(double height) const {
    const int y = round_down(height - 0.5);
    const double cut = height - 0.5 - y;
    return weight_under(y, 1) - weight_under(y, cut) + weight_under(y + 1, cut);
  }

  double densest = 0;

 private:
  struct Layer {
    int samples = 0;
    double fill = 0, weight = 0;
  };

  [[nodiscard]] double weight_under(int y, double height) const {
    const Layer& layer = layers_[std::clamp<std::ptrdiff_t>(y - lowest_, 0, std::ssize(layers_) - 1)];
    return height < layer.fill ? layer.weight * height / layer.fill : layer.weight;
  }

  int lowest_;
  std::vector<Layer> layers_;
};

class Survey {
 public:
  Survey(const World& world, const Body& body, const Hull& hull)
      : materials_(world.materials()),
        cells_(world),
        body_(body),
        hull_(hull),
        frame_(body.frame()),
        heights_(hull.box().empty() ? body.box(1) : body.box(1).joined(hull.box().grown(1))),
        profile_(heights_.low.y, heights_.high.y) {}

  Buoyancy run() {
    sample_ring();
    for (const BodyBlock& block : body_.shape->blocks) lift_at(frame_(centre_of(block.pos())));
    const double own_lift = lift_;
    weigh_hold_and_cargo();
    push_on_sides();

    const Shape& shape = *body_.shape;
    const double gravity = materials_.climate().gravity, displaced = std::max(lift_, own_lift);
    const double mass = shape.weight + cargo_ + added_mass * (displaced + 0.1 * stiffness_);
    Forces forces{(force_ - Vec(0, shape.weight, 0)) * (gravity / mass),
                  body_.inverse_inertia() * torque_ * (gravity * shape.weight / mass), current()};
    forces.heaviness = mass / shape.weight;
    const double thickness = std::min({shape.size.x, shape.size.y, shape.size.z});
    const double form = form_drag * glm::length(body_.velocity - forces.current) / thickness, share = displaced / mass;
    // The lift is held for a whole tick, which would pump a light body up and down. The last term takes that out.
    forces.spin_drag = share * (bobbing_drag + form) + gravity * stiffness_ / mass * tick_seconds;
    forces.drag = {share * (gliding_drag + form), forces.spin_drag, share * (gliding_drag + form)};
    const double greatest_lift = profile_.densest * static_cast<double>(body_.size()) + lift_ - own_lift;
    const double weight = shape.weight + cargo_;
    return {forces, lift_, !wet_.empty() || is_laden_, cargo_ > 0,
            lift_ >= least_floating_share * weight && greatest_lift >= weight};
  }

 private:
  struct Face {
    CellPos cell, inward;
    double pressure;
  };

  [[nodiscard]] double weight_of(Cell cell) const {
    return materials_.is_liquid(cell.material) ? to_double(materials_[cell.material].weight) * cell.level / full_level
                                               : 0;
  }

  void sample_ring() {
    // A body that is all grains has no stand-ins, and is measured where it is.
    const Box area = hull_.box().empty() ? body_.box() : hull_.box();
    BitGrid shadow({{area.low.x, 0, area.low.z}, {area.high.x, 0, area.high.z}});
    hull_.walls.for_each(area, [&](CellPos pos) { shadow.add({pos.x, 0, pos.z}); });
    if (hull_.box().empty()) shadow.add_box(shadow.box());
    Box{shadow.box().low - CellPos{1, 0, 1}, shadow.box().high + CellPos{1, 0, 1}}.for_each_cell([&](CellPos spot) {
      if (!shadow.has(spot) && std::ranges::any_of(sides, [&](CellPos side) { return shadow.has(spot + side); }))
        sample_spot(spot, [](int) { return true; });
    });
    // In a shaft that it fills, there is only what is over and under it.
    const Profile ring = profile_;
    for (int y = heights_.low.y; y <= heights_.high.y; ++y) {
      if (ring.has_samples(y) || y < area.low.y) continue;
      shadow.for_each(shadow.box(),
                      [&](CellPos spot) { sample_spot(spot, [&](int each) { return !ring.has_samples(each); }); });
      break;
    }
    profile_.finish();
  }

  template <class Counts>
  void sample_spot(CellPos pos, Counts counts) {
    double over = 0;
    bool is_sealed = false;  // Under a roof, the cells above do not tell its pressure.
    for (pos.y = heights_.high.y; pos.y >= heights_.low.y; --pos.y) {
      const MaterialId id = cells_.material(pos);
      is_sealed = !materials_.is_fluid(id) || (is_sealed && cells_.matter(pos).level == full_level);
      if (!materials_.is_fluid(id) || hull_.covers(pos) || !counts(pos.y)) continue;
      const bool rests = materials_.is_liquid(id) && !materials_.is_gas(cells_.material(pos - up));
      double density = to_double(materials_[id].weight),
             fill = rests ? cells_.matter(pos).level / double{full_level} : 0;
      // A lighter liquid lies on top of a cell that is part full, but there is no gap under it.
      if (const MaterialId above = cells_.material(pos + up); rests && above != id && materials_.is_liquid(above))
        density = std::exchange(fill, 1) * (density - to_double(materials_[above].weight)) +
                  to_double(materials_[above].weight);
      const double pressure = rests ? fill * (over + density * fill / 2) : 0;
      over = rests ? over + density * fill : 0;
      profile_.sample(pos.y, density, fill);
      if (rests) wet_.push_back(pos);
      if (is_sealed) continue;
      for (const CellPos side : sides) {
        if (hull_.walls.has(pos + side)) faces_.push_back({pos, side, pressure});
      }
    }
  }

  void push(const Vec& point, const Vec& force) {
    force_ += force;
    torque_ += glm::cross(point - body_.position, force);
  }

  void lift_at(const Vec& point, double less = 0) {
    const double lift = profile_.weight_at(point.y) - less;
    push(point, {0, lift, 0});
    lift_ += lift;
    stiffness_ += std::max(0.0, profile_.weight_at(point.y - 0.5) - profile_.weight_at(point.y + 0.5));
  }

  /// By how each face's pressure differs from the mean of its layer, so that a side which touches a bank is not sucked
  /// to it.
  void push_on_sides() {
    std::vector<std::pair<double, int>> layers(heights_.size().y);
    for (const Face& face : faces_) {
      auto& [sum, count] = layers[face.cell.y - heights_.low.y];
      sum += face.pressure;
      ++count;
    }
    for (const Face& face : faces_) {
      const auto [sum, count] = layers[face.cell.y - heights_.low.y];
      const double excess = face.pressure - sum / count;
      push(centre_of(face.cell), as_vec(face.inward) * (excess - std::clamp(excess, -least_pressure, least_pressure)));
    }
  }

  void weigh_hold_and_cargo() {
    const Frame lag = frame_ * body_.imprint.frame.inverse();
    hull_.walls.for_each(hull_.box(), [&](CellPos floor) {
      if (hull_.walls.has(floor + up)) return;
      for (CellPos pos = floor + up; materials_.is_powder(cells_.material(pos)); ++pos.y) {
        const Vec point = lag(centre_of(pos));
        const double weight = to_double(materials_[cells_.material(pos)].weight);
        push(point, {0, (hull_.hold.has(pos) ? 0 : profile_.weight_at(point.y)) - weight, 0});
        cargo_ += weight;
      }
      // Liquid that has got in stands level with that outside wherever the body truly is, and then lifts nothing.
      double held = 0, lacking = 0;
      for (CellPos pos = floor + up; hull_.hold.has(pos); ++pos.y) {
        held += weight_of(cells_.matter(pos));
        lacking += profile_.weight_at(pos.y + 0.5) - weight_of(cells_.matter(pos));
      }
      is_laden_ |= held > 0;
      const double dryness = std::clamp(std::max(lacking, 1 - 4 * held), 0.0, 1.0);
      for (CellPos pos = floor + up; hull_.hold.has(pos); ++pos.y) {
        const Vec point = lag(centre_of(pos));
        lift_at({point.x, dryness * point.y + (1 - dryness) * (pos.y + 0.5), point.z}, weight_of(cells_.matter(pos)));
      }
    });
  }

  [[nodiscard]] Vec current() {
    const int lowest = body_.box(0.5).low.y;
    std::erase_if(wet_, [&](CellPos pos) { return pos.y < lowest; });
    const Currents* currents = cells_.world().currents();
    const std::size_t samples = currents != nullptr ? std::min(wet_.size(), most_current_samples) : 0;
    Vec sum{0};
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const Velocity velocity = currents->at(wet_[sample * wet_.size() / samples]);
      sum += Vec(velocity.x, 0, velocity.z) / (tick_seconds * static_cast<double>(samples));
    }
    return sum - no_longer_than(sum, least_current);
  }

  const Materials& materials_;
  WorldReader cells_;
  const Body& body_;
  const Hull& hull_;
  Frame frame_;
  Box heights_;
  Profile profile_;
  std::vector<Face> faces_;
  std::vector<CellPos> wet_;
  Vec force_{0}, torque_{0};
  double lift_ = 0, cargo_ = 0;
  double stiffness_ = 0;  ///< The lift that it would gain by sinking a cell.
  bool is_laden_ = false;
};

}  // namespace

Buoyancy buoyancy_of(const World& world, const Body& body) {
  if (!body.imprint.is_put) return {{.acceleration = {0, -world.materials().climate().gravity, 0}}};
  const Hull hull(body.imprint.cells);
  return Survey(world, body, hull).run();
}

}  // namespace cairn::sim::rigid
