-- Siege. README.md has the rules.
local health, moat, rounds = require("health"), require("moat"), require("rounds")
local stock, trebuchets = require("stock"), require("trebuchets")
require("building")
require("scoring")

local function thrower(material)
  return function(player, target) return trebuchets.throw(player, target, material) end
end

local actions = {
  { name = "shot", label = "Throw shot", aimed = true, run = thrower("shot") },
  { name = "pitch", label = "Throw fire", aimed = true, run = thrower("pitch") },
  { name = "trebuchet", label = "Trebuchet", aimed = true, run = trebuchets.build },
  { name = "raft", label = "Raft", aimed = true, run = moat.launch_raft },
  { name = "paddle", label = "Paddle", run = moat.paddle },
  { name = "sluice", label = "Sluice", run = moat.turn_wheel },
  { name = "ready", label = "Ready", run = rounds.be_ready },
}

local phases = { build = "Build", attack = "Attack", over = "Next in" }
local goals = { build = "Fortify the keep behind you, then press Ready", attack = "Throw shot at their towers" }

local function show(player)
  local round, held, buttons = rounds.current(), stock.of(player.team), {}
  for _, action in ipairs(actions) do
    local button = { name = action.name, label = action.label, aimed = action.aimed }
    if action.name ~= "ready" or (round.phase == "build" and not player.ready) then table.insert(buttons, button) end
  end
  local clock = ("%s %d:%02d"):format(phases[round.phase], round.left // 60, round.left % 60)
  local state = player.back_in and ("Back in " .. player.back_in) or ("Health " .. player.health)
  local waiting = round.phase == "build" and player.ready and "Waiting for the others to be ready"
  local tally = player.felled and ("Your damage has scored " .. player.felled)
  cairn.show(player, {
    status = {
      ("Round %d: %s. Red %d, Blue %d"):format(round.number, clock, round.red, round.blue),
      ("You are %s. %s. Stone %d, wood %d"):format(player.team, state, held.stone, held.wood),
      round.verdict or waiting or tally or goals[round.phase],
    },
    actions = buttons,
    toolbox = { tools = { "place", "dig", "ignite" }, materials = { "stone", "wood" } },
  })
end

local function begin_round()
  rounds.begin()
  trebuchets.begin()
  for _, player in ipairs(cairn.players()) do
    player.ready, player.felled = nil, nil
    health.revive(player)
  end
end

cairn.on("start", function()
  if not rounds.current() then begin_round() end
end)
cairn.on("reset", begin_round)

cairn.on("join", function(player)
  if player.team ~= "red" and player.team ~= "blue" then
    cairn.set_team(player, #cairn.players("blue") < #cairn.players("red") and "blue" or "red")
  end
  player.health = 100
  -- After a reload, those who are playing join again.
  if not cairn.avatar(player) then health.revive(player) end
  cairn.say(player, "Siege! Knock down the keep over the moat. Each block that falls is a point.")
  show(player)
end)

cairn.on("message", function(player, name, data)
  if not cairn.avatar(player) or rounds.is("over") then return false, "Wait a moment." end
  for _, action in ipairs(actions) do
    if action.name == name then return action.run(player, action.aimed and cairn.vector(data):cell()) end
  end
  return false, "There is no such action."
end)

cairn.every(0.25, function()
  for _, player in ipairs(cairn.players()) do
    show(player)
  end
end)
