#include "server/messages.hpp"

#include "proto/framing.hpp"
#include "proto/geometry.hpp"
#include "sim/structure/figures.hpp"

namespace cairn::server {
namespace {

/// The protocol's enums list the engine's values in order, after an "unspecified".
template <class Wire, class Engine>
constexpr Wire on_wire(Engine value) {
  return static_cast<Wire>(static_cast<int>(value) + 1);
}
static_assert(on_wire<v1::Event::Kind>(sim::Event::Kind::exploded) == v1::Event::KIND_EXPLODED);
static_assert(on_wire<v1::Problem::Kind>(sim::FailureKind::toppling) == v1::Problem::KIND_TOPPLING);
static_assert(on_wire<v1::Material::Kind>(sim::Kind::solid) == v1::Material::KIND_SOLID);

}  // namespace

void write(const sim::Event& from, v1::Event* to) {
  to->set_kind(on_wire<v1::Event::Kind>(from.kind));
  proto::write(from.place, to->mutable_place());
  to->set_blocks(from.blocks);
  to->set_drop(from.drop);
}

void write(const sim::Problem& from, v1::Problem* to) {
  to->set_kind(on_wire<v1::Problem::Kind>(from.kind));
  proto::write(from.place, to->mutable_place());
  to->set_blocks(from.blocks);
  to->set_utilisation(sim::to_double(from.utilisation));
}

void write(const sim::PowerField& from, v1::Field* to) {
  proto::write(from.bounds, to->mutable_bounds());
  to->set_power(sim::to_double(from.power));
  to->set_demand(sim::to_double(from.demand));
  to->set_holds(from.holds());
}

void write_cell(const sim::Simulation& from, sim::CellPos pos, v1::CellInfo* to) {
  const sim::Cell cell = from.world().at(pos);
  to->set_tick(from.tick());
  to->set_material(cell.material);
  to->set_level(cell.level);
  to->set_variant(cell.variant);
  to->set_burn(cell.burn);
  if (const auto figures = sim::figures_at(from.world(), from.structure(), pos)) {
    to->mutable_figures()->set_generation(figures->generation);
    to->mutable_figures()->set_load(sim::to_double(figures->load));
    to->mutable_figures()->set_utilisation(sim::to_double(figures->utilisation));
    to->mutable_figures()->set_stress(sim::to_double(figures->stress));
  }
  if (const sim::PowerField* field = from.structure().power().field_at(pos)) write(*field, to->mutable_field());
}

v1::Welcome make_welcome(const sim::Scene& scene, int ticks_per_second) {
  v1::Welcome welcome;
  welcome.set_version(proto::version);
  welcome.set_ticks_per_second(ticks_per_second);
  proto::write(scene.bounds, welcome.mutable_bounds());
  welcome.mutable_palette()->Add(scene.palette.begin(), scene.palette.end());
  for (const sim::MaterialId id : scene.materials.ids()) {
    const sim::MaterialSpec& spec = scene.materials.spec(id);
    v1::Material* material = welcome.add_materials();
    material->set_id(id);
    material->set_name(spec.name);
    material->set_kind(on_wire<v1::Material::Kind>(spec.kind));
    material->set_colour(spec.colour);
    material->set_weight(spec.weight);
    material->set_flammability(spec.flammability);
    material->set_anchor(spec.anchor);
    material->set_support(spec.support);
  }
  return welcome;
}

}  // namespace cairn::server
