-- What a player's own tools may do. A client on this machine is an operator, so nothing is left to the server's roles.
local map, rounds, settings, stock = require("map"), require("rounds"), require("settings"), require("stock")

local largest_edit = 64
local allowed = { set = true, fill = true, ignite = true }

cairn.on("edit", function(player, edit)
  local avatar, land = cairn.avatar(player), map.teams[player.team].land
  if not allowed[edit.kind] then return false, "That is not part of this game." end
  if not avatar or rounds.is("over") then return false, "Wait a moment." end
  if edit.box:volume() > largest_edit then return false, "Work on at most 4 x 4 x 4 blocks at a time." end
  if (edit.box:centre() - avatar.eyes):length() > settings.reach + 1 then return false, "That is too far away." end
  if edit.kind == "ignite" then return rounds.is("attack"), "No fire until the attack." end

  for material in pairs(edit.replaces) do
    if cairn.material(material).anchor then return false, ("The %s is too hard to dig."):format(material) end
  end
  local may_bridge = rounds.is("attack") and map.moat:grown(1):overlaps(edit.box)
  if not land:contains(edit.box) and not may_bridge then
    return false, "Build and dig on your own land or, in the attack, over the moat."
  end
  return stock.spend(player.team, edit.places)
end)

cairn.on("edited", function(player, _, result)
  stock.refund(player.team, result.removed)
end)
