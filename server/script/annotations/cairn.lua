---@meta
-- Cairn's scripting interface, for the Lua language server. docs/scripts.md is the reference.

---@class cairn.Vector
---@field x number
---@field y number Up.
---@field z number
---@operator add(cairn.Place): cairn.Vector
---@operator sub(cairn.Place): cairn.Vector
---@operator mul(number): cairn.Vector
---@operator div(number): cairn.Vector
---@operator unm: cairn.Vector
---@field length fun(self: cairn.Vector): number
---@field unit fun(self: cairn.Vector): cairn.Vector The same direction, with a length of 1.
---@field cell fun(self: cairn.Vector): cairn.Vector The cell that holds this point.

---@class cairn.Box Of cells. Both corners are included.
---@field low cairn.Vector
---@field high cairn.Vector
---@field contains fun(self: cairn.Box, other: cairn.Region): boolean
---@field overlaps fun(self: cairn.Box, other: cairn.Region): boolean
---@field clipped fun(self: cairn.Box, other: cairn.Region): cairn.Box? Nil if they do not overlap.
---@field grown fun(self: cairn.Box, by: integer): cairn.Box
---@field moved fun(self: cairn.Box, step: cairn.Place): cairn.Box
---@field size fun(self: cairn.Box): cairn.Vector
---@field centre fun(self: cairn.Box): cairn.Vector
---@field volume fun(self: cairn.Box): integer

---@alias cairn.Place cairn.Vector|number[]|{x: number, y: number, z: number}
---@alias cairn.Region cairn.Box|cairn.Place[]|cairn.Place Two opposite corners, or one cell.
---@alias cairn.Amounts table<string, integer> By material.
---@alias cairn.Data nil|boolean|number|string|table
---@alias cairn.Audience cairn.Player|string|cairn.Region|cairn.Everyone A string is a team.

---@class cairn.Everyone

---@class cairn.Player The script may add fields of its own.
---@field number integer Never another's. With a JWT it stays the same for good.
---@field name string
---@field team string?
---@field subject string? Of its JWT.
---@field role "player"|"operator"|nil Nil once it has left.
---@field connected boolean
---@field is_bot boolean?
---@field [string] any

---@class cairn.Avatar
---@field position cairn.Vector Of its soles.
---@field eyes cairn.Vector
---@field look cairn.Vector Of length 1.
---@field velocity cairn.Vector In cells a second.
---@field box cairn.Box
---@field stance "standing"|"airborne"|"swimming"
---@field riding integer? The body that it stands on.

---@class cairn.Body
---@field id integer
---@field position cairn.Vector Of its centre of mass.
---@field velocity cairn.Vector
---@field spin cairn.Vector
---@field box cairn.Box
---@field weight number
---@field blocks integer

---@class cairn.Edit A client's edit. It also has the fields of its kind.
---@field kind "set"|"fill"|"ignite"|"explode"|"loosen"|"launch"|"push"|"spawn_ooze"|"steer_ooze"|"set_wind"|"move_body"|"move_avatar"|"remove_avatar"
---@field box cairn.Box Around all that it touches.
---@field places cairn.Amounts The cells that would gain matter, without air.
---@field replaces cairn.Amounts The cells that would lose matter, without air.
---@field [string] any

---@class cairn.Result
---@field removed cairn.Amounts In blocks, or in units of which 255 fill a cell.
---@field body integer?
---@field ooze integer?

---@class cairn.Event
---@field kind "broke"|"came_loose"|"toppled"|"landed"|"field_failed"|"exploded"|"ooze_died"|"straining"|"slid"|"hit"|"splashed"
---@field place cairn.Box
---@field blocks integer
---@field player cairn.Player? Who set it off.
---@field body integer?
---@field ooze integer?
---@field speed integer In cells a second.
---@field drop integer

---@class cairn.Harm
---@field kind "burned"|"scorched"|"drowning"|"fell"|"struck"
---@field place cairn.Box
---@field player cairn.Player? Who is to blame.
---@field body integer?
---@field blocks integer
---@field speed integer In cells a second.
---@field degrees integer

cairn = {}

---@type cairn.Everyone
cairn.everyone = {}

---Adds a handler. One that judges may return false and a reason.
---@overload fun(name: "start"|"reset", handler: fun())
---@overload fun(name: "join"|"leave", handler: fun(player: cairn.Player))
---@overload fun(name: "spawn", handler: fun(player: cairn.Player): cairn.Place|boolean|nil, string?)
---@overload fun(name: "edit", handler: fun(player: cairn.Player, edit: cairn.Edit): boolean?, string?)
---@overload fun(name: "edited", handler: fun(player: cairn.Player, edit: cairn.Edit, result: cairn.Result))
---@overload fun(name: "message", handler: fun(player: cairn.Player, name: string, data: any): cairn.Data, string?)
---@overload fun(name: "event", handler: fun(event: cairn.Event))
---@overload fun(name: "harm", handler: fun(victim: cairn.Player, harm: cairn.Harm))
---@overload fun(name: "tick", handler: fun(tick: integer))
---@param name "start"|"reset"|"join"|"leave"|"spawn"|"edit"|"edited"|"message"|"event"|"harm"|"tick"
---@param handler function
function cairn.on(name, handler) end

---@param seconds number
---@param callback fun()
---@return integer timer
function cairn.after(seconds, callback) end

---@param seconds number
---@param callback fun()
---@return integer timer
function cairn.every(seconds, callback) end

---@param timer integer?
---@return boolean was_to_come
function cairn.cancel(timer) end

---Commits what the call has done so far, and goes on later. Not in `edit`, `spawn` or `message`.
---@param seconds number
function cairn.wait(seconds) end

---@return integer
function cairn.tick() end

---The tick, at 20 to a second.
---@return number
function cairn.time() end

---@overload fun(place: cairn.Place): cairn.Vector
---@param x number
---@param y number
---@param z number
---@return cairn.Vector
function cairn.vector(x, y, z) end

---@param corner cairn.Region
---@param opposite cairn.Place?
---@return cairn.Box
function cairn.box(corner, opposite) end

---@return cairn.Box
function cairn.bounds() end

---@param name string
---@return {name: string, kind: "gas"|"liquid"|"powder"|"solid", weight: number, flammability: number, anchor: boolean}
function cairn.material(name) end

---@param cell cairn.Place
---@return string? material Nil outside the world.
function cairn.material_at(cell) end

---@class cairn.Cell
---@field material string
---@field level integer
---@field variant integer
---@field burn integer Above 0 while it is alight.
---@field temperature number
---@field quantity number
---@field flow cairn.Place?
---@field figures {generation: integer, load: number, utilisation: number, stress: number}?

---@param cell cairn.Place
---@return cairn.Cell?
function cairn.inspect(cell) end

---@class cairn.Ray
---@field from cairn.Place
---@field direction cairn.Place
---@field distance number Up to 256 cells.
---@field liquids boolean?
---@field skip_bodies boolean?
---@field skip_avatars boolean?
---@field ignore cairn.Player?

---@class cairn.Hit
---@field kind "cell"|"body"|"avatar"
---@field distance number
---@field point cairn.Vector
---@field normal cairn.Vector
---@field cell cairn.Vector? In the world or, for a body, in its shape.
---@field material string
---@field body integer?
---@field player cairn.Player?

---@param ray cairn.Ray
---@return cairn.Hit?
function cairn.cast_ray(ray) end

---@param box cairn.Region Up to 32,768 cells.
---@return {cells: cairn.Amounts, bodies: integer[], players: cairn.Player[]}
function cairn.contents(box) end

---@param id integer
---@return cairn.Body?
function cairn.body(id) end

---@class cairn.Terms
---@field player cairn.Player? Whose doing it is.
---@field expect {box: cairn.Region, materials: string[]}[]?
---@field done fun(result: cairn.Result?, reason: string?)?

---@class cairn.Matter
---@field material string
---@field variant integer?
---@field level integer? Of a liquid or gas: 1 to 255.

---@class cairn.Motion
---@field velocity cairn.Place? At most 60 cells a second.
---@field spin cairn.Place? At most 12 radians a second.

---@class cairn.Placement: cairn.Matter
---@field position cairn.Place

---@class cairn.SetEdit: cairn.Terms
---@field cells cairn.Placement[]

---@param edit cairn.SetEdit
function cairn.set(edit) end

---@class cairn.BoxEdit: cairn.Terms
---@field box cairn.Region

---@class cairn.FillEdit: cairn.BoxEdit, cairn.Matter

---@param edit cairn.FillEdit
function cairn.fill(edit) end

---@param edit cairn.BoxEdit
function cairn.ignite(edit) end

---@class cairn.ExplodeEdit: cairn.Terms
---@field centre cairn.Place
---@field radius integer 1 to 64.
---@field force integer 1 to 1,000,000.

---@param edit cairn.ExplodeEdit
function cairn.explode(edit) end

---@class cairn.LoosenEdit: cairn.BoxEdit, cairn.Motion

---@param edit cairn.LoosenEdit
function cairn.loosen(edit) end

---@class cairn.LaunchEdit: cairn.LoosenEdit
---@field material string
---@field variant integer?

---@param edit cairn.LaunchEdit
function cairn.launch(edit) end

---@class cairn.PushEdit: cairn.Terms
---@field body integer
---@field impulse cairn.Place Weight times cells a second.
---@field at cairn.Place?

---@param edit cairn.PushEdit
function cairn.push(edit) end

---@class cairn.MoveBodyEdit: cairn.Terms, cairn.Motion
---@field body integer
---@field to cairn.Place?

---@param edit cairn.MoveBodyEdit
function cairn.move_body(edit) end

---@class cairn.SpawnOozeEdit: cairn.Terms
---@field head cairn.Place
---@field material string
---@field particles integer
---@field heading cairn.Place?

---@param edit cairn.SpawnOozeEdit
function cairn.spawn_ooze(edit) end

---@class cairn.SteerOozeEdit: cairn.Terms
---@field ooze integer?
---@field heading cairn.Place?
---@field dissolve boolean?
---@field all boolean?

---@param edit cairn.SteerOozeEdit
function cairn.steer_ooze(edit) end

---@param wind {x: number?, z: number?} Each from -1 to 1.
function cairn.set_wind(wind) end

---Builds the starting world again, after calling the `reset` handlers.
function cairn.reset() end

---@param team string?
---@return cairn.Player[]
function cairn.players(team) end

---@param number integer
---@return cairn.Player?
function cairn.player(number) end

---@param player cairn.Player
---@param team string?
function cairn.set_team(player, team) end

---@param player cairn.Player
---@param reason string?
function cairn.kick(player, reason) end

---@param player cairn.Player
---@return cairn.Avatar?
function cairn.avatar(player) end

---@param player cairn.Player
---@param place cairn.Place?
---@return boolean is_connected
function cairn.spawn_avatar(player, place) end

---@param player cairn.Player
---@param place cairn.Place?
---@param velocity cairn.Place?
---@return boolean has_avatar
function cairn.move_avatar(player, place, velocity) end

---@param player cairn.Player
---@param velocity cairn.Place It is added to its own.
---@return boolean has_avatar
function cairn.push_avatar(player, velocity) end

---@param player cairn.Player
---@return boolean had_avatar
function cairn.remove_avatar(player) end

---@param to cairn.Audience
---@param text string
function cairn.say(to, text) end

---@param to cairn.Audience
---@param name string
---@param data cairn.Data
function cairn.send(to, name, data) end

---@param to cairn.Audience
---@param direction cairn.Place
function cairn.face(to, direction) end

---@class cairn.Hud
---@field status string[]?
---@field actions {name: string, label: string, aimed: boolean?}[]?
---@field toolbox {tools: string[]?, materials: string[]?}?

---@param to cairn.Audience
---@param hud cairn.Hud
function cairn.show(to, hud) end

cairn.storage = {}

---@param key string
---@return any copy
function cairn.storage.get(key) end

---@param key string
---@param value cairn.Data Nil deletes the key.
function cairn.storage.set(key, value) end

---@param prefix string?
---@param after string?
---@return string[] keys In order, and 1,000 at most.
function cairn.storage.keys(prefix, after) end

---@class cairn.Bot: cairn.Player
---@field ask fun(self: cairn.Bot, kind: string, fields: table?): table?, string?, string? The reply, or nil, why not and the reason's name.
---@field send fun(self: cairn.Bot, name: string, data: cairn.Data): {data: any}?, string?, string?
---@field heard fun(self: cairn.Bot): {said: string?, name: string?, data: any}[]
---@field hud fun(self: cairn.Bot): cairn.Hud

---Waits until it has joined.
---@param name string?
---@param team string?
---@return cairn.Bot
function cairn.add_bot(name, team) end

---Adds a test, which only `cairn run --script` runs.
---@param name string
---@param body fun()
function cairn.test(name, body) end
