-- The water is too cold to swim for long. Cross it on a raft, or let it out.
local map, rounds, settings, stock = require("map"), require("rounds"), require("settings"), require("stock")
local moat = {}

local paddling_speed = 4

function moat.launch_raft(player, cell)
  local raft = cairn.box({ cell.x - 2, map.water_level, cell.z - 2 }, { cell.x + 1, map.water_level, cell.z + 1 })
  if not map.moat:contains(raft) or cairn.material_at(cell) ~= "water" then return false, "Aim at open water." end
  if (cairn.avatar(player).position - cell):length() > settings.reach then return false, "That is too far away." end
  local paid, why = stock.spend(player.team, settings.costs.raft)
  if not paid then return false, why end
  cairn.launch({ box = raft, material = "wood", player = player })
  -- Its deck is too high to jump onto from the shallows.
  cairn.move_avatar(player, raft:centre() + { 0, 0.5, 0 })
  cairn.say(player, "Look the way to go, and keep pressing Paddle.")
end

function moat.paddle(player)
  local avatar = cairn.avatar(player)
  local raft = avatar and avatar.riding and cairn.body(avatar.riding)
  if not avatar or not raft then return false, "Launch a raft first, and stand on it." end
  local wanted = cairn.vector(avatar.look.x, 0, avatar.look.z):unit() * paddling_speed
  local change = wanted - { raft.velocity.x, 0, raft.velocity.z }
  cairn.push({ body = raft.id, impulse = change * raft.weight, player = player })
end

function moat.turn_wheel(player)
  if not rounds.is("attack") then return false, "Wait for the attack." end
  if (cairn.avatar(player).position - map.teams[player.team].wheel):length() > 4 then
    return false, "Stand by the iron post on your bank to drain the moat."
  end
  local opens = cairn.material_at(map.sluice.low) == "iron"
  cairn.fill({ box = map.sluice, material = opens and "air" or "iron", player = player })
  cairn.fill({ box = map.springs, material = opens and "bedrock" or "spring", player = player })
  cairn.say(cairn.everyone, player.name .. (opens and " opened" or " shut") .. " the sluice.")
end

return moat
