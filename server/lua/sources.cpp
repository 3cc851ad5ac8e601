#include "server/lua/sources.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "server/lua/stack.hpp"

namespace cairn::lua {
namespace {

void require_text(const std::string& name, std::string_view text) {
  if (text.starts_with(LUA_SIGNATURE)) throw Error(name + ":1: this is compiled Lua; give its source");
  const std::string sound = as_text(text, text.find('\0'));
  if (sound.size() == text.size()) return;
  const auto line = 1 + std::count(text.begin(), std::ranges::mismatch(text, sound).in1, '\n');
  const bool is_wide = text.substr(0, 4).find('\0') != std::string_view::npos;
  throw Error(fmt::format("{}:{}: the file {}; save it as UTF-8", name, line,
                          is_wide ? "seems to be saved as UTF-16" : "is in some other encoding"));
}

std::size_t compile(lua_State* state, const std::string& name, const std::string& text) {
  if (luaL_loadbufferx(state, text.data(), text.size(), ("@" + name).c_str(), "t") == LUA_OK) return text.size();
  throw Error(lua_isstring(state, -1) != 0 ? lua_tostring(state, -1) : name + " cannot be compiled");
}

}  // namespace

Sources::Sources(const std::filesystem::path& main) try : path_(main) {
  read(main.filename().string(), main);
  const std::unique_ptr<lua_State, decltype(&lua_close)> scratch(luaL_newstate(), lua_close);
  load_main(scratch.get());
} catch (const Error& error) {
  throw formats::InputError(formats::escaped(error.what()));
}

Sources::Texts::const_iterator Sources::read(const std::string& name, const std::filesystem::path& file) {
  std::string text = formats::read_file(file, most_bytes);
  require_at_most(texts_.size() + 1, most_files, "files");
  require_at_most(bytes_ + text.size(), most_bytes, "bytes of Lua");
  if (text.starts_with(formats::byte_order_mark)) text.erase(0, formats::byte_order_mark.size());
  require_text(name, text);
  if (text.starts_with('#')) text.insert(0, "--");
  bytes_ += text.size();
  return texts_.emplace(name, std::move(text)).first;
}

std::size_t Sources::load_main(lua_State* state) const {
  const std::string name = path_.filename().string();
  return compile(state, name, texts_.at(name));
}

std::size_t Sources::load_module(lua_State* state, std::string_view name) {
  constexpr std::size_t longest_name = 200;
  std::string stem(name);
  std::ranges::replace(stem, '.', '/');
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || letter >= 0x80 ||
           std::string_view("_-/").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (stem.empty() || stem.size() > longest_name || stem.front() == '/' || stem.find("//") != std::string::npos ||
      !std::ranges::all_of(stem, is_plain))
    throw Error(formats::in_quotes(name) + " is no name of a module in the script's folder, such as 'rules.teams'");
  for (const std::string& relative : {stem + ".lua", stem + "/init.lua"}) {
    auto found = Texts::const_iterator(texts_.find(relative));
    if (found == texts_.end()) {
      const std::filesystem::path folder = canonical(absolute(path_).parent_path());
      std::error_code absent;
      const std::filesystem::path file = canonical(folder / relative, absent);
      if (absent || !is_regular_file(file)) continue;
      if (std::ranges::mismatch(folder, file).in1 != folder.end())
        throw Error(relative + " is a link that leaves the script's folder");
      found = read(relative, file);
    }
    return compile(state, found->first, found->second);
  }
  if (name.ends_with(".lua")) throw Error("leave '.lua' out of a module's name");
  throw Error(fmt::format("the script's folder has no {0}.lua or {0}/init.lua", stem));
}

}  // namespace cairn::lua
