local body = require("weft.body")
local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local fields = require("weft.fields")
local loop = require("weft.loop")
local request = require("weft.request")
local source = require("weft.source")

---@class weft.Route
---@field connection_id integer
---@field protocol string
---@field remote_address string
---@field local_address? string
---@field proxy? string
---@field tls_version? "1.2"|"1.3"
---@field tls_cipher? string
---@field tls_resumed? boolean
---@field certificates? weft.Certificate[] The server's first.

---@class weft.Certificate
---@field der string
---@field subject string
---@field issuer string
---@field pin string
---@field not_before number Seconds since 1970.
---@field not_after number

---@class weft.ResponseOptions: weft.BodyOptions
---@field status? integer Default: 200.
---@field reason? string
---@field headers? weft.Fields
local OPTIONS = errors.names(body.OPTIONS .. " status reason headers")

local response = {}
local lazy = {}

--- Any status, 404 or 500 too, is a response. Fields but the first two cost nothing until read.
---@class weft.Response: weft.Source
---@field status integer
---@field body? string Nil while it streams.
---@field headers table<string, string> The last value of each name, found in any letter case.
---@field header_list [string, string][] All of them, in order.
---@field protocol "http/1.0"|"http/1.1"|"h2"
---@field reason string Empty on HTTP/2.
---@field url string After redirects.
---@field request weft.Request The one that this answers, after redirects and authentication.
---@field network_request? weft.Request That with the headers that weft added.
---@field prior? weft.Response The redirect or challenge that led here. These three have no body.
---@field network? weft.Response As the server sent it.
---@field cached? weft.Response As it was stored.
---@field route? weft.Route
---@field cache_status "none"|"miss"|"hit"|"validated"|"stale"
---@field cache_reason string
---@field sent_at number Seconds since 1970.
---@field received_at number
---@field retry_after? number The seconds that Retry-After asks for.
local Response = class("weft.Response", lazy)
response.Response = Response

for name, method in pairs(source.Source) do
  Response[name] = Response[name] or method
end

function response.wrap(client, handle, call)
  local status = handle and core.response_status(handle)
  return handle and setmetatable({ status = status, _client = client, _handle = handle, _call = call }, Response)
end

for name, get in pairs({
  header_list = core.response_headers,
  protocol = core.response_protocol,
  route = core.response_route,
}) do
  lazy[name] = function(self)
    return get(self._handle)
  end
end

for name in pairs(errors.names("reason cache_status cache_reason sent_at received_at retry_after")) do
  lazy[name] = function(self)
    return core.response_details(self._handle)[name]
  end
end

for name, wrap in pairs({
  request = request.wrap,
  network_request = request.wrap,
  prior = response.wrap,
  network = response.wrap,
  cached = response.wrap,
}) do
  lazy[name] = function(self)
    return wrap(self._client, core["response_" .. name](self._handle))
  end
end

function lazy:headers()
  return fields.map(self.header_list)
end

function lazy:url()
  return self.request and self.request.url
end

--- The last value of a header, without making the table of all.
---@param name string
---@return string?
function Response:header(name)
  return core.response_header(self._handle, name)
end

--- Gives the handle of a new response. `base` may be nil.
function response.build(client, base, options)
  options = errors.check_options(options, OPTIONS)
  local content, err = body.make(client, options)
  if content == false then
    content, err = core.body_bytes(nil, "")
  elseif not (content or err) and base and base.body then
    content, err = core.body_bytes(nil, base.body)
  end
  if err then
    return nil, err
  end
  local status = options.status or (options.reason and (base and base.status or 200))
  return core.response_new(base and base._handle, status, options.reason or "", options.headers, content)
end

--- Gives a copy with changes, for an interceptor to return. An unread body moves to it, or is closed
--- if it gets another.
---@param changes weft.ResponseOptions
---@return weft.Response?, weft.Error?
function Response:with(changes)
  local handle, err = response.build(self._client, self, changes)
  return response.wrap(self._client, handle, self._call), err
end

--- Gives Content-Type's "type/subtype" in lower case, and the value of one of its parameters.
---@param parameter? string Such as "charset".
---@return string?, string?
function Response:media_type(parameter)
  local essence, value = core.media_type(self:header("content-type") or "", parameter)
  return essence, essence and value
end

---@class weft.Challenge
---@field scheme string In lower case.
---@field token? string
---@field parameter fun(self: weft.Challenge, name: string): string?

--- What a 401 or 407 asks for.
---@return weft.Challenge[]
function Response:challenges()
  local handle, list = assert(core.challenges_parse(self._handle)), {}
  while true do
    local index = #list
    local scheme, token = core.challenges_get(handle, index)
    if not scheme then
      return list
    end
    local function parameter(_, name)
      return (select(3, core.challenges_get(handle, index, name)))
    end
    list[index + 1] = { scheme = scheme, token = token, parameter = parameter }
  end
end

--- The attempts of the call that gave this response, with their timings.
---@return weft.Attempt[]
function Response:attempts()
  return self._call and core.call_attempts(self._call) or {}
end

--- Opens a WebSocket or an event source. Gives it, or nil, an error and any response that refused it.
function response.open(stream, open, get_response)
  local ok, err = loop.attempt(stream, open)
  stream.response = response.wrap(stream._client, get_response(stream._handle))
  if not ok then
    return nil, err, stream.response
  end
  return stream
end

return response
