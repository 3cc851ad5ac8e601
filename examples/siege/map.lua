-- The places of scene.toml.
local box, vector = cairn.box, cairn.vector

return {
  moat = box({ 40, 4, 4 }, { 59, 39, 54 }),
  water_level = 7,
  sluice = box({ 43, 4, 3 }, { 56, 7, 3 }),
  springs = box({ 43, 6, 55 }, { 56, 6, 55 }),
  teams = {
    red = {
      enemy = "blue",
      forward = 1,
      land = box({ 0, 8, 0 }, { 38, 39, 55 }),
      home = vector(28.5, 8, 27.5),
      banner = vector(14.5, 8, 27.5),
      wheel = vector(37.5, 8, 5.5),
      trebuchet = vector(32, 8, 32),
    },
    blue = {
      enemy = "red",
      forward = -1,
      land = box({ 61, 8, 0 }, { 99, 39, 55 }),
      home = vector(71.5, 8, 27.5),
      banner = vector(85.5, 8, 27.5),
      wheel = vector(62.5, 8, 5.5),
      trebuchet = vector(67, 8, 32),
    },
  },
}
