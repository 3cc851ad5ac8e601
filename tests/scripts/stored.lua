-- What tests/fixtures/storage-2 holds. Its server was killed with the script's edit in the journal, and not yet made.
cairn.test("each kind of value is as it was stored", function()
  local all = cairn.storage.get("all\0kinds\xff")
  assert(math.type(all.whole) == "integer" and all.whole == math.mininteger)
  assert(math.type(all.real) == "float" and all.real == 2 and all.far == math.huge)
  assert(all.no == false and all.bytes == "\0\xfe" and all[1][1][2.5] == true and next(all.empty) == nil)
  assert(table.concat(cairn.storage.keys(), ",") == "all\0kinds\xff,paid")
  assert(cairn.storage.get("paid") == 1 and cairn.material_at({ 1, 1, 1 }) == "wood")
end)
