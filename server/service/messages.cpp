#include "server/service/messages.hpp"

#include "proto/enums.hpp"
#include "proto/geometry.hpp"
#include "sim/automata/spread.hpp"
#include "sim/queries/figures.hpp"

namespace cairn::server {

using proto::on_wire;

static_assert(on_wire<v1::Problem::Kind>(sim::FailureKind::toppling) == v1::Problem::KIND_TOPPLING);
static_assert(on_wire<v1::Material::Kind>(sim::Kind::solid) == v1::Material::KIND_SOLID);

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

void write_flows(sim::Engine& from, const sim::Box& box, v1::Flows* to) {
  to->set_tick(from.tick());
  proto::write(box, to->mutable_box());
  box.for_each_cell([&](sim::CellPos pos) {
    const auto [x, y, z] = from.flow_at(pos);
    for (const double part : {x, y, z})
      to->mutable_velocities()->push_back(static_cast<char>(std::lround(part * INT8_MAX)));
  });
}

void write_cell(Source& from, sim::CellPos pos, v1::CellInfo* to) {
  const sim::Cell cell = from.world().at(pos);
  to->set_tick(from.tick());
  to->set_material(cell.material);
  to->set_level(cell.level);
  to->set_variant(cell.variant);
  to->set_burn(cell.burn);
  to->set_temperature(from.world().materials().degrees(cell.heat));
  to->set_quantity(sim::quantity_at(from.world(), pos));
  sim::Engine* simulation = from.simulation();
  if (simulation == nullptr) return;
  simulation->examine(std::array{column_of(pos)});
  if (cell.material != sim::air && from.world().materials().is_fluid(cell.material)) {
    const auto [x, y, z] = simulation->flow_at(pos);
    to->mutable_flow()->set_x(x);
    to->mutable_flow()->set_y(y);
    to->mutable_flow()->set_z(z);
  }
  if (const auto figures = sim::figures_at(from.world(), simulation->structure(), pos)) {
    to->mutable_figures()->set_generation(figures->generation);
    to->mutable_figures()->set_load(sim::to_double(figures->load));
    to->mutable_figures()->set_utilisation(sim::to_double(figures->utilisation));
    to->mutable_figures()->set_stress(sim::to_double(figures->stress));
  }
  if (const sim::PowerField* field = simulation->structure().power().field_at(pos)) write(*field, to->mutable_field());
}

v1::Welcome make_welcome(const sim::Scene& scene, int ticks_per_second) {
  v1::Welcome welcome;
  welcome.set_version(proto::version);
  welcome.set_ticks_per_second(ticks_per_second);
  proto::write(scene.bounds, welcome.mutable_bounds());
  welcome.mutable_palette()->Add(scene.palette.begin(), scene.palette.end());
  welcome.set_ambient(scene.materials.climate().ambient);
  welcome.set_has_quantity(!scene.rules.quantity.carriers.empty());
  for (const auto& [kind, material, top] : scene.edges) {
    proto::write_edge({kind, material, std::min(top, scene.bounds.high.y)}, welcome.add_edges());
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
    material->set_ooze(!spec.absorbs.empty());
  }
  return welcome;
}

}  // namespace cairn::server
