#include "cli/commands/player_report.hpp"

#include <spdlog/fmt/chrono.h>

#include "formats/text/text.hpp"
#include "proto/geometry.hpp"
#include "server/players/roster.hpp"

namespace cairn::commands {
namespace {

Json time_or_null(std::uint64_t time) {
  if (time == 0) return {};
  return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(std::min(time, server::Roster::for_good))));
}

std::string cell_of(const Json& text) { return text.is_null() ? "-" : formats::escaped(text.get<std::string>()); }

}  // namespace

Json describe_player(const v1::Player& player) {
  return {{"number", player.number()},
          {"subject", text_or_null(player.subject())},
          {"name", text_or_null(player.name())},
          {"team", text_or_null(player.team())},
          {"host", text_or_null(player.host())},
          {"last_seen", time_or_null(player.last_seen())},
          {"banned_until", time_or_null(player.banned_until())}};
}

Json describe_players(const v1::Players& players) {
  Json list = Json::array();
  for (const v1::Player& player : players.players()) list.push_back(describe_player(player));
  return {{"players", list}};
}

Json describe_history(const v1::History& history) {
  Json list = Json::array();
  for (const v1::History::Entry& entry : history.entries()) {
    list.push_back({{"player", describe_player(entry.player())},
                    {"by", entry.edited() ? "edit" : "damage"},
                    {"cells", entry.cells()},
                    {"place", as_json(proto::read_box(entry.place()))},
                    {"first_tick", entry.first_tick()},
                    {"last_tick", entry.last_tick()}});
  }
  return {{"since", history.since()}, {"changes", list}};
}

std::string label_of(const Json& player) {
  return player["number"].dump() + (player["name"].is_null() ? "" : " " + cell_of(player["name"]));
}

void print_players(const Json& report) {
  constexpr std::string_view row = "{:<24} {:<20} {:<10} {:<16} {:<21} {}\n";
  fmt::print(row, "player", "subject", "team", "host", "last seen", "banned until");
  for (const Json& each : report["players"]) {
    const bool is_for_good = each["banned_until"] == time_or_null(server::Roster::for_good);
    fmt::print(row, label_of(each), cell_of(each["subject"]), cell_of(each["team"]), cell_of(each["host"]),
               cell_of(each["last_seen"]), is_for_good ? "for good" : cell_of(each["banned_until"]));
  }
}

void print_history(const Json& report) {
  constexpr std::string_view row = "{:<24} {:<20} {:<7}{:>9}{:>12}{:>12}  {}\n";
  if (report["changes"].empty()) {
    fmt::print("No player has changed it.\n");
  } else {
    fmt::print(row, "player", "subject", "by", "cells", "first tick", "last tick", "place");
  }
  for (const Json& each : report["changes"]) {
    fmt::print(row, label_of(each["player"]), cell_of(each["player"]["subject"]), cell_of(each["by"]),
               each["cells"].dump(), each["first_tick"].dump(), each["last_tick"].dump(), each["place"].dump());
  }
  if (report["since"] != 0) fmt::print("What happened before tick {} is forgotten.\n", report["since"].dump());
}

}  // namespace cairn::commands
