-- Vectors and boxes. Each that Cairn hands a script is one of these.
local cairn = ...
local floor, min, max, sqrt = math.floor, math.min, math.max, math.sqrt
local setmetatable, type, error = setmetatable, type, error
local Vector, Box = {}, {}
Vector.__index, Box.__index = Vector, Box

local function make(x, y, z)
  return setmetatable({ x = x, y = y, z = z }, Vector)
end

local function parts(v)
  if type(v) == "table" and v[4] == nil then
    local x, y, z = v.x or v[1], v.y or v[2], v.z or v[3]
    if type(x) == "number" and type(y) == "number" and type(z) == "number" then return x, y, z end
  end
  error("a vector has three numbers, such as {1, 2, 3} or {x = 1, y = 2, z = 3}", 0)
end

function cairn.vector(x, y, z)
  return make(parts(type(x) == "table" and x or { x, y, z }))
end

function Vector.__add(a, b)
  local x, y, z = parts(a)
  local dx, dy, dz = parts(b)
  return make(x + dx, y + dy, z + dz)
end

function Vector.__sub(a, b)
  local x, y, z = parts(a)
  local dx, dy, dz = parts(b)
  return make(x - dx, y - dy, z - dz)
end

function Vector.__mul(a, b)
  if type(a) == "number" then a, b = b, a end
  if type(b) ~= "number" then error("a vector can be multiplied only by a number", 0) end
  return make(a.x * b, a.y * b, a.z * b)
end

function Vector.__div(v, by) return make(v.x / by, v.y / by, v.z / by) end
function Vector.__unm(v) return make(-v.x, -v.y, -v.z) end
function Vector.__eq(a, b) return a.x == (b.x or b[1]) and a.y == (b.y or b[2]) and a.z == (b.z or b[3]) end
function Vector.__tostring(v) return "(" .. v.x .. ", " .. v.y .. ", " .. v.z .. ")" end
function Vector.length(v) return sqrt(v.x * v.x + v.y * v.y + v.z * v.z) end
function Vector.cell(v) return make(floor(v.x), floor(v.y), floor(v.z)) end

function Vector.unit(v)
  local length = v:length()
  return length > 0 and v / length or v
end

-- Of a box in any form. A place counts as the cell that holds it.
local function corners(box)
  local a, b = box, box
  if type(box) == "table" and type(box.low or box[1]) == "table" then a, b = box.low or box[1], box.high or box[2] end
  local x, y, z = parts(a)
  local u, v, w = parts(b)
  return floor(min(x, u)), floor(min(y, v)), floor(min(z, w)), floor(max(x, u)), floor(max(y, v)), floor(max(z, w))
end

function cairn.box(a, b)
  local x, y, z, u, v, w = corners(b and { a, b } or a)
  return setmetatable({ low = make(x, y, z), high = make(u, v, w) }, Box)
end

function Box.contains(box, other)
  local low, high, x, y, z, u, v, w = box.low, box.high, corners(other)
  return x >= low.x and y >= low.y and z >= low.z and u <= high.x and v <= high.y and w <= high.z
end

function Box.overlaps(box, other)
  local low, high, x, y, z, u, v, w = box.low, box.high, corners(other)
  return u >= low.x and v >= low.y and w >= low.z and x <= high.x and y <= high.y and z <= high.z
end

-- Nil if they do not overlap.
function Box.clipped(box, other)
  if not box:overlaps(other) then return nil end
  local low, high, x, y, z, u, v, w = box.low, box.high, corners(other)
  return cairn.box({ max(x, low.x), max(y, low.y), max(z, low.z) }, { min(u, high.x), min(v, high.y), min(w, high.z) })
end

function Box.size(box) return box.high - box.low + { 1, 1, 1 } end
function Box.centre(box) return box.low + box:size() / 2 end
function Box.grown(box, by) return cairn.box(box.low - { by, by, by }, box.high + { by, by, by }) end
function Box.moved(box, step) return cairn.box(box.low + step, box.high + step) end
function Box.__eq(a, b) return a.low == b.low and a.high == b.high end
function Box.__tostring(box) return tostring(box.low) .. " to " .. tostring(box.high) end

function Box.volume(box)
  local size = box:size()
  return size.x * size.y * size.z
end

return Vector, Box
