return {
  seconds = { build = 120, attack = 240, over = 10, respawn = 5, reload = 4 },
  stock = { stone = 500, wood = 300 },
  costs = {
    trebuchet = { wood = 40 },
    raft = { wood = 16 },
    shot = { stone = 8 },
    pitch = { wood = 12 },
  },
  points = { kill = 10, banner = 200 }, -- Each block that comes down is worth 1.
  reach = 8,
}
