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
  for _, player in ipairs(cairn.players()) do
    player.ready = false
  end
  cairn.say(cairn.everyone, ("Round %d. Make your keep strong!"):format(round.number))
end

function rounds.enter(phase)
  local round = rounds.current()
  round.phase, round.left = phase, settings.seconds[phase]
  cairn.storage.set("round", round)
  if phase == "attack" then return cairn.say(cairn.everyone, "Attack!") end
  local high, low = math.max(round.red, round.blue), math.min(round.red, round.blue)
  local verdict = high == low and "A draw" or high == round.red and "Red wins" or "Blue wins"
  cairn.say(cairn.everyone, ("%s, %d to %d."):format(verdict, high, low))
end

function rounds.score(team, points)
  local round = rounds.current()
  if round.phase ~= "attack" then return end
  round[team] = round[team] + points
  cairn.storage.set("round", round)
end

function rounds.be_ready(player)
  if not rounds.is("build") then return false, "The time to build is over." end
  player.ready = true
  for _, other in ipairs(cairn.players()) do
    if not other.ready then return cairn.say(cairn.everyone, player.name .. " is ready.") end
  end
  rounds.enter("attack")
end

cairn.every(1, function()
  if #cairn.players() == 0 then return end
  local round = rounds.current()
  round.left = round.left - 1
  cairn.storage.set("round", round)
  if round.left > 0 then return end
  if round.phase == "over" then return cairn.reset() end
  rounds.enter(round.phase == "build" and "attack" or "over")
end)

return rounds
