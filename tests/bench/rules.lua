-- What a building game would ask of each edit: where it is, how far away, and whether the player can pay.
local sanctuary, reach = cairn.box({ 0, 0, 0 }, { 7, 63, 7 }), 256

cairn.on("edit", function(player, edit)
  local avatar, key = cairn.avatar(player), "stock:" .. player.number
  if sanctuary:overlaps(edit.box) then return false, "not in the sanctuary" end
  if avatar and (edit.box:centre() - avatar.eyes):length() > reach then return false, "too far away" end
  local stock = cairn.storage.get(key) or {}
  for material, count in pairs(edit.places) do
    stock[material] = (stock[material] or 100000) - count
    if stock[material] < 0 then return false, "not enough " .. material end
  end
  cairn.storage.set(key, stock)
end)

cairn.on("edited", function(player, _, result)
  local key = "stock:" .. player.number
  local stock = cairn.storage.get(key)
  for material, count in pairs(result.removed) do
    stock[material] = (stock[material] or 100000) + count
  end
  cairn.storage.set(key, stock)
end)
