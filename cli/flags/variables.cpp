#include "cli/flags/variables.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"

namespace cairn::cli {
namespace {

constexpr std::string_view prefix = "cairn_";
/// Those that Cairn's other commands, its build and its tests read.
constexpr auto other_keys = std::to_array<std::string_view>({"config", "token", "werror", "assertions"});
/// A Service called cairn, or cairn-anything, gives each pod in its namespace these.
constexpr std::array injected{"*_SERVICE_HOST=*", "*_SERVICE_PORT=*", "*_SERVICE_PORT_*", "*_PORT=*://*",
                              "*_PORT_[0-9]*_[TUS]*"};

/// One is the other with more words before or after it.
bool extends(const std::string& longer, const std::string& shorter) {
  return longer.starts_with(shorter + "-") || longer.ends_with("-" + shorter);
}

std::optional<std::string_view> meant_by(const std::string& word, std::span<const std::string_view> keys) {
  std::optional<std::string_view> nearest;
  std::size_t least = SIZE_MAX;
  for (const std::string_view key : keys) {
    const std::size_t distance = formats::edit_distance(word, key);
    const bool is_near =
        distance <= (key.size() > 5 ? 2 : 1) || extends(word, std::string(key)) || extends(std::string(key), word);
    if (is_near && distance < least) nearest = key, least = distance;
  }
  return nearest;
}

}  // namespace

std::string variable_for(std::string_view key) {
  std::string name = std::string(prefix).append(key);
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

std::vector<std::string> check_variables(std::span<const std::string_view> keys) {
  constexpr std::size_t longest_name = 100;
  std::vector<std::string> unknown;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry, name = text.substr(0, std::min(text.find('='), longest_name));
    const auto is_named = [&](std::string_view key) { return variable_for(key) == name; };
    const auto is_like = [&](const char* pattern) { return fnmatch(pattern, *entry, 0) == 0; };
    std::string word = formats::lower_case(name);
    if (!word.starts_with(prefix) || text.size() == name.size() + 1 || std::ranges::any_of(keys, is_named) ||
        std::ranges::any_of(other_keys, is_named) || std::ranges::any_of(injected, is_like)) {
      continue;
    }
    std::ranges::replace(word.erase(0, prefix.size()), '_', '-');
    std::vector<std::string_view> choices(keys.begin(), keys.end());
    choices.push_back(other_keys.front());
    if (const auto key = meant_by(word, choices))
      throw formats::InputError(formats::escaped(name) + " is no setting; did you mean " + variable_for(*key) + "?");
    unknown.push_back(formats::escaped(name));
  }
  return unknown;
}

}  // namespace cairn::cli
