#include "formats/world/design_codec.hpp"

#include "proto/framing.hpp"

namespace cairn::formats {
namespace {

template <class Byte>
Byte as_byte(std::uint32_t value) {
  if (value > UINT8_MAX) throw proto::Malformed("a rule is out of range");
  return static_cast<Byte>(value);
}

void write_rule(const sim::CellRule& from, disk::v1::CellRule* to) {
  to->set_from(from.from);
  to->set_to(from.to);
  to->set_neighbourhood(static_cast<std::uint32_t>(from.neighbourhood));
  to->set_axes(static_cast<std::uint32_t>(from.axes));
  for (const auto& [materials, allowed] : from.tests) {
    disk::v1::CellRule::Test* test = to->add_tests();
    test->mutable_materials()->assign(materials.begin(), materials.end());
    for (std::size_t count = 0; count < allowed.size(); ++count) {
      if (allowed[count]) test->mutable_allowed()->push_back(static_cast<char>(count));
    }
  }
  to->set_chance(from.chance);
  to->set_least_quantity(from.least_quantity);
  to->set_most_quantity(from.most_quantity);
  if (!from.wait) return;
  to->mutable_wait()->set_shortest(from.wait->shortest);
  to->mutable_wait()->set_longest(from.wait->longest);
  to->mutable_wait()->mutable_by_count()->Add(from.wait->by_count.begin(), from.wait->by_count.end());
  to->mutable_wait()->set_wind(from.wait->wind);
}

sim::CellRule decode_rule(const disk::v1::CellRule& from) {
  sim::CellRule rule{.from = as_byte<sim::MaterialId>(from.from()),
                     .to = as_byte<sim::MaterialId>(from.to()),
                     .neighbourhood = as_byte<sim::Neighbourhood>(from.neighbourhood()),
                     .axes = as_byte<sim::Axes>(from.axes()),
                     .chance = from.chance(),
                     .least_quantity = from.least_quantity(),
                     .most_quantity = from.most_quantity()};
  for (const disk::v1::CellRule::Test& test : from.tests()) {
    sim::CountTest& read = rule.tests.emplace_back(sim::CountTest{{test.materials().begin(), test.materials().end()}});
    for (const unsigned char count : test.allowed()) {
      if (count >= read.allowed.size()) throw proto::Malformed("a rule is out of range");
      read.allowed.set(count);
    }
  }
  if (from.has_wait()) {
    const disk::v1::CellRule::Wait& wait = from.wait();
    rule.wait = {wait.shortest(), wait.longest(), {wait.by_count().begin(), wait.by_count().end()}, wait.wind()};
  }
  return rule;
}

}  // namespace

void write(const sim::RuleTable& from, disk::v1::RuleTable* to) {
  for (const sim::CellRule& rule : from.rules) write_rule(rule, to->add_rules());
  to->set_speed(from.speed);
  for (const auto& [material, weight, held_at] : from.quantity.carriers) {
    disk::v1::RuleTable::Carrier* carrier = to->add_carriers();
    carrier->set_material(material);
    carrier->set_weight(weight);
    carrier->set_held(held_at.has_value());
    carrier->set_held_at(held_at.value_or(0));
  }
  to->set_spread_chance(from.quantity.chance);
  to->set_decay(from.quantity.decay);
}

sim::RuleTable read_rules(const disk::v1::RuleTable& table) {
  sim::RuleTable read{.quantity = {.chance = table.spread_chance(), .decay = table.decay()}, .speed = table.speed()};
  std::ranges::transform(table.rules(), std::back_inserter(read.rules), decode_rule);
  for (const disk::v1::RuleTable::Carrier& carrier : table.carriers()) {
    read.quantity.carriers.push_back({as_byte<sim::MaterialId>(carrier.material()), carrier.weight(),
                                      carrier.held() ? std::optional(carrier.held_at()) : std::nullopt});
  }
  return read;
}

void write(const sim::TerrainSpec& from, disk::v1::Terrain* to) {
  to->set_version(from.version);
  to->set_seed(from.seed);
  to->set_ground(from.ground);
  to->set_hills(from.hills);
  to->set_biome_size(from.biome_size);
  to->mutable_weights()->Add(from.weights.begin(), from.weights.end());
  for (const std::vector<sim::Biome>& row : from.map) {
    std::ranges::transform(row, std::back_inserter(*to->add_map()),
                           [](sim::Biome biome) { return static_cast<char>(biome); });
  }
  to->set_caves(from.caves);
  to->set_on_demand(from.on_demand);
}

sim::TerrainSpec read_terrain(const disk::v1::Terrain& terrain) {
  sim::TerrainSpec spec{.version = terrain.version(),
                        .seed = terrain.seed(),
                        .ground = terrain.ground(),
                        .hills = terrain.hills(),
                        .biome_size = terrain.biome_size(),
                        .caves = terrain.caves(),
                        .on_demand = terrain.on_demand()};
  if (terrain.weights_size() != std::ssize(spec.weights))
    throw proto::Malformed("the terrain has the wrong number of biomes");
  std::ranges::copy(terrain.weights(), spec.weights.begin());
  for (const std::string& row : terrain.map()) {
    std::ranges::transform(row, std::back_inserter(spec.map.emplace_back()),
                           [](char index) { return static_cast<sim::Biome>(index); });
  }
  return spec;
}

}  // namespace cairn::formats
