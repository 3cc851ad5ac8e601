-- The functions of `cairn`, in yard.toml.
---@diagnostic disable: missing-fields, param-type-mismatch, assign-type-mismatch, need-check-nil, missing-parameter
local box, vector = cairn.box, cairn.vector

local function fails(words, ...)
  local ok, why = pcall(...)
  if ok or not tostring(why):find(words, 1, true) then error("expected '" .. words .. "', not " .. tostring(why), 2) end
end

local function result_of(edit, fields)
  local ended, result, why
  fields.done = function(...) ended, result, why = true, ... end
  edit(fields)
  cairn.wait(0)
  assert(ended)
  return result, why
end

cairn.test("vectors and boxes", function()
  local a = box({ 3, 3, 3 }, { 0.5, 0, 0 })
  assert(a.low == vector(0, 0, 0) and a:volume() == 64 and a:centre() == vector(2, 2, 2))
  assert(a:contains({ 3.9, 0, 0 }) and not a:contains(a:grown(1)) and a:overlaps(a:moved({ 3, 0, 0 })))
  assert(a:clipped({ { 2, 2, 2 }, { 9, 9, 9 } }) == box({ 2, 2, 2 }, { 3, 3, 3 }) and not a:clipped({ 4, 0, 0 }))
  assert((2 * vector(0, 3, 4) - { 0, 3, 4 }):length() == 5 and vector(-0.5, 0, 0):cell().x == -1)
  fails("three numbers", vector, { 1, 2 })
end)

cairn.test("a mistake in an edit is named", function()
  fails("did you mean 'stone'", cairn.fill, { box = { 1, 1, 1 }, material = "stoen" })
  fails("did you mean 'centre'", cairn.explode, { center = { 1, 1, 1 }, radius = 1, force = 1 })
  fails("'material' is missing", cairn.fill, { box = { 1, 1, 1 } })
  fails("outside the world", cairn.ignite, { box = { 1, 99, 1 } })
  fails("more than three numbers", cairn.ignite, { box = { 1, 1, 1, 3, 3, 3 } })
  fails("finite", cairn.ignite, { box = { 0 / 0, 1, 1 } })
  fails("out of range", cairn.ignite, { box = { 1e30, 1, 1 } })
  fails("a velocity is at most 60", cairn.launch, { box = { 1, 5, 1 }, material = "wood", velocity = { 99, 0, 0 } })
  fails("'cells' is a list", cairn.set, { cells = { position = { 1, 1, 1 }, material = "wood" } })
  fails("cairn.everyone", cairn.say, nil, "to whom?")
  fails("did you mean 'dig'", cairn.show, cairn.everyone, { toolbox = { tools = { "dug" } } })
end)

cairn.test("edits land in the next tick, and report what they did", function()
  cairn.set({ cells = { { { 1, 1, 1 }, "wood" }, { position = { 2, 1, 1 }, material = "Stone", variant = 7 } } })
  assert(cairn.material_at({ 1, 1, 1 }) == "air" and cairn.material_at({ -1, 1, 1 }) == nil)
  cairn.wait(0)
  local cell = cairn.inspect({ 2, 1, 1 })
  assert(cell.material == "stone" and cell.variant == 7 and cell.temperature == 20 and cell.figures.generation == 0)
  local both = box({ 1, 1, 1 }, { 2, 1, 1 })
  local result, why = result_of(cairn.fill, { box = both, material = "air", expect = { { both, { "wood" } } } })
  assert(not result and why:find("[2, 1, 1]", 1, true))
  result_of(cairn.ignite, { box = both })
  assert(cairn.inspect({ 1, 1, 1 }).burn > 0)
  result = result_of(cairn.fill, { box = both, material = "air" })
  assert(result.removed.wood == 1 and result.removed.stone == 1)
  local ooze = result_of(cairn.spawn_ooze, { head = { 20, 1, 30 }, material = "ooze", particles = 8 }).ooze
  result_of(cairn.steer_ooze, { ooze = ooze, dissolve = true })
  result_of(cairn.set_wind, { x = 0 })
end)

cairn.test("a body is thrown, pushed, moved, found and hit", function()
  local id = result_of(cairn.launch, { box = { { 20, 20, 20 }, { 21, 21, 21 } }, material = "wood" }).body
  assert(cairn.body(id).blocks == 8 and math.abs(cairn.body(id).weight - 8 * cairn.material("wood").weight) < 0.01)
  result_of(cairn.push, { body = id, impulse = { 5 * cairn.body(id).weight, 0, 0 } })
  assert(math.abs(cairn.body(id).velocity.x - 5) < 0.01)
  assert(not result_of(cairn.move_body, { body = id, to = { 39, 3, 50 } }).body)
  assert(result_of(cairn.move_body, { body = id, to = { 50, 5, 50 } }).body == id)
  cairn.wait(5)
  assert((cairn.body(id).position - { 50, 5, 50 }):length() < 1.5)
  assert(cairn.contents(cairn.body(id).box).bodies[1] == id)
  assert(cairn.cast_ray({ cairn.body(id).position + { 0, 9, 0 }, { 0, -1, 0 }, 20 }).body == id)
  result_of(cairn.move_body, { body = id, to = { 20, 3, 20 } })
  cairn.wait(5)
  assert(not cairn.body(id) and cairn.contents({ { 15, 1, 15 }, { 25, 9, 25 } }).cells.wood == 8)
end)

cairn.test("an avatar is spawned, seen, thrown, harmed and removed", function()
  local ann, bob, harms = cairn.add_bot("Ann", "red"), cairn.add_bot(), {}
  cairn.on("harm", function(victim, harm) harms[#harms + 1] = { victim = victim, harm = harm } end)
  assert(#cairn.players() == 2 and cairn.players("red")[1] == ann and bob.name == "Player " .. bob.number)
  assert(not cairn.avatar(ann) and not cairn.move_avatar(ann, { 1, 1, 1 }))
  cairn.spawn_avatar(ann, { 10.5, 1, 10.5 })
  cairn.wait(0.5)
  local ray = { from = cairn.avatar(ann).eyes, direction = cairn.avatar(ann).look, distance = 9 }
  assert(cairn.cast_ray(ray).player == ann and cairn.contents({ 10, 1, 10 }).players[1] == ann)
  ray.ignore = ann
  assert(not cairn.cast_ray(ray))
  cairn.push_avatar(ann, { 0, 12, 0 })
  cairn.wait(3)
  assert(harms[1].victim == ann and harms[1].harm.kind == "fell" and harms[1].harm.speed >= 11)
  cairn.explode({ centre = { 12, 2, 10 }, radius = 4, force = 30, player = bob })
  cairn.kick(bob)
  cairn.wait(0.1)
  assert(harms[2].harm.kind == "struck" and harms[2].harm.player.number == bob.number)
  assert(not bob.connected and not cairn.player(bob.number).connected and not cairn.player(999))
  assert(cairn.remove_avatar(ann))
  cairn.wait(0)
  assert(not cairn.avatar(ann))
end)

cairn.test("a bot asks, is refused as a player, and hears", function()
  local bot = cairn.add_bot()
  cairn.on("message", function(player, name, data)
    cairn.send(player, name .. "!", data)
    return { twice = 2 * data.n }
  end)
  assert(bot:send("double", { n = 4 }).data.twice == 8)
  local heard = bot:heard()
  assert(heard[1].name == "double!" and heard[1].data.n == 4 and #bot:heard() == 0)
  assert(select(3, bot:ask("fill", { box = { 1, 1, 1 }, material = "bedrock" })) == "protected")
  assert(bot:ask("what_if", { cells = { { { 5, 9, 5 }, "stone" } } }).problems[1].kind == "floating")
  cairn.on("edit", function(_, edit) cairn.storage.set("paid", edit.places.ooze) end)
  assert(bot:ask("fill", { box = { 5, 1, 5 }, material = "stone" }))
  assert(select(3, bot:ask("spawn_ooze", { head = { 5, 1, 5 }, material = "ooze", particles = 5 })) == "failed")
  assert(not cairn.storage.get("paid"))
  assert(bot:ask("spawn_avatar").avatar)
  bot:ask("input", { x = 127 })
  cairn.wait(1)
  assert(cairn.avatar(bot).position.x > 12)
end)

cairn.test("timers come when they are due, until they are cancelled", function()
  local start, log = cairn.tick(), {}
  local function note() log[#log + 1] = cairn.tick() - start end
  local repeating = cairn.every(0.1, note)
  cairn.after(0.15, note)
  assert(cairn.cancel(cairn.after(0, note)))
  assert(pcall(cairn.wait, 0.25))
  assert(cairn.cancel(repeating) and not cairn.cancel(repeating))
  cairn.wait(1)
  assert(table.concat(log, " ") == "2 3 4" and cairn.time() == cairn.tick() / 20)
  fails("coroutine of the script's own", coroutine.wrap(cairn.wait), 1)
end)

cairn.test("storage holds copies, lists its keys, and has limits", function()
  local value = { list = { 1, 2 } }
  for _, key in ipairs({ "b:2", "a", "b:1", "c" }) do
    cairn.storage.set(key, value)
  end
  value.list[1] = 9
  cairn.storage.set("c", nil)
  assert(cairn.storage.get("a").list[1] == 1 and cairn.storage.get("c") == nil)
  assert(table.concat(cairn.storage.keys("b:"), " ") == "b:1 b:2" and cairn.storage.keys("", "b:1")[1] == "b:2")
  fails("bytes of key", cairn.storage.set, ("k"):rep(257), 1)
  fails("64 KiB", cairn.storage.set, "k", ("v"):rep(70000))
  fails("not data", cairn.storage.set, "k", { print })
end)

cairn.test("a reset drops the edits before it, and keeps those after", function()
  local why
  cairn.fill({ box = { 3, 1, 3 }, material = "wood", done = function(_, reason) why = reason end })
  cairn.reset()
  cairn.fill({ box = { 4, 1, 4 }, material = "wood" })
  cairn.wait(0.1)
  assert(why == "the world was reset" and cairn.contents({ { 0, 1, 0 }, { 30, 9, 30 } }).cells.wood == 1)
  fails("less than a second ago", cairn.reset)
end)
