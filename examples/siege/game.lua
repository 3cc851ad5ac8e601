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
local buttons, by_name = {}, {}
for i, action in ipairs(actions) do
  buttons[i], by_name[action.name] = { name = action.name, label = action.label, aimed = action.aimed }, action
end

local phases = { build = "Build", attack = "Attack", over = "Next round in" }

local function show(player)
  local round, held = rounds.current(), stock.of(player.team)
  local state = player.back_in and ("Back in " .. player.back_in) or ("Health " .. player.health)
  cairn.show(player, {
    status = {
      ("Round %d: %s %d:%02d"):format(round.number, phases[round.phase], round.left // 60, round.left % 60),
      ("Red %d, Blue %d"):format(round.red, round.blue),
      ("You are %s. %s"):format(player.team, state),
      ("Stone %d, wood %d"):format(held.stone, held.wood),
      ("You have brought down %d"):format(player.felled or 0),
    },
    actions = buttons,
    toolbox = { tools = { "place", "dig", "ignite" }, materials = { "stone", "wood" } },
  })
end

local function begin_round()
  rounds.begin()
  trebuchets.begin()
  for _, player in ipairs(cairn.players()) do
    player.felled = 0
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
  show(player)
end)

cairn.on("message", function(player, name, data)
  local action = by_name[name]
  if not action then return false, "There is no such action." end
  if not cairn.avatar(player) or rounds.is("over") then return false, "Wait a moment." end
  return action.run(player, action.aimed and cairn.vector(data):cell())
end)

cairn.every(0.25, function()
  for _, player in ipairs(cairn.players()) do
    show(player)
  end
end)
