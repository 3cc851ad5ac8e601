-- All gold is in the stock or in the vault, which is in the sky, where no bot of a load test reaches.
local all_gold, vault = 100000, cairn.box({ 0, 200, 0 }, { 63, 207, 63 })

local function add(key, amount)
  cairn.storage.set(key, (cairn.storage.get(key) or 0) + amount)
end

function _G.give()
  local count = cairn.storage.get("gifts") or 0
  add("gifts", 1)
  add("spent", 1)
  cairn.fill({ box = { count % 64, 202 + count // 4096, count // 64 % 64 }, material = "gold" })
end

cairn.on("edit", function(_, edit)
  add("spent", edit.places.gold or 0)
end)

cairn.on("edit", function(_, edit)
  if edit.box.low.x % 5 == 4 then return false, "not there" end
  assert(edit.box.low.z % 7 ~= 6, "a failure after the payment")
end)

cairn.on("edited", function(_, edit, result)
  add("spent", -(result.removed.gold or 0))
  if vault:contains(edit.box) then add("deals", 1) end
end)

cairn.on("reset", function()
  cairn.storage.set("spent", 0)
  cairn.storage.set("gifts", 0)
end)

cairn.on("message", function(_, name)
  if name == "audit" then
    return {
      stock = all_gold - (cairn.storage.get("spent") or 0),
      placed = cairn.contents(vault).cells.gold or 0,
      deals = cairn.storage.get("deals") or 0,
    }
  end
  add("deals", 1)
  if name == "reset" then return cairn.reset() end
  give()
end)
