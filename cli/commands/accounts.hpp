#pragma once

#include "cli/commands/json.hpp"
#include "sim/engine/engine.hpp"

/// The parts of a report that say where a world's matter came from, and why it is not at rest.
namespace cairn::commands {

/// By material, what each cause added and removed, and what is held.
Json ledger_as_json(const sim::Engine& simulation, const sim::Holdings& held);
/// Only the materials that changed after the start.
void print_ledger(const sim::Engine& simulation, const sim::Holdings& held);

Json oozes_as_json(const sim::Engine& simulation);
Json bodies_as_json(const sim::Engine& simulation);

Json awake_as_json(const std::vector<sim::Awake>& awake);
/// A line for each phase.
std::vector<std::string> describe_awake(const std::vector<sim::Awake>& awake);

}  // namespace cairn::commands
