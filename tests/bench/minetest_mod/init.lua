-- Runs the scene that the setting cairn_bench.scene names, writes result.json in the world's folder, and shuts down.
-- The scene is a coroutine, which each step of the server resumes.
---@diagnostic disable: undefined-global

local scene_name = minetest.settings:get("cairn_bench.scene")
local interval = tonumber(minetest.settings:get("abm_interval"))
local low, high = vector.new(0, 0, 0), vector.new(127, 31, 127)
local flame = "fire:basic_flame"

-- The process's CPU seconds for one step of the server. What this mod does between two steps is left out.
local function step()
  local before = os.clock()
  coroutine.yield()
  return os.clock() - before
end

local function idle_step_seconds()
  local steps, seconds = 50, 0
  for _ = 1, steps do seconds = seconds + step() end
  return seconds / steps
end

local function load_area()
  local loaded = false
  minetest.emerge_area(low, high, function(_, _, blocks_left) loaded = blocks_left == 0 end)
  while not loaded do step() end
end

-- With no player near, timers and block modifiers run only in blocks that are forced to stay active.
local function activate(top)
  for x = 0, high.x, 16 do
    for y = 0, top, 16 do
      for z = 0, high.z, 16 do assert(minetest.forceload_block(vector.new(x, y, z), true)) end
    end
  end
  while not minetest.compare_block_status(low, "active") do step() end
end

local function fill(from, to, name)
  local map, id = VoxelManip(from, to), minetest.get_content_id(name)
  local first, last = map:get_emerged_area()
  local nodes = map:get_data()
  for index in VoxelArea:new({ MinEdge = first, MaxEdge = last }):iterp(from, to) do nodes[index] = id end
  map:set_data(nodes)
  map:write_to_map()
end

-- Counts the nodes of each name, and sums their param2, which is the level of flowing water.
local ids, params = {}, {}
local function census()
  local map, by_id, by_name, levels = VoxelManip(low, high), {}, {}, 0
  map:get_data(ids)
  map:get_param2_data(params)
  for index, id in ipairs(ids) do
    by_id[id] = (by_id[id] or 0) + 1
    levels = levels + params[index]
  end
  for id, count in pairs(by_id) do by_name[minetest.get_name_from_content_id(id)] = count end
  return by_name, levels
end

local scenes = {}

function scenes.flood()
  load_area()
  fill(low, high, "default:stone")
  fill(low:add(1), high:subtract(1), "air")
  local idle, seconds = idle_step_seconds(), 0
  for x = 1, high.x - 1 do
    for z = 1, high.z - 1 do
      if (x + 2 * z) % 5 == 0 then minetest.set_node(vector.new(x, 30, z), { name = "default:water_source" }) end
    end
  end
  local nodes, levels, levels_before
  repeat
    seconds, levels_before = seconds + step() - idle, levels
    nodes, levels = census()
  until levels == levels_before
  return { seconds = seconds, cells = (nodes["default:water_source"] or 0) + (nodes["default:water_flowing"] or 0) }
end

function scenes.fire()
  load_area()
  activate(9)
  local idle, seconds = idle_step_seconds(), 0
  fill(low, vector.new(high.x, 0, high.z), "default:stone")
  fill(vector.new(0, 1, 0), vector.new(high.x, 8, high.z), "default:wood")
  local wood = census()["default:wood"]
  for x = 0, high.x, 4 do
    for z = 0, high.z, 4 do minetest.set_node(vector.new(x, 9, z), { name = flame }) end
  end
  local nodes
  repeat
    for _ = 1, 4 do seconds = seconds + step() - idle end
    nodes = census()
  until not nodes[flame]
  return { seconds = seconds, cells = wood - (nodes["default:wood"] or 0) }
end

-- The game's fire spreads every 7 s and consumes every 5 s, and a flame looks for fuel every 30 to 60 s. Here one step
-- stands for 6 s, so that no time goes on waiting. No other block modifier runs.
minetest.register_on_mods_loaded(function()
  local modifiers = minetest.registered_abms
  for index = #modifiers, 1, -1 do
    modifiers[index].interval = interval
    if modifiers[index].mod_origin ~= "fire" then table.remove(modifiers, index) end
  end
  minetest.override_item(flame, {
    on_construct = function(pos) minetest.get_node_timer(pos):start(math.random(5, 10) * interval) end,
  })
end)

minetest.register_globalstep(coroutine.wrap(function()
  local result = scenes[scene_name]()
  minetest.safe_file_write(minetest.get_worldpath() .. "/result.json", minetest.write_json(result))
  minetest.request_shutdown()
  while true do step() end
end))
