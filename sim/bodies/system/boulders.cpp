#include "sim/bodies/system/boulders.hpp"

#include "sim/bodies/shape/body.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr int least_fall = 3;

}  // namespace

Boulders::Boulders(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials.is_powder(id) && materials[id].roll > 1) seek(id);
  }
}

void Boulders::step(const Tick& tick) {
  const Materials& materials = tick.world.materials();
  WorldReader cells(tick.world);
  std::vector<CellPos> falling;
  for (const ChunkLayers& entry : take_awake(tick)) {
    for (const MaterialId id : sought()) {
      for_each_cell_of(tick, entry, id, [&](CellPos pos, Cell) {
        int fall = 0;
        while (fall < least_fall && materials.is_gas(cells.material(pos - CellPos{0, fall + 1, 0}))) ++fall;
        if (fall == least_fall) falling.push_back(pos);
      });
    }
  }
  for (const CellPos pos : falling) throw_grain(tick, pos);
}

bool throw_grain(const Tick& tick, CellPos pos, Vector3 velocity, Vector3 spin) {
  // The rest are kept for pieces, which have no other way to fall.
  if (tick.objects.room_for<Body>() <= Body::most / 2) return false;
  const Motion motion{.position = centre_of(pos), .velocity = as_vec(velocity), .spin = as_vec(spin)};
  tick.objects.add(
      Body(Blocks{BodyBlock::of({}, tick.world.at(pos))}, {.origin = as_vec(pos)}, motion, tick.world.materials()));
  tick.world.shift(pos, {});
  return true;
}

}  // namespace cairn::sim::rigid
