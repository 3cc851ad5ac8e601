// The Lua sandbox alone, with no world.
#include <gmock/gmock.h>
#include <spdlog/fmt/fmt.h>

#include <random>

#include "formats/input_error.hpp"
#include "server/lua/library.hpp"
#include "server/lua/patterns.hpp"
#include "server/lua/values.hpp"
#include "tests/server/program.hpp"

namespace cairn::lua {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Kind = Sandbox::Outcome::Kind;

class Sandboxed : public testing::Test {
 protected:
  /// Returns the error, or else what it returned as JSON.
  std::string run(const std::string& text, Instructions budget = 1'000'000) {
    sandbox.reset();
    try {
      sources.emplace(folder.write("game.lua", text));
    } catch (const formats::InputError& error) {
      return error.what();
    }
    open_library(sandbox.emplace(16 << 20), *sources, [](std::string_view) {});
    sources->load_main(sandbox->state());
    const Sandbox::Outcome outcome = sandbox->run(Ref::pop(sandbox->state()), {}, budget);
    kind = outcome.kind;
    return outcome.is_error() ? outcome.error : to_json(read_value(outcome.results, 1, 1 << 16));
  }

  test::Folder folder;
  std::optional<Sources> sources;
  std::optional<Sandbox> sandbox;
  Kind kind = Kind::returned;
};

TEST_F(Sandboxed, HasNothingThatReachesOutside) {
  EXPECT_EQ(
      run(R"(
    local names = {}
    for name, value in pairs(_G) do names[#names + 1] = name end
    for name in pairs(os) do names[#names + 1] = "os." .. name end
    table.sort(names)
    return table.concat(names, " "))"),
      "\"_G _VERSION assert collectgarbage coroutine error getmetatable ipairs load math next os os.date "
      "os.difftime os.time pairs pcall print rawequal rawget rawlen rawset require select setmetatable string table "
      "tonumber tostring type utf8 warn xpcall\"");
  EXPECT_EQ(run("return {string.dump == nil, ('').dump == nil}"), "[true,true]");
  EXPECT_THAT(run("return select(2, load('\\27Lua', 'x', 'b'))"), HasSubstr("attempt to load a binary chunk"));
  EXPECT_THAT(run("\x1bLua\x54"), HasSubstr("game.lua:1: this is compiled Lua"));
  EXPECT_THAT(run("setmetatable({}, {__gc = print})"), HasSubstr("no __gc"));
}

TEST_F(Sandboxed, NoWayOfRunningOnOutlastsTheBudget) {
  const std::string spin = "function() while true do end end";
  const std::vector<std::string> runaways{
      "while true do end",
      "local function f() return f() end f()",
      "local function f() return 1 + f() end f()",
      "while true do pcall(" + spin + ") end",
      fmt::format("xpcall({0}, {0})", spin),
      "xpcall(error, " + spin + ")",
      "while true do coroutine.resume(coroutine.create(" + spin + ")) end",
      "while true do coroutine.wrap(function() end)() end",
      "coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = " + spin + "}) while true do end end)()",
      "pcall(function() local _ <close> = setmetatable({}, {__close = " + spin + "}) while true do end end)",
      "load('while true do end')()",
      "table.sort({3, 2, 1}, " + spin + ")",
      "return ('a'):gsub('a', " + spin + ")",
      "return ('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
      "return ('x' .. (' '):rep(16000) .. 'x'):match('^%s*(.-)%s*$')",
      "for _ in ('a'):rep(9000):gmatch('.-.-.-b') do end",
      "return ('('):rep(60000):gsub('%b()', '')",
      "return ('a'):rep(500000):find(('a'):rep(200000) .. 'b', 1, true)",
      "return ('a'):rep(20000):gsub('', ('%0'):rep(20000))",
      "return (''):rep(1e15)",
      "table.move({}, 1, 1e15, 2)",
      "return table.concat(setmetatable({}, {__index = string.sub}), '', 1, 1e15)",
      "local t = {} for i = 40, 0, -1 do t[1 << i] = 1 end while true do table.insert(t, 1, 1) end",
      "local a, b = ('x'):rep(1e6), ('x'):rep(1e6) while a == b do end",
      "local t = {} while true do t[#t + 1] = ('x'):rep(1e5) end",
      "local s = 'x' while true do pcall(function() s = s .. s end) end",
      "return ('a'):rep(1e5):gsub('a', ('b'):rep(1e5))"};
  for (const std::string& text : runaways) {
    EXPECT_THAT(run(text), StartsWith("game.lua:1: ")) << text;
    EXPECT_EQ(kind, Kind::overran) << text;
    EXPECT_FALSE(sandbox->is_full()) << text;
  }
}

TEST_F(Sandboxed, OrdinaryLuaWorksAsEver) {
  EXPECT_EQ(run(R"lua(
    local counter = coroutine.wrap(function(a) coroutine.yield(pcall(coroutine.yield, coroutine.yield(a + 1))) end)
    local list = {3, 1, 2}
    table.sort(list)
    table.insert(list, 1, 0)
    table.insert(list, table.remove(list, 2))
    return {counter(1), counter(5), select(2, counter(7)), table.concat(list, ","),
            ("a=1, b=2"):gsub("(%w+)=(%w+)", "%2=%1"),
            ("  x y "):match("^%s*(.-)%s*$"),
            select(2, xpcall(error, function(e) return e .. "!" end, "no", 0)),
            load("return x", "x", "t", {x = 4})(), #("word "):rep(3000):gsub("%s+", ""),
            (pcall(string.rep, "x", 1 << 30))})lua"),
            R"([2,5,7,"0,2,3,1","1=a, 2=b","x y","no!",4,12000,false])");
}

TEST_F(Sandboxed, WhatIsHeldBeyondTheMemoryMakesItFullAndGarbageDoesNot) {
  constexpr Instructions plenty = 1'000'000'000;
  EXPECT_EQ(run("for i = 1, 400 do local s = ('x'):rep(5e5) .. i end return 1", plenty), "1");
  EXPECT_EQ(run("local t = {}\nwhile true do pcall(function() t[#t + 1] = {} end) end", plenty),
            "game.lua:2: the script ran out of its 16 MiB of memory");
  EXPECT_FALSE(sandbox->is_full());
  EXPECT_THAT(run("hoard = {} while true do hoard[#hoard + 1] = {} end", plenty), HasSubstr("16 MiB"));
  EXPECT_TRUE(sandbox->is_full());
}

TEST_F(Sandboxed, AnErrorNamesItsFileAndLine) {
  std::filesystem::create_directory(folder.path("rules"));
  folder.write("rules/teams.lua", "return function(x)\n  return x.y\nend");
  EXPECT_EQ(run("local f = require 'rules.teams'\n\nf()"),
            "rules/teams.lua:2: attempt to index a nil value (local 'x') (from game.lua:3)");
  EXPECT_EQ(run("\nerror({})"), "game.lua:2: an error of type table");
  EXPECT_EQ(run("\nerror('bare', 0)"), "game.lua:2: bare");
  EXPECT_EQ(run("\ncoroutine.yield()"), "game.lua:2: a handler cannot yield; use cairn.wait");
  EXPECT_THAT(run("x = 1\nx = = 2"), StartsWith("game.lua:2: unexpected symbol"));
  folder.write("broken.lua", "\n\nif");
  EXPECT_THAT(run("require 'broken'"), HasSubstr("broken.lua:3:"));
}

TEST_F(Sandboxed, RequireKeepsToTheScriptsFolder) {
  const test::Folder outside;
  std::filesystem::create_symlink(outside.write("secret.lua", "return 'secret'"), folder.path("link.lua"));
  std::filesystem::create_directory(folder.path("pack"));
  folder.write("pack/init.lua", "count = (count or 0) + 1 return false");
  folder.write("self.lua", "require 'self'");
  EXPECT_EQ(run("return {require 'pack', require 'pack', count}"), "[false,false,1]");
  for (const std::string& name :
       {std::string("../secret"), outside.path("secret"), std::string("a..b"), std::string("pack\\0")})
    EXPECT_THAT(run("return require '" + name + "'"), HasSubstr("is no name of a module")) << name;
  EXPECT_THAT(run("return require 'link'"), HasSubstr("leaves the script's folder"));
  EXPECT_THAT(run("return require 'os'"), HasSubstr("has no os.lua"));
  EXPECT_THAT(run("return require 'self'"), HasSubstr("requires itself"));
}

TEST_F(Sandboxed, AFileReadsTheSameHoweverItWasSavedOrSaysWhyNot) {
  for (const char* start : {"", "\xEF\xBB\xBF", "#!/usr/bin/env lua"}) {
    for (const char* end : {"\n", "\r\n", "\r"})
      EXPECT_EQ(run(fmt::format("{0}{1}error([[é{1}]])", start, end)), "game.lua:2: é\n");
  }
  EXPECT_EQ(run("x = 1\ny = 'caf\xE9'"), "game.lua:2: the file is in some other encoding; save it as UTF-8");
  EXPECT_THAT(run(std::string("\xFF\xFEx\0=\0", 6)), HasSubstr("UTF-16"));
}

TEST_F(Sandboxed, OnlyPlainDataLeavesIt) {
  EXPECT_EQ(run("return {{}, {1, 2.5, true}, {[2] = 'x'}, {a = math.mininteger}}"),
            R"([[],[1,2.5,true],{"2":"x"},{"a":-9223372036854775808}])");
  for (const char* text : {"local t = {} t.t = t return t", "return {print}", "return 0/0", "return '\\xff'",
                           "return {[true] = 1}", "local t = {} for i = 1, 30 do t = {t, t} end return t"})
    EXPECT_THROW(run(text), Error) << text;
  EXPECT_THROW(from_json(std::string(5000, '[') + std::string(5000, ']')), Error);
  EXPECT_THROW(from_json("{oops"), Error);
}

// If the two matchers parted ways, Lua's could run on where ours had stopped.
TEST_F(Sandboxed, TheCountedSearchFailsWhereLuasDoes) {
  const std::vector<std::string> parts{"a",     "b",    ".",     "%a", "%S", "[ab]", "[^a]", "[]a]", "[a-c]",
                                       "[%]-]", "[a-]", "*",     "+",  "-",  "?",    "(",    ")",    "()",
                                       "%1",    "%b()", "%f[a]", "$",  "^",  "%(",   " ",    "]"};
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  luaL_openlibs(lua.get());
  std::mt19937 random(1);
  int found = 0, missed = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string pattern = "^", text;
    for (auto count = random() % 6; count > 0; --count) pattern += parts[random() % parts.size()];
    for (auto count = random() % 5; count > 0; --count) text += "aab() ]-"[random() % 8];
    // Whatever gets as far as the '!' pays for the long tail.
    pattern += "!x*y";
    text += "!" + std::string(5000, 'x') + "y";
    lua_settop(lua.get(), 0);
    luaL_loadstring(lua.get(), "return string.find(...)");
    push(lua.get(), text);
    push(lua.get(), pattern);
    if (lua_pcall(lua.get(), 2, 1, 0) != LUA_OK) continue;
    const bool is_long = count_steps({text, pattern}, 1 << 20) > 5000, matches = !lua_isnil(lua.get(), -1);
    const bool may_roam = pattern.find_first_of(".^%", 1) != std::string::npos;
    if (matches || !may_roam) {
      ASSERT_EQ(is_long, matches) << pattern << " on " << text.substr(0, 8);
    }
    ++(matches ? found : missed);
  }
  EXPECT_GT(std::min(found, missed), 500);
}

}  // namespace
}  // namespace cairn::lua
