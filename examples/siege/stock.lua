-- Each team's materials. They are in storage, which is saved with the edits that they pay for.
local settings = require("settings")
local stock = {}

function stock.of(team)
  return cairn.storage.get("stock:" .. team)
end

function stock.renew(team)
  cairn.storage.set("stock:" .. team, settings.stock)
end

-- Takes all of the amounts, or else none and returns false and why.
function stock.spend(team, amounts)
  local held = stock.of(team)
  for material, amount in pairs(amounts) do
    if not held[material] then return false, "You can build only with stone and wood." end
    if held[material] < amount then
      return false, ("That takes %d %s, and your team has %d."):format(amount, material, held[material])
    end
    held[material] = held[material] - amount
  end
  cairn.storage.set("stock:" .. team, held)
  return true
end

function stock.refund(team, amounts)
  local held = stock.of(team)
  for material in pairs(held) do
    held[material] = held[material] + (amounts[material] or 0)
  end
  cairn.storage.set("stock:" .. team, held)
end

return stock
