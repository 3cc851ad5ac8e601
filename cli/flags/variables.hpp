#pragma once

#include <span>
#include <string>
#include <vector>

namespace cairn::cli {

/// CAIRN_TICK_RATE for tick-rate.
std::string variable_for(std::string_view key);

/// Looks through the CAIRN_ variables that are no setting's, other than those that Kubernetes makes for a Service.
/// Throws formats::InputError for one that is nearly a setting's, and returns the names of the rest.
std::vector<std::string> check_variables(std::span<const std::string_view> keys);

}  // namespace cairn::cli
