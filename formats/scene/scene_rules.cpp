#include "formats/scene/scene_rules.hpp"

#include <charconv>
#include <map>
#include <set>

#include "formats/scene/scene_materials.hpp"
#include "formats/text/text.hpp"
#include "sim/worldgen/terrain/on_demand.hpp"

namespace cairn::formats {
namespace {

constexpr auto rule_keys =
    std::to_array<std::string_view>({"from", "to", "neighbourhood", "plane", "count", "chance", "wait", "quantity"});
constexpr auto wait_keys = std::to_array<std::string_view>({"ticks", "by_material", "by_count", "wind"});
constexpr auto quantity_keys = std::to_array<std::string_view>({"weights", "sources", "sinks", "chance", "decay"});
constexpr auto threshold_keys = std::to_array<std::string_view>({"at_least", "below"});
/// In the order of their enums.
constexpr auto neighbourhood_names = std::to_array<std::string_view>({"von_neumann", "moore", "extended"});
constexpr auto plane_names = std::to_array<std::string_view>({"xyz", "xz", "xy", "yz"});

template <class Choice>
Choice read_choice(const Field& field, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lower_case(field.text()));
  if (found == names.end()) field.refuse("unknown value " + in_quotes(field.text()) + suggestion(field.text(), names));
  return static_cast<Choice>(found - names.begin());
}

std::vector<Field> one_or_several(const Field& field) {
  return field.is_list() ? field.items("a list") : std::vector{field};
}

/// From 3, "2-5" or "4+".
std::pair<int, int> read_count_range(const Field& field, int most) {
  if (!field.is_text()) return {field.whole(0, most), field.whole(0, most)};
  const std::string_view text = field.text();
  const auto number = [&](std::string_view digits) {
    int value = -1;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end || value < 0 || value > most) {
      field.refuse("must be a count from 0 to " + std::to_string(most) + R"(, or a range such as "2-5" or "4+")");
    }
    return value;
  };
  if (text.ends_with('+')) return {number(text.substr(0, text.size() - 1)), most};
  const std::size_t dash = text.find('-');
  const int first = number(text.substr(0, dash));
  const int last = dash == std::string_view::npos ? first : number(text.substr(dash + 1));
  return {std::min(first, last), std::max(first, last)};
}

sim::CountTest read_test(const Field& entry, int most, const sim::Materials& materials) {
  std::set<sim::MaterialId> counted;
  for (std::size_t from = 0; from <= entry.key().size();) {
    const std::size_t plus = std::min(entry.key().find('+', from), entry.key().size());
    counted.insert(material_called(entry.key().substr(from, plus - from), entry, materials));
    from = plus + 1;
  }
  sim::CountTest test{{counted.begin(), counted.end()}};
  for (const Field& item : one_or_several(entry)) {
    const auto [first, last] = read_count_range(item, most);
    for (int count = first; count <= last; ++count) test.allowed.set(count);
  }
  return test;
}

int read_ticks(const Field& field) { return static_cast<int>(field.whole(1, sim::Wait::most_ticks)); }

void read_duration(const Field& field, sim::Wait& wait) {
  const std::vector<Field> ends = one_or_several(field);
  if (field.is_list() && ends.size() != 2)
    field.refuse("must be a number of ticks, or the shortest and longest as in [10, 30]");
  wait.shortest = std::min(read_ticks(ends.front()), read_ticks(ends.back()));
  wait.longest = std::max(read_ticks(ends.front()), read_ticks(ends.back()));
}

sim::Wait read_wait(const Field& field, const sim::CellRule& rule, const sim::Materials& materials) {
  sim::Wait wait;
  if (!field.is_table()) {
    read_duration(field, wait);
    return wait;
  }
  field.allow_only(wait_keys);
  if (const auto wind = field.find("wind")) wait.wind = static_cast<int>(std::lround(100 * wind->number(0, 1)));
  std::optional<Field> ticks = field.find("ticks");
  const auto by_material = field.find("by_material");
  if (const auto by_count = field.find("by_count")) {
    if (ticks || by_material) by_count->refuse("cannot be used with 'ticks' or 'by_material'");
    if (rule.tests.empty()) by_count->refuse("needs the rule to have a 'count'");
    std::ranges::transform(by_count->items("a list of ticks"), std::back_inserter(wait.by_count), read_ticks);
    if (wait.by_count.empty() || wait.by_count.size() > sim::CountTest::most_neighbours + 1)
      by_count->refuse("must have 1 to 125 entries");
    return wait;
  }
  for (const Field& entry : by_material ? by_material->entries() : std::vector<Field>()) {
    if (material_called(entry.key(), entry, materials) == rule.from) ticks = entry;
  }
  if (!ticks)
    field.refuse("needs 'ticks', 'by_count', or a 'by_material' that has " + in_quotes(materials.name(rule.from)));
  read_duration(*ticks, wait);
  return wait;
}

void read_thresholds(const Field& field, sim::CellRule& rule) {
  field.allow_only(threshold_keys);
  const auto stored = [](const Field& share) {
    return static_cast<int>(std::ceil(share.number(0, 1) * sim::whole_quantity));
  };
  if (const auto least = field.find("at_least")) rule.least_quantity = stored(*least);
  if (const auto below = field.find("below")) rule.most_quantity = stored(*below) - 1;
  if (rule.least_quantity > rule.most_quantity) field.refuse("no value is in this range");
}

/// All but `from` and `wait`, which depends on it.
sim::CellRule read_rule(const Field& table, const sim::Scene& scene) {
  table.allow_only(rule_keys);
  sim::CellRule rule{.to = named_material(table.require("to"), scene.materials)};
  if (const auto shape = table.find("neighbourhood"))
    rule.neighbourhood = read_choice<sim::Neighbourhood>(*shape, neighbourhood_names);
  if (const auto plane = table.find("plane")) rule.axes = read_choice<sim::Axes>(*plane, plane_names);
  if (const auto chance = table.find("chance")) rule.chance = chance->number(0, 1);
  if (const auto count = table.find("count")) {
    for (const Field& entry : count->entries()) {
      if (rule.tests.size() == sim::CellRule::most_tests)
        entry.refuse("a rule may have at most " + std::to_string(sim::CellRule::most_tests) + " counts");
      rule.tests.push_back(read_test(entry, size_of(rule.neighbourhood, rule.axes), scene.materials));
    }
  }
  if (const auto quantity = table.find("quantity")) {
    if (scene.rules.quantity.carriers.empty()) quantity->refuse("the scene has no [quantity] table");
    read_thresholds(*quantity, rule);
  }
  return rule;
}

void require_bounded(const sim::CellRule& rule, const Field& table, const sim::Scene& scene) {
  if (rule.can_start_among(on_demand_materials(scene))) {
    table.refuse(
        "could change untouched terrain, which must be at rest when it is made on demand. Have it count a material "
        "that terrain lacks");
  }
  if (rule.can_start_among(std::bitset<256>().set(sim::air)) &&
      scene.bounds.chunk_count() > sim::RuleTable::most_chunks_to_fill) {
    table.refuse("could change all the air in the world, so that may have at most " +
                 std::to_string(sim::RuleTable::most_chunks_to_fill) + " chunks");
  }
}

}  // namespace

sim::Quantity read_quantity(const Field& table, const sim::Materials& materials) {
  table.allow_only(quantity_keys);
  sim::Quantity quantity;
  if (const auto chance = table.find("chance")) quantity.chance = chance->number(0, 1);
  if (const auto decay = table.find("decay")) quantity.decay = decay->number(0, sim::Quantity::fastest_decay);
  std::map<sim::MaterialId, sim::Quantity::Carrier> carriers;
  for (const Field& entry : table.require("weights").entries()) {
    carriers[material_called(entry.key(), entry, materials)].weight = entry.number(0, 1);
  }
  for (const Field& entry : table.require("sources").entries()) {
    const sim::MaterialId id = material_called(entry.key(), entry, materials);
    if (id == sim::air) entry.refuse("air cannot be a source");
    carriers[id].held_at = entry.number(0, 1);
  }
  if (const auto sinks = table.find("sinks")) {
    for (const Field& name : one_or_several(*sinks)) {
      std::optional<double>& held_at = carriers[named_material(name, materials)].held_at;
      if (held_at.value_or(0) != 0) name.refuse("is a source already");
      held_at = 0;
    }
  }
  for (const auto& [id, carrier] : carriers) quantity.carriers.push_back({id, carrier.weight, carrier.held_at});
  return quantity;
}

void read_rules(const Field& list, sim::Scene& scene) {
  for (const Field& table : list.items("a list of tables, each headed [[rule]]")) {
    sim::CellRule rule = read_rule(table, scene);
    const std::vector<Field> names = one_or_several(table.require("from"));
    if (names.empty()) table.require("from").refuse("must name a material");
    for (const Field& name : names) {
      rule.from = named_material(name, scene.materials);
      if (const auto wait = table.find("wait")) rule.wait = read_wait(*wait, rule, scene.materials);
      require_bounded(rule, table, scene);
      if (scene.rules.rules.size() == sim::RuleTable::most_rules) {
        table.refuse("a scene may have at most " + std::to_string(sim::RuleTable::most_rules) +
                     " rules, counting one for each 'from'");
      }
      scene.rules.rules.push_back(rule);
    }
  }
}

}  // namespace cairn::formats
