#include "cli/commands/accounts.hpp"

namespace cairn::commands {
namespace {

constexpr std::size_t most_chunks_in_json = 256;
constexpr std::size_t most_chunks_in_text = 4;

std::span<const sim::ChunkPos> first_chunks(const sim::Awake& awake, std::size_t most) {
  return std::span(awake.chunks).first(std::min(awake.chunks.size(), most));
}

}  // namespace

Json ledger_as_json(const sim::Engine& simulation, const sim::Holdings& held) {
  Json ledger = Json::object();
  for (const auto& [key, turnover] : simulation.ledger().entries()) {
    Json& material = ledger[simulation.world().materials().name(key.first)];
    if (material.is_null())
      material = {{"held", held.amounts[key.first]}, {"added", Json::object()}, {"removed", Json::object()}};
    if (held.generated[key.first] != 0) material["added"]["terrain"] = held.generated[key.first];
    const sim::Cause& cause = key.second;
    if (turnover.added != 0) material["added"][cause] = turnover.added;
    if (turnover.removed != 0) material["removed"][cause] = turnover.removed;
  }
  return ledger;
}

void print_ledger(const sim::Engine& simulation, const sim::Holdings& held) {
  std::map<sim::MaterialId, std::string> lines;
  for (const auto& [key, turnover] : simulation.ledger().entries()) {
    if (key.second == sim::start_cause) continue;
    std::string& line = lines[key.first];
    line += fmt::format(", {}", key.second);
    if (turnover.added != 0) line += fmt::format(" +{}", turnover.added);
    if (turnover.removed != 0) line += fmt::format(" -{}", turnover.removed);
  }
  fmt::print("\nThe ledger {}.\n", simulation.ledger().balances(held) ? "balances" : "DOES NOT BALANCE");
  for (const auto& [id, line] : lines) {
    const sim::Turnover start = simulation.ledger().of(id, sim::start_cause);
    fmt::print("{:<12} start {}{}\n", simulation.world().materials().name(id),
               held.generated[id] + start.added - start.removed, line);
  }
}

Json oozes_as_json(const sim::Engine& simulation) {
  Json list = Json::array();
  for (const sim::ObjectReport& object : simulation.objects()) {
    if (const auto* ooze = std::get_if<sim::OozeReport>(&object))
      list.push_back(
          {{"id", ooze->id}, {"head", {ooze->head.x, ooze->head.y, ooze->head.z}}, {"particles", ooze->particles}});
  }
  return list;
}

Json bodies_as_json(const sim::Engine& simulation) {
  const auto as_json = [](sim::Vector3 vector) { return Json{vector.x, vector.y, vector.z}; };
  Json list = Json::array();
  for (const sim::ObjectReport& object : simulation.objects()) {
    const auto* body = std::get_if<sim::BodyReport>(&object);
    if (body == nullptr) continue;
    const auto [x, y, z, w] = body->rotation;
    list.push_back({{"id", body->id},
                    {"blocks", body->shape->blocks.size()},
                    {"position", as_json(body->position)},
                    {"rotation", {x, y, z, w}},
                    {"velocity", as_json(body->velocity)},
                    {"spin", as_json(body->spin)}});
  }
  return list;
}

Json awake_as_json(const std::vector<sim::Awake>& awake) {
  Json list = Json::array();
  for (const sim::Awake& each : awake) {
    Json chunks = Json::array();
    for (const auto [x, y, z] : first_chunks(each, most_chunks_in_json)) chunks.push_back({x, y, z});
    list.push_back({{"rule", each.phase}, {"count", each.chunks.size()}, {"chunks", chunks}});
  }
  return list;
}

std::vector<std::string> describe_awake(const std::vector<sim::Awake>& awake) {
  std::vector<std::string> lines;
  for (const sim::Awake& each : awake) {
    std::string& line = lines.emplace_back(each.phase);
    if (each.chunks.empty()) {
      line += " that the scene has scheduled";
      continue;
    }
    line += fmt::format(" in {} chunk{}, with corners at", each.chunks.size(), each.chunks.size() == 1 ? "" : "s");
    for (const sim::ChunkPos chunk : first_chunks(each, most_chunks_in_text)) {
      const auto [x, y, z] = sim::corner_of(chunk);
      line += fmt::format(" [{}, {}, {}]", x, y, z);
    }
    if (each.chunks.size() > most_chunks_in_text) line += " and more";
  }
  return lines;
}

}  // namespace cairn::commands
