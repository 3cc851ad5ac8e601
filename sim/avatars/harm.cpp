#include "sim/avatars/harm.hpp"

namespace cairn::sim {
namespace {

constexpr int ticks_between_harms = 10, ticks_of_breath = 200;
constexpr double scorching_degrees = 60;
/// In cells a second.
constexpr double hard_landing = 8, least_blow = 3, hardest_blast = 30;
constexpr std::int64_t touch = Point::cell / 16;

double per_second(Point velocity) { return velocity.in_cells().length() * 20; }
int rounded(double value) { return static_cast<int>(std::lround(value)); }
Point scaled(Point point, double by) {
  const Vector3 v = point.in_cells();
  return Point::of({v.x * by, v.y * by, v.z * by});
}

}  // namespace

void Perils::report(Event::Kind kind, Event event) const {
  const Box& bounds = tick_.world.bounds();
  const Box place = avatar_.walker.extent().cells();
  event.kind = kind;
  event.place = {bounds.clamp(place.low), bounds.clamp(place.high)};
  event.avatar = id_;
  tick_.report(event);
}

void Perils::knock(Point change, Author author) {
  Point& velocity = avatar_.walker.velocity;
  velocity = velocity + change;
  for (std::int64_t* part : {&velocity.x, &velocity.y, &velocity.z})
    *part = std::clamp(*part, -Walker::top_speed, Walker::top_speed);
  avatar_.walker.stance = Stance::airborne;
  avatar_.felled_by = author;
}

void Perils::meet(const BodyReport& body, Point velocity, double weight) {
  const Point relative = velocity - avatar_.walker.velocity - avatar_.carry;
  if (avatar_.blow_wait > 0 || std::min(per_second(velocity), per_second(relative)) < least_blow) return;
  // A fast one may have gone right through since the last tick.
  constexpr int looks = 3;
  std::vector<Cuboid> blocks;
  for (int look = 0; look <= looks && blocks.empty(); ++look)
    add_blocks(body, avatar_.walker.extent().moved(scaled(velocity, static_cast<double>(look) / looks)), blocks);
  if (blocks.empty()) return;
  const Author author = blame_.of_body(body.id);
  report(Event::Kind::struck, {.place = {},
                               .blocks = body.shape->blocks.size(),
                               .object = body.id,
                               .speed = rounded(per_second(relative)),
                               .author = author});
  avatar_.blow_wait = ticks_between_harms;
  const Point change = scaled(relative, body.shape->weight / (body.shape->weight + weight));
  // The ground takes what comes from above, and that is no fall.
  knock({change.x, std::max<std::int64_t>(0, change.y), change.z}, author);
}

void Perils::withstand(const Explode& blast, Author author) {
  constexpr std::int64_t half = Point::cell / 2;
  const Point centre = Point::corner(blast.centre) + Point{half, half, half};
  const Point way = avatar_.walker.position + Point{0, Walker::height / 2, 0} - centre;
  const double distance = way.in_cells().length();
  if (distance >= blast.radius + 1) return;
  // What still stands after the blast is cover.
  for (int halves = 2; halves < 2 * distance; ++halves) {
    const CellPos pos = (centre + scaled(way, halves / (2 * distance))).holder();
    if (ground_.at(pos).solid && is_solid(ground_.cells.material(pos))) return;
  }
  const double speed = std::min(hardest_blast, 3 * std::sqrt(blast.force)) * (1 - distance / (blast.radius + 1));
  report(Event::Kind::struck, {.place = {}, .speed = rounded(speed), .author = author});
  // Or a player would fly on blasts that harm nothing.
  if (author != 0 && author == avatar_.player) return;
  const Point lifted = way + Point{0, half, 0};
  knock(scaled(lifted, speed / std::max(1.0, per_second(lifted))), author);
}

bool Perils::feel_cells() {
  const Materials& materials = tick_.world.materials();
  const Box touched = avatar_.walker.extent().grown(touch).cells();
  bool burns = false;
  Heat hottest = INT16_MIN;
  touched.clipped(tick_.world.bounds()).for_each_cell([&](CellPos pos) {
    const Cell cell = ground_.cells.at(pos);
    burns = burns || cell.burn != 0;
    hottest = std::max(hottest, cell.heat);
  });
  const double degrees = materials.degrees(hottest);
  const bool scorches = !burns && degrees > scorching_degrees, drowns = avatar_.ticks_under >= ticks_of_breath;
  if (burns) report(Event::Kind::burned, {.place = {}, .author = blame_.of_fire(touched)});
  if (scorches)
    report(Event::Kind::scorched, {.place = {}, .author = blame_.of_fire(touched), .degrees = rounded(degrees)});
  if (drowns) report(Event::Kind::drowning, {.place = {}, .author = avatar_.felled_by});
  return burns || scorches || drowns;
}

void Perils::land(const Stride& stride, std::int64_t sinking) {
  // A body takes a tick or two to stop, so the speed is remembered for that long. Slower braking is no fall.
  constexpr std::int64_t gentle_braking = 2 * Point::cell / 20;
  const bool stands = avatar_.walker.stance == Stance::standing;
  const std::int64_t plunge = std::max<std::int64_t>(stride.landed_at, avatar_.plunge);
  const bool has_stopped = stands && sinking < gentle_braking;
  avatar_.plunge = stands && !has_stopped ? static_cast<int>(std::max(sinking, plunge - gentle_braking)) : 0;
  if (const double speed = per_second({0, plunge, 0}); has_stopped && speed >= hard_landing)
    report(Event::Kind::fell, {.place = {}, .speed = rounded(speed), .author = avatar_.felled_by});
}

void Perils::suffer(const Stride& stride, Stance before, std::int64_t sinking) {
  const Walker& walker = avatar_.walker;
  if (before == Stance::standing && walker.stance != Stance::standing && walker.velocity.y <= 0)
    avatar_.felled_by = blame_.of_blocks(walker.extent().grown(touch).cells());
  if (const Author author = blame_.of_body(avatar_.support.body); author != 0) avatar_.felled_by = author;
  land(stride, sinking);

  const Point eyes = walker.position + Point{0, Walker::eyes, 0};
  const bool is_under = ground_.at(eyes.holder()).liquid * Point::cell > (eyes.y & (Point::cell - 1)) * full_level;
  avatar_.ticks_under = is_under ? std::min(avatar_.ticks_under + 1, ticks_of_breath) : 0;
  if (walker.stance == Stance::standing && !is_under && avatar_.plunge == 0) avatar_.felled_by = 0;
  avatar_.blow_wait = std::max(0, avatar_.blow_wait - 1);
  avatar_.harm_wait = std::max(0, avatar_.harm_wait - 1);
  if (avatar_.harm_wait == 0 && feel_cells()) avatar_.harm_wait = ticks_between_harms;
}

}  // namespace cairn::sim
