#pragma once

#include "cairn/v1/cairn.pb.h"
#include "cli/commands/json.hpp"

/// What `cairn admin players` and `cairn admin who` show.
namespace cairn::commands {

Json describe_player(const v1::Player& player);
Json describe_players(const v1::Players& players);
Json describe_history(const v1::History& history);

/// Its number, and its name if it has one. Safe for a terminal.
std::string label_of(const Json& player);
void print_players(const Json& report);
void print_history(const Json& report);

}  // namespace cairn::commands
