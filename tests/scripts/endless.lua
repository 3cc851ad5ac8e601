local far = cairn.vector(400000, 0, -300000)

cairn.test("a far place is read, built on and walked on", function()
  local top = far + { 0.5, cairn.bounds().high.y, 0.5 }
  local ground = assert(cairn.cast_ray({ from = top, direction = { 0, -1, 0 }, distance = 256 })).point:cell()
  local bot = cairn.add_bot()
  cairn.fill({ box = { ground, ground + { 0, 19, 0 } }, material = "steel" })
  cairn.spawn_avatar(bot, ground + { 0.5, 21, 0.5 })
  cairn.wait(1)
  assert(cairn.avatar(bot).position.y == ground.y + 20)
  assert(cairn.inspect(ground).material == "steel")
end)

cairn.test("edits that would load too much in one tick are refused at once", function()
  local ok, why = pcall(cairn.fill, { box = { -far, -far + { 1000, 0, 1000 } }, material = "air" })
  assert(not ok and tostring(why):find("for one tick"), why)
  cairn.fill({ box = -far, material = "stone" })
end)
