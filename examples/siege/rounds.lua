-- A round is a time to build, a time to attack and a pause. It is in storage, so it goes on after a restart.
local map, settings, stock = require("map"), require("settings"), require("stock")
local rounds = {}

function rounds.current()
  return cairn.storage.get("round")
end

function rounds.is(phase)
  return rounds.current().phase == phase
end

function rounds.begin()
  local last = rounds.current() or { number = 0 }
  local round = { number = last.number + 1, phase = "build", left = settings.seconds.build, red = 0, blue = 0 }
  cairn.storage.set("round", round)
  for team in pairs(map.teams) do
    stock.renew(team)
  end
  cairn.say(cairn.everyone, ("Round %d. Make your keep strong!"):format(round.number))
end

function rounds.enter(phase)
  local round = rounds.current()
  round.phase, round.left = phase, settings.seconds[phase]
  local high, low = math.max(round.red, round.blue), math.min(round.red, round.blue)
  local verdict = high == low and "A draw" or high == round.red and "Red wins" or "Blue wins"
  round.verdict = phase == "over" and ("%s, %d to %d."):format(verdict, high, low) or nil
  cairn.storage.set("round", round)
  local call = ("Attack! Reaching their banner scores %d, and ends the round."):format(settings.points.banner)
  cairn.say(cairn.everyone, round.verdict or call)
end

function rounds.score(team, points)
  local round = rounds.current()
  if round.phase ~= "attack" then return end
  round[team] = round[team] + points
  cairn.storage.set("round", round)
end

local function attack_if_all_are_ready()
  for _, player in ipairs(cairn.players()) do
    if not player.ready then return end
  end
  if rounds.is("build") then rounds.enter("attack") end
end

function rounds.be_ready(player)
  if not rounds.is("build") then return false, "The time to build is over." end
  player.ready = true
  cairn.say(cairn.everyone, player.name .. " is ready.")
  attack_if_all_are_ready()
end

cairn.every(1, function()
  if #cairn.players() == 0 then return end
  attack_if_all_are_ready() -- The last who was not may have left.
  local round = rounds.current()
  round.left = round.left - 1
  cairn.storage.set("round", round)
  if round.left > 0 then return end
  if round.phase == "over" then return cairn.reset() end
  rounds.enter(round.phase == "build" and "attack" or "over")
end)

return rounds
