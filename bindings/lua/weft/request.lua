local body = require("weft.body")
local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local fields = require("weft.fields")
local source = require("weft.source")
local url = require("weft.url")

---@class weft.RequestOptions: weft.BodyOptions
---@field method? string Default: "GET".
---@field url? string|weft.Url
---@field query? weft.Fields Escaped, and appended to the URL's.
---@field headers? weft.Fields False removes a header, and stops weft from supplying it.
---@field basic_auth? [string, string] A name and a password.
---@field proxy_basic_auth? [string, string]
---@field gzip? boolean Compresses the body as it is sent.
---@field idempotent? boolean May be sent again after a failure, whatever its method.
---@field duplex? boolean The body stays open while the response is read. Needs HTTP/2.
---@field always_decode? boolean Decodes the response though `headers` has Accept-Encoding.
---@field any_body? boolean Allows a body on GET, and none on POST.
---@field upgrade? boolean Accepts the 101 that `headers` ask for. Both bodies are then the new protocol's.
---@field keep_cookies? boolean Those of a jar or store join the Cookie in `headers`, and do not replace it.
---@field cache_partition? string
---@field cache_url? string
---@field tags? table<string, string> For hooks to read. Never sent.

local sort_options = core.sort_options

local request = {}

-- Sorting the options in one pass lets a plain request skip the work of all the rare ones.
local PLAIN = "method url headers query gzip"
local EXTRA = [[
  basic_auth proxy_basic_auth idempotent duplex always_decode any_body upgrade keep_cookies cache_partition
  cache_url tags
]]

--- Gives the options of a request, and with them `others` that the caller handles.
function request.options(others)
  local known = {}
  for group, words in ipairs({ PLAIN, body.OPTIONS, EXTRA, others }) do
    for name in pairs(errors.names(words)) do
      known[name] = group
    end
  end
  return known
end

local OPTIONS = request.options()
local lazy = {}

--- An immutable request.
---@class weft.Request: weft.Object
---@field method string
---@field url string
---@field headers table<string, string> The last value of each name, found in any letter case.
---@field header_list [string, string][] All of them, in order.
local Request = class("weft.Request", lazy)

function lazy:method()
  return (core.request_line(self._handle))
end

function lazy:url()
  return (select(2, core.request_line(self._handle)))
end

function lazy:header_list()
  return core.request_headers(self._handle)
end

function lazy:headers()
  return fields.map(self.header_list)
end

function request.wrap(client, handle)
  return handle and setmetatable({ _client = client, _handle = handle }, Request)
end

local function locate(base, target, query)
  target = target or (base and select(2, core.request_line(base)))
  if query then
    return url.edit(target, { query = query })
  end
  return url.handle(target)
end

--- Gives an error or nil, whether `options` has any of the caller's own, and then the arguments of
--- core.request_new. `target` is a URL or a Request to start from. `default_body` may be nil.
function request.describe(client, target, options, known, method, default_body)
  local valid, has_body, has_extras, has_others = sort_options(options, known)
  if not valid then
    errors.check_options(options, known)
  end
  local base, content, err
  if getmetatable(target) == Request then
    base, target = target._handle, nil
  end
  method, target = method or options.method, options.url or target
  if options.query or type(target) == "table" then
    target, err = locate(base, target, options.query)
  end
  if has_body and not err then
    content, err = body.make(client, options)
  end
  if content == nil and default_body and not (err or base or options.any_body) then
    content, err = core.body_bytes(options.content_type, default_body)
  end
  local extras = has_extras and options or nil
  if options.gzip and not err then
    base, err = core.request_new(base, method, target, options.headers, content, extras)
    if base then
      base, err = core.request_gzipped(base)
    end
    return err, has_others, base
  end
  return err, has_others, base, method, target, options.headers, content, extras
end

local function build(err, _, ...)
  if err then
    return nil, err
  end
  return core.request_new(...)
end

--- Gives the handle of a new request.
function request.build(client, target, options, known)
  return build(request.describe(client, target, options or {}, known or OPTIONS))
end

--- Gives a copy with changes. A header that they name replaces those of that name.
---@param changes weft.RequestOptions
---@return weft.Request?, weft.Error?
function Request:with(changes)
  local handle, err = request.build(self._client, self, changes)
  return request.wrap(self._client, handle), err
end

--- The last value of a header, without making the table of all.
---@param name string
---@return string?
function Request:header(name)
  return core.request_header(self._handle, name)
end

---@param key string
---@return string?
function Request:tag(key)
  return core.request_tag(self._handle, key)
end

--- Describes the body, if there is one. Reading a one-shot body leaves nothing to send.
---@return { content_type?: string, length?: integer, one_shot: boolean }?
function Request:body_info()
  local handle = core.request_body(self._handle)
  return handle and core.body_details(handle)
end

--- Opens the body for reading, as an interceptor that signs it does. Gives nil if there is none.
---@return weft.Source?, weft.Error?
function Request:open_body()
  local handle, err = core.request_body(self._handle), nil
  if handle then
    handle, err = core.body_open(handle)
  end
  return handle and source.wrap(self._client, handle), err
end

request.Request = Request
return request
