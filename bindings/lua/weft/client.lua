local apply_options = require("weft.options")
local call = require("weft.call")
local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local loop = require("weft.loop")
local open_event_source = require("weft.event_source")
local open_websocket = require("weft.websocket")
local request = require("weft.request")
local sink = require("weft.sink")
local url = require("weft.url")

--- These belong to the dispatcher and pool, which derived clients share. Calls outside tasks are not
--- held back by the first three.
---@class weft.Limits
---@field max_calls? integer Default: 64.
---@field max_calls_per_host? integer Default: 5, lifted on HTTP/2.
---@field max_queued_calls? integer Default: no bound.
---@field max_idle_connections? integer Default: 5.
---@field max_connections_per_host? integer
---@field keep_alive? number Default: 300.
---@field max_age? number
local LIMITS = errors.names([[
  max_calls max_calls_per_host max_queued_calls max_idle_connections max_connections_per_host keep_alive max_age
]])
local PIPE = errors.names("content_type length")
local NONE = {}

---@alias weft.Target string|weft.Url|weft.Request
---@alias weft.Verb fun(self: weft.Client, url: weft.Target, options?: weft.CallOptions): weft.Response?, weft.Error?

---@class weft.Client: weft.Object
---@field get weft.Verb
---@field head weft.Verb
---@field delete weft.Verb
---@field post weft.Verb
---@field put weft.Verb
---@field patch weft.Verb
---@field package _engine table
---@field package _hooks table
---@field package _listening boolean
local Client = class("weft.Client")

local function set_limits(self, options)
  for name in pairs(LIMITS) do
    if options[name] ~= nil and not core.client_set_limit(self._handle, name, options[name]) then
      return nil, errors.new("invalid", ("%s cannot be %s"):format(name, options[name]))
    end
  end
  return self
end

-- Hooks need a queue before their client is built, so every client derives from a plain root.
local function new_root()
  local handle, err = core.client_builder()
  if handle then
    handle, err = core.client_build(handle)
  end
  if not handle then
    return nil, err
  end
  local engine, why = loop.new_engine(handle)
  return engine and { _handle = handle, _engine = engine, _listening = false }, why
end

--- Gives a client with these options on top of this one's. They share a dispatcher, pool and cache.
---@param options? weft.ClientOptions
---@return weft.Client?, weft.Error?
function Client:with(options)
  options = type(options) == "table" and options or errors.check_options(options, NONE)
  local builder, err = core.client_builder(self._handle)
  if not builder then
    return nil, err
  end
  local client = setmetatable({ _engine = self._engine, _hooks = { self._hooks } }, Client)
  client._listening = self._listening or options.listeners ~= nil
  apply_options(builder, options, client, LIMITS)
  client._handle, err = core.client_build(builder)
  if not client._handle then
    return nil, err
  end
  return set_limits(client, options)
end

local function send(self, target, options, method, default_body)
  options = options or NONE
  local handle, err = call.build(self, target, options, method, default_body)
  if not handle then
    return nil, err
  end
  return call.execute(self, handle, options.stream, target)
end

for _, name in ipairs({ "get", "head", "delete", "post", "put", "patch" }) do
  local method = name:upper()
  local default_body = (name == "post" or name == "put" or name == "patch") and "" or nil
  Client[name] = function(self, target, options)
    return send(self, target, options, method, default_body)
  end
end

-- One table may hold the URL and the options.
local function arguments(target, options)
  if type(target) == "table" and not getmetatable(target) then
    return nil, target
  end
  return target, options or NONE
end

--- Makes a call with any method.
---@param target weft.Target|weft.CallOptions
---@param options? weft.CallOptions
---@return weft.Response?, weft.Error?
function Client:request(target, options)
  return send(self, arguments(target, options))
end

--- Makes a call that has not started, so that another task can watch or cancel it.
---@param target weft.Target|weft.CallOptions
---@param options? weft.CallOptions
---@return weft.Call?, weft.Error?
function Client:new_call(target, options)
  local base, settings = arguments(target, options)
  local handle, err = call.build(self, base, settings)
  return call.wrap(self, handle, settings.stream, base), err
end

--- Makes a request to send later, any number of times.
---@param target weft.Target|weft.RequestOptions
---@param options? weft.RequestOptions
---@return weft.Request?, weft.Error?
function Client:new_request(target, options)
  local handle, err = request.build(self, arguments(target, options))
  return request.wrap(self, handle), err
end

--- Makes a sink to pass as a request's `body`, and to write from another task. It is sent once.
---@param options? { content_type?: string, length?: integer }
---@return weft.Sink?, weft.Error?
function Client:pipe(options)
  options = errors.check_options(options, PIPE)
  local body, output = core.body_pipe(options.content_type, options.length, self._handle)
  if not body then
    return nil, output
  end
  return sink.wrap(self, output, body)
end

---@param target weft.Target A ws, wss, http or https URL.
---@param options? weft.WebSocketOptions
---@return weft.WebSocket?, weft.Error?, weft.Response? refusal
function Client:websocket(target, options)
  return open_websocket(self, target, options or NONE)
end

---@param target weft.Target
---@param options? weft.EventSourceOptions
---@return weft.EventSource?, weft.Error?, weft.Response? refusal
function Client:event_source(target, options)
  return open_event_source(self, target, options or NONE)
end

--- Changes limits, also while calls run.
---@param limits weft.Limits
---@return weft.Client?, weft.Error?
function Client:set_limits(limits)
  return set_limits(self, errors.check_options(limits, LIMITS))
end

---@return { queued_calls: integer, running_calls: integer, connections: integer, idle_connections: integer }
function Client:stats()
  return core.client_stats(self._handle)
end

--- Cancels every call of the dispatcher.
function Client:cancel_all()
  core.client_cancel_all(self._handle)
end

--- Closes the idle connections.
function Client:evict_connections()
  core.client_evict_connections(self._handle)
end

--- Starts opening a connection to the origin of a URL, without waiting.
---@param target string|weft.Url
---@return true?, weft.Error?
function Client:preconnect(target)
  local handle, err = url.handle(target)
  if not handle then
    return nil, err
  end
  return core.client_preconnect(self._handle, handle)
end

return function(options)
  local root, err = new_root()
  if not root then
    return nil, err
  end
  return Client.with(root, options)
end
