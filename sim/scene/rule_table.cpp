#include "sim/scene/rule_table.hpp"

#include <algorithm>
#include <stdexcept>

namespace cairn::sim {
namespace {

bool is_within(double value, double least, double most) { return value >= least && value <= most; }

bool is_valid(const Wait& wait, const CellRule& rule) {
  const auto is_time = [](int ticks) { return is_within(ticks, 1, Wait::most_ticks); };
  return is_time(wait.shortest) && is_within(wait.longest, wait.shortest, Wait::most_ticks) &&
         std::ranges::all_of(wait.by_count, is_time) && (wait.by_count.empty() || !rule.tests.empty()) &&
         is_within(wait.wind, 0, 100);
}

bool is_valid(const CellRule& rule, const Materials& materials) {
  const auto is_sound = [&](const CountTest& test) {
    return std::ranges::all_of(test.materials, [&](MaterialId id) { return materials.has(id); }) &&
           std::ranges::adjacent_find(test.materials, std::greater_equal{}) == test.materials.end();
  };
  return materials.has(rule.from) && materials.has(rule.to) && rule.neighbourhood <= Neighbourhood::extended &&
         rule.axes <= Axes::yz && rule.tests.size() <= CellRule::most_tests &&
         std::ranges::all_of(rule.tests, is_sound) && is_within(rule.chance, 0, 1) &&
         (!rule.wait || is_valid(*rule.wait, rule)) && is_within(rule.least_quantity, 0, rule.most_quantity) &&
         rule.most_quantity <= whole_quantity;
}

}  // namespace

CellPos reach_of(Neighbourhood neighbourhood, Axes axes) {
  const int far = neighbourhood == Neighbourhood::extended ? 2 : 1;
  return {axes == Axes::yz ? 0 : far, axes == Axes::xz ? 0 : far, axes == Axes::xy ? 0 : far};
}

int size_of(Neighbourhood neighbourhood, Axes axes) {
  const auto [x, y, z] = reach_of(neighbourhood, axes);
  return neighbourhood == Neighbourhood::von_neumann ? 2 * (x + y + z) : (2 * x + 1) * (2 * y + 1) * (2 * z + 1) - 1;
}

bool CellRule::can_start_among(const std::bitset<256>& materials) const {
  const auto can_pass = [&](const CountTest& test) {
    return test.allowed[0] || std::ranges::any_of(test.materials, [&](MaterialId id) { return materials[id]; });
  };
  return materials[from] && from != to && chance > 0 && least_quantity == 0 && std::ranges::all_of(tests, can_pass);
}

void RuleTable::validate(const Materials& materials) const {
  const auto is_carrier = [&](const Quantity::Carrier& carrier) {
    return materials.has(carrier.material) && (carrier.material != air || carrier.held_at.value_or(0) == 0) &&
           is_within(carrier.weight, 0, 1) && is_within(carrier.held_at.value_or(0), 0, 1);
  };
  if (rules.size() > most_rules || !is_within(speed, 0, fastest) ||
      !std::ranges::all_of(rules, [&](const CellRule& rule) { return is_valid(rule, materials); }) ||
      !std::ranges::all_of(quantity.carriers, is_carrier) || !is_within(quantity.chance, 0, 1) ||
      !is_within(quantity.decay, 0, Quantity::fastest_decay)) {
    throw std::invalid_argument("a rule or the quantity is out of range, or names an unknown material");
  }
}

}  // namespace cairn::sim
