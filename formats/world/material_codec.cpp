#include "formats/world/material_codec.hpp"

#include <cmath>

#include "proto/enums.hpp"

namespace cairn::formats {
namespace {

/// Calls `visit(key, field)` for each property.
template <class Spec, class Visit>
void for_each_property(Spec& spec, Visit visit) {
  const auto visit_all = [&](auto properties) {
    for (const auto& property : properties) visit(std::string(property.key), spec.*property.field);
  };
  visit_all(sim::number_properties());
  visit_all(sim::temperature_properties());
  visit_all(sim::name_properties());
  visit_all(sim::flag_properties());
  for (const sim::ChangeProperty& property : sim::change_properties()) {
    visit(std::string(property.at_key), (spec.*property.field).at);
    visit(std::string(property.into_key), (spec.*property.field).into);
  }
}

struct PropertyWriter {
  disk::v1::Material& to;

  void operator()(const std::string& key, double value) const { (*to.mutable_numbers())[key] = value; }
  void operator()(const std::string& key, std::optional<double> value) const { (*this)(key, value.value_or(NAN)); }
  void operator()(const std::string& key, const std::string& value) const { (*to.mutable_names())[key] = value; }
  void operator()(const std::string& key, bool value) const { (*to.mutable_flags())[key] = value; }
};

/// A property that is newer than the file keeps its default.
struct PropertyReader {
  const disk::v1::Material& from;

  template <class Map, class Value>
  static void look_up(const Map& map, const std::string& key, Value& value) {
    if (const auto found = map.find(key); found != map.end()) value = found->second;
  }
  void operator()(const std::string& key, double& value) const { look_up(from.numbers(), key, value); }
  void operator()(const std::string& key, std::optional<double>& value) const {
    look_up(from.numbers(), key, value);
    if (value && std::isnan(*value)) value.reset();
  }
  void operator()(const std::string& key, std::string& value) const { look_up(from.names(), key, value); }
  void operator()(const std::string& key, bool& value) const { look_up(from.flags(), key, value); }
};

}  // namespace

void write(const sim::Materials& from, disk::v1::Setup* to) {
  to->set_ambient(from.climate().ambient);
  to->set_fire(from.climate().fire);
  to->set_fire_speed(from.climate().fire_speed);
  to->set_gravity(from.climate().gravity);
  for (const sim::MaterialId id : from.ids()) {
    const sim::MaterialSpec& spec = from.spec(id);
    disk::v1::Material* material = to->add_materials();
    material->set_id(id);
    material->set_name(spec.name);
    material->set_kind(proto::on_wire<v1::Material::Kind>(spec.kind));
    material->set_colour(spec.colour);
    material->set_batch(spec.batch);
    for_each_property(spec, PropertyWriter{*material});
  }
}

sim::Materials read_materials(const disk::v1::Setup& setup) {
  if (setup.materials_size() > sim::outside) throw proto::Malformed("there are too many materials");
  std::vector<sim::MaterialSpec> specs;
  for (const disk::v1::Material& material : setup.materials()) {
    specs.push_back(sim::default_spec(material.name(), proto::off_wire(material.kind(), sim::Kind::solid)));
    specs.back().colour = material.colour();
    specs.back().batch = material.batch();
    for_each_property(specs.back(), PropertyReader{material});
  }
  sim::Climate climate{setup.ambient(), setup.fire(), setup.fire_speed()};
  if (setup.gravity() != 0) climate.gravity = setup.gravity();
  sim::Materials materials(std::move(specs), climate);
  for (const disk::v1::Material& material : setup.materials()) {
    if (material.name().empty() || materials.id(material.name()) != material.id()) {
      throw proto::Malformed("the materials' ids do not follow from their names");
    }
  }
  return materials;
}

}  // namespace cairn::formats
