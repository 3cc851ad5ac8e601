-- Harm, death, and coming back.
local map, rounds, settings = require("map"), require("rounds"), require("settings")
local health = {}

local each_half_second = { burned = 8, scorched = 4, drowning = 15 }
local cold_each_second = 15
local deaths = { burned = "burned", scorched = "burned", drowning = "drowned", fell = "fell", struck = "was crushed" }

function health.revive(player)
  local side = map.teams[player.team]
  player.health, player.back_in, player.revived_at = 100, nil, cairn.tick()
  cairn.spawn_avatar(player, side.home + { 0, 0, player.number % 4 - 2 })
  cairn.face(player, { side.forward, 0, 0 })
end

local function hurt(player, damage, death, culprit)
  if player.back_in or not player.connected then return end
  player.health = math.max(0, player.health - damage)
  if player.health > 0 then return end
  player.back_in = settings.seconds.respawn
  cairn.remove_avatar(player)
  local is_kill = culprit and culprit.team == map.teams[player.team].enemy
  if is_kill then rounds.score(culprit.team, settings.points.kill) end
  cairn.say(cairn.everyone, player.name .. " " .. death .. (is_kill and ", thanks to " .. culprit.name or "") .. ".")
end

cairn.on("harm", function(player, harm)
  hurt(player, each_half_second[harm.kind] or (3 * harm.speed), deaths[harm.kind], harm.player)
end)

-- To leave and come back would be a quick way home.
cairn.on("spawn", function()
  return false, "You will be back in a moment."
end)

local function watch_over(player, avatar)
  if not avatar then
    player.back_in = (player.back_in or settings.seconds.respawn) - 1
    if player.back_in <= 0 then health.revive(player) end
  elseif rounds.is("build") and map.teams[map.teams[player.team].enemy].land:overlaps(avatar.box) then
    cairn.say(player, "Stay on your own side until the attack.")
    health.revive(player)
  elseif avatar.stance == "swimming" then
    if player.health == 100 then cairn.say(player, "The water is freezing. Get out quickly!") end
    hurt(player, cold_each_second, "froze in the moat")
  end
end

cairn.every(1, function()
  for _, player in ipairs(cairn.players()) do
    -- A spawn shows only from the next tick.
    if player.revived_at ~= cairn.tick() then watch_over(player, cairn.avatar(player)) end
  end
end)

return health
