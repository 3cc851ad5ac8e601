#include "formats/text/config_file.hpp"

#include <algorithm>
#include <sstream>

#include "formats/input_error.hpp"
#include "formats/text/field.hpp"
#include "formats/text/text.hpp"

namespace cairn::formats {
namespace {

constexpr std::size_t most_config_bytes = 1 << 20;

std::string as_argument(const toml::node& value, const std::string& origin) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* number = value.as_floating_point()) return (std::ostringstream() << number->get()).str();
  throw InputError(origin + ": must be text, a number, true or false");
}

}  // namespace

Settings read_config(const std::filesystem::path& path, std::span<const std::string_view> keys) {
  const toml::table document = parse_toml(read_file(path, most_config_bytes), path.string());
  Settings settings;
  for (const auto& [written, value] : document) {
    const std::string origin = escaped(path.string()) + ":" + std::to_string(written.source().begin.line);
    std::string key(written.str());
    std::ranges::replace(key, '_', '-');
    if (key == "version") {
      if (value.value_exact<std::int64_t>() == 1) continue;
      throw InputError(origin + ": this Cairn reads config files of version 1");
    }
    if (std::ranges::count(keys, key) == 0) {
      throw InputError(origin + ": " + in_quotes(written.str()) + " is not a setting" + suggestion(key, keys));
    }
    const auto [entry, is_new] = settings.try_emplace(key, Setting{{}, origin});
    if (!is_new) throw InputError(origin + ": " + in_quotes(key) + " is set twice");
    if (const auto* list = value.as_array()) {
      for (const toml::node& item : *list) entry->second.values.push_back(as_argument(item, origin));
    } else {
      entry->second.values.push_back(as_argument(value, origin));
    }
  }
  return settings;
}

}  // namespace cairn::formats
