-- A trebuchet is real blocks, so it burns and breaks. It works for as long as its arm is there.
local map, rounds, settings, stock = require("map"), require("rounds"), require("settings"), require("stock")
local trebuchets = {}

local gravity, longest_throw, crew_distance = 9.81, 80, 9
local pitch_in_flight = {}

function trebuchets.put_up(team, foot)
  local forward = map.teams[team].forward
  for _, part in ipairs({
    { { -2, 0, -1 }, { 2, 0, 1 } },
    { { 0, 1, -1 }, { 0, 3, -1 } },
    { { 0, 1, 1 }, { 0, 3, 1 } },
    { { 0, 3, 0 }, { 0, 3, 0 } },
    { { -4 * forward, 4, 0 }, { 2 * forward, 4, 0 } },
    { { 2 * forward, 2, 0 }, { 2 * forward, 3, 0 } },
  }) do
    cairn.fill({ box = cairn.box(part):moved(foot), material = "wood" })
  end
  cairn.storage.set("trebuchet:" .. team .. tostring(foot), { foot = foot, loaded_at = 0 })
end

function trebuchets.begin()
  for _, key in ipairs(cairn.storage.keys("trebuchet:")) do
    cairn.storage.set(key, nil)
  end
  for team, side in pairs(map.teams) do
    trebuchets.put_up(team, side.trebuchet)
  end
end

function trebuchets.build(player, ground)
  local foot = ground + { 0, 1, 0 }
  local site = cairn.box({ -4, 0, -1 }, { 4, 8, 1 }):moved(foot)
  if not map.teams[player.team].land:contains(site) then return false, "Build it on your own land." end
  if next(cairn.contents(site).cells) then return false, "It needs a clear space, 9 by 3 and 9 high." end
  local paid, why = stock.spend(player.team, settings.costs.trebuchet)
  if paid then trebuchets.put_up(player.team, foot) end
  return paid, why
end

local function trebuchet_at(team, position)
  for _, key in ipairs(cairn.storage.keys("trebuchet:" .. team)) do
    local trebuchet = cairn.storage.get(key)
    local foot = cairn.vector(trebuchet.foot)
    if (foot - position):length() <= crew_distance and cairn.material_at(foot + { 0, 4, 0 }) == "wood" then
      return key, trebuchet
    end
  end
end

function trebuchets.throw(player, target, material)
  if not rounds.is("attack") then return false, "Wait for the attack." end
  local key, trebuchet = trebuchet_at(player.team, cairn.avatar(player).position)
  if not key then return false, "Stand by one of your trebuchets, or build one." end
  if cairn.time() < trebuchet.loaded_at then return false, "The trebuchet is still being loaded." end
  local shot = cairn.box({ 0, 6, 0 }, { 1, 7, 1 }):moved(trebuchet.foot)
  local way = cairn.box(target):centre() - shot:centre()
  if way:length() > longest_throw then return false, "That is out of range." end
  local paid, why = stock.spend(player.team, settings.costs[material])
  if not paid then return false, why end

  trebuchet.loaded_at = cairn.time() + settings.seconds.reload
  cairn.storage.set(key, trebuchet)
  -- It leaves at about 25 degrees, since a flat shot hits a wall hardest.
  local seconds = math.max(0.5, math.sqrt(way:length() / gravity))
  cairn.launch({
    box = shot,
    material = material,
    velocity = way / seconds + { 0, gravity * seconds / 2, 0 },
    player = player,
    done = function(result)
      if material == "pitch" and result and result.body then pitch_in_flight[result.body] = player end
    end,
  })
end

cairn.on("event", function(event)
  local thrower = pitch_in_flight[event.body]
  if not thrower then return end
  pitch_in_flight[event.body] = nil
  local splash = event.place:grown(2):clipped(cairn.bounds())
  if splash and event.kind ~= "splashed" then cairn.ignite({ box = splash, player = thrower }) end
end)

return trebuchets
