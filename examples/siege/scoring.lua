-- What comes down on one team's land scores for the other, and so does reaching its banner.
local map, rounds, settings = require("map"), require("rounds"), require("settings")

local collapses = { broke = true, came_loose = true, toppled = true, hit = true }

cairn.on("event", function(event)
  if not collapses[event.kind] or event.blocks == 0 or not rounds.is("attack") then return end
  for _, side in pairs(map.teams) do
    if side.land:overlaps(event.place) then
      rounds.score(side.enemy, event.blocks)
      local player = event.player
      if player and player.team == side.enemy then player.felled = (player.felled or 0) + event.blocks end
    end
  end
end)

cairn.every(0.25, function()
  for _, player in ipairs(cairn.players()) do
    local avatar, banner = cairn.avatar(player), map.teams[map.teams[player.team].enemy].banner
    if avatar and (avatar.position - banner):length() < 2 and rounds.is("attack") then
      cairn.say(cairn.everyone, player.name .. " has taken the banner!")
      rounds.score(player.team, settings.points.banner)
      rounds.enter("over")
    end
  end
end)
