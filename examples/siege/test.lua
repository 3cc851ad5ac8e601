-- cairn run scene.toml --script test.lua --ticks 20000
require("game")
local map, rounds, settings, stock = require("map"), require("rounds"), require("settings"), require("stock")
local ann, bob

local function wait_until(what, holds)
  for _ = 1, 240 do
    if holds() then return end
    cairn.wait(0.25)
  end
  error("waited in vain for " .. what, 2)
end

local function put(player, place)
  cairn.move_avatar(player, place)
  cairn.wait(0.5)
end

local function assert_refused(words, reply, why)
  if reply or not why:find(words, 1, true) then error("expected '" .. words .. "', not " .. tostring(why), 2) end
end

cairn.test("players join the smaller team", function()
  ann, bob = cairn.add_bot("Ann"), cairn.add_bot("Bob")
  assert(ann.team == "red" and bob.team == "blue")
  assert(map.teams.blue.land:contains(cairn.avatar(bob).position))
  assert(ann:hud().status[2] == "You are red. Health 100. Stone 500, wood 300")
end)

cairn.test("building takes stock, and digging gives it back", function()
  local wall = { { 32, 8, 25 }, { 32, 10, 27 } }
  assert(ann:ask("fill", { box = wall, material = "stone" }))
  assert(stock.of("red").stone == 500 - 9)
  assert(ann:ask("fill", { box = wall, material = "air" }))
  assert(stock.of("red").stone == 500)
  assert_refused("only with stone and wood", ann:ask("fill", { box = wall, material = "steel" }))
  assert_refused("not part of this game", ann:ask("explode", { centre = { 32, 12, 26 }, radius = 2, force = 1000000 }))
  assert_refused("No fire", ann:ask("ignite", { box = wall }))
  assert(ann:send("trebuchet", { x = 30, y = 7, z = 48 }))
  assert_refused("clear space", ann:send("trebuchet", { x = 31, y = 7, z = 48 }))
  assert(stock.of("red").wood == 300 - settings.costs.trebuchet.wood)
end)

cairn.test("the attack starts once all who are left are ready", function()
  assert_refused("Wait for the attack", ann:send("shot", { x = 77, y = 12, z = 34 }))
  assert(ann:send("ready"))
  assert(rounds.is("build"))
  local idler = cairn.add_bot("Idler")
  assert(bob:send("ready"))
  assert(rounds.is("build"))
  cairn.kick(idler, "too slow")
  cairn.wait(1.5)
  assert(rounds.is("attack"))
end)

cairn.test("shot brings a tower down, to the thrower's credit", function()
  for _, z in ipairs({ 19, 21, 20, 19, 21 }) do
    assert(ann:send("shot", { x = 76, y = 15, z = z }))
    assert_refused("still being loaded", ann:send("shot", { x = 76, y = 15, z = z }))
    cairn.wait(settings.seconds.reload + 2)
  end
  assert(cairn.material_at({ 77, 20, 20 }) == "air")
  assert(rounds.current().red >= 50 and rounds.current().blue == 0)
  assert(ann.felled == rounds.current().red)
end)

cairn.test("fire burns the gate", function()
  local gate = cairn.box({ 22, 8, 25 }, { 22, 12, 29 })
  assert(bob:send("pitch", { x = 22, y = 10, z = 27 }))
  wait_until("the gate to burn", function() return not cairn.contents(gate).cells.wood end)
end)

cairn.test("a raft carries its paddler over", function()
  put(bob, { 60.5, 8, 20 })
  assert(bob:send("raft", { x = 56, y = 6, z = 20 }))
  cairn.wait(2)
  bob:ask("input", { yaw = 128 })
  wait_until("the far bank", function()
    cairn.wait(0.25)
    assert(bob:send("paddle"))
    return cairn.avatar(bob).position.x < 45
  end)
  assert(bob.health == 100)
end)

cairn.test("a swimmer freezes, and comes back at home", function()
  put(ann, { 50, 5, 45 })
  wait_until("death", function() return not cairn.avatar(ann) end)
  assert_refused("in a moment", ann:ask("spawn_avatar"))
  wait_until("her return", function() return cairn.avatar(ann) end)
  assert(ann.health == 100 and map.teams.red.land:contains(cairn.avatar(ann).position))
end)

cairn.test("the sluice drains the moat, and the springs fill it again", function()
  local function depth()
    return (cairn.contents({ { 50, 4, 30 }, { 50, 7, 30 } }).cells.water or 0) / 255
  end
  assert_refused("Stand by", ann:send("sluice"))
  put(ann, map.teams.red.wheel + { -1, 0, 1 })
  assert(ann:send("sluice"))
  wait_until("water to wade in", function() return depth() < 1 end)
  assert(ann:send("sluice"))
  wait_until("deep water", function() return depth() > 2.5 end)
end)

cairn.test("taking the banner ends the round, and the next starts afresh", function()
  put(bob, map.teams.red.banner + { 1.5, 0, 0 })
  assert(rounds.is("over") and rounds.current().blue >= settings.points.banner)
  bob:heard()
  wait_until("the next round", function() return rounds.current().number == 2 end)
  cairn.wait(0.5)
  for _, line in ipairs(bob:heard()) do
    assert(not (line.said or ""):find("own side"), "he was told off for where the last round left him")
  end
  assert(rounds.is("build") and rounds.current().red == 0 and stock.of("red").stone == 500)
  assert(cairn.material_at({ 77, 20, 20 }) == "brick" and cairn.material_at({ 22, 10, 27 }) == "wood")
  assert(cairn.material_at({ 32, 12, 32 }) == "wood" and cairn.material_at({ 30, 12, 48 }) == "air")
  assert(map.teams.blue.land:contains(cairn.avatar(bob).position))
end)
