#pragma once

#include "client/load/load_test.hpp"

namespace cairn::commands {

/// A limit on a load test's result.
struct Threshold {
  std::string_view name;
  double value = 0, limit = 0;
  bool is_floor = false;

  [[nodiscard]] bool met() const { return is_floor ? value >= limit : value <= limit; }
};

struct LoadReport {
  const client::LoadPlan& plan;
  const client::LoadResult& result;
  std::vector<Threshold> thresholds;

  [[nodiscard]] bool passed() const { return std::ranges::all_of(thresholds, &Threshold::met); }
};

/// A heading and a line of text, which may hold words of the server's.
using ReportRows = std::vector<std::pair<std::string, std::string>>;
ReportRows summarise(const LoadReport& report);

void print_as_text(const LoadReport& report);
void print_as_json(const LoadReport& report);

inline constexpr std::string_view page_magic = "<!doctype html>";
/// One page with charts, which needs no script and no network.
std::string as_html(const LoadReport& report);

}  // namespace cairn::commands
