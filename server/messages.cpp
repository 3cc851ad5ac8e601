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
static_assert(on_wire<v1::Edge::Kind>(sim::Edge::Kind::reflect) == v1::Edge::KIND_REFLECT);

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

void write(sim::Wind from, v1::Wind* to) {
  to->set_x(static_cast<double>(from.x) / sim::Wind::gale);
  to->set_z(static_cast<double>(from.z) / sim::Wind::gale);
}

void write_flows(sim::Simulation& from, const sim::Box& box, v1::Flows* to) {
  to->set_tick(from.tick());
  proto::write(box, to->mutable_box());
  box.for_each_cell([&](sim::CellPos pos) {
    const auto [x, y, z] = from.flow_at(pos);
    for (const double part : {x, y, z})
      to->mutable_velocities()->push_back(static_cast<char>(std::lround(part * INT8_MAX)));
  });
}

void write_cell(sim::Simulation& from, sim::CellPos pos, v1::CellInfo* to) {
  const sim::Cell cell = from.world().at(pos);
  to->set_tick(from.tick());
  to->set_material(cell.material);
  to->set_level(cell.level);
  to->set_variant(cell.variant);
  to->set_burn(cell.burn);
  to->set_temperature(from.world().materials().degrees(cell.heat));
  if (cell.material != sim::air && from.world().materials().is_fluid(cell.material)) {
    const auto [x, y, z] = from.flow_at(pos);
    to->mutable_flow()->set_x(x);
    to->mutable_flow()->set_y(y);
    to->mutable_flow()->set_z(z);
  }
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
  welcome.set_ambient(scene.materials.climate().ambient);
  for (const sim::Edge& edge : scene.edges) {
    v1::Edge* added = welcome.add_edges();
    added->set_kind(on_wire<v1::Edge::Kind>(edge.kind));
    added->set_material(edge.material);
    added->set_top(std::min(edge.top, scene.bounds.high.y));
  }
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
