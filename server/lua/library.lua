-- Cuts Lua's library down to what is safe, and keeps a call that has been stopped from catching that error.
---@diagnostic disable: duplicate-set-field
local host = ...
local unless_stopped, is_stopped, load_module = host.unless_stopped, host.is_stopped, host.load_module
local type, error, select = type, error, select
local raw = { pcall = pcall, xpcall = xpcall, load = load, collectgarbage = collectgarbage }
local create, resume, close, status = coroutine.create, coroutine.resume, coroutine.close, coroutine.status

_G.dofile, _G.loadfile, string.dump = nil, nil, nil
_G.os = { time = os.time, date = os.date, difftime = os.difftime }
_G.print, _G.warn = host.print, host.print

function _G.pcall(...)
  return unless_stopped(raw.pcall(...))
end

-- After an error from the hook, Lua would run the handler with no hook.
function _G.xpcall(body, handler, ...)
  local function guarded(problem)
    if is_stopped() then return problem end
    return handler(problem)
  end
  return unless_stopped(raw.xpcall(body, guarded, ...))
end

function coroutine.resume(...)
  return unless_stopped(resume(...))
end

-- So it would the __close of one that the hook has ended.
function coroutine.close(thread)
  if status(thread) == "dead" then return true end
  return unless_stopped(close(thread))
end

local function results_of(ok, ...)
  if not ok then error(..., 0) end
  return ...
end

function coroutine.wrap(body)
  local thread = create(body)
  return function(...)
    return results_of(unless_stopped(resume(thread, ...)))
  end
end

function _G.load(text, name, _, ...)
  if type(text) ~= "string" then error("load takes only a string of source", 2) end
  if select("#", ...) == 0 then return unless_stopped(raw.load(text, name, "t")) end
  return unless_stopped(raw.load(text, name, "t", ...))
end

-- A full collection could take many ticks' time.
function _G.collectgarbage(what)
  return what == "count" and raw.collectgarbage(what) or 0
end

local loaded, loading = {}, {}
local unmark = { __close = function(mark) loading[mark.name] = nil end }

function _G.require(name)
  if loaded[name] == nil then
    local module = load_module(name)
    if loading[name] then error("the module '" .. name .. "' requires itself, or failed as it loaded", 2) end
    loading[name] = true
    local _ <close> = setmetatable({ name = name }, unmark)
    local value = module(name)
    loaded[name] = value == nil or value
  end
  return loaded[name]
end
