-- From the options that describe a body to its handle.
local core = require("weft.core")
local errors = require("weft.error")
local fields = require("weft.fields")
local loop = require("weft.loop")
local sink = require("weft.sink")
local source = require("weft.source")
local task = require("weft.task")

--- Writes a whole body, as a task, and again for each retry or redirect. Returning ends the body;
--- raising, or returning nil and an error, fails it.
---@alias weft.Producer fun(sink: weft.Sink): any?, any?

--- Give one of `body`, `file`, `form` and `multipart`.
---@class weft.BodyOptions
---@field body? string|weft.Producer|weft.Source|weft.Sink|false A sink is one from `client:pipe`.
---@field file? string A path, streamed from the disk.
---@field form? weft.Fields Sent as application/x-www-form-urlencoded.
---@field multipart? weft.Part[]|{ boundary?: string } Sent as multipart/form-data.
---@field content_type? string
---@field length? integer Of a producer's or a source's bytes, if known.

---@class weft.Part: weft.BodyOptions
---@field name? string
---@field filename? string
---@field headers? weft.Fields In place of `name` and `filename`.

local body = { OPTIONS = "body file form multipart content_type length" }

local PART = errors.names(body.OPTIONS .. " name filename headers")

local function producer(client, produce, options)
  local engine, tag = client._engine, loop.new_tag()
  local handle, err = core.body_producer(options.content_type, engine.queue, tag, options.length)
  local function hook(sink_handle)
    local output = sink.wrap(client, sink_handle)
    task.start(function(ok, result, why)
      if not ok then
        why = result or "the producer raised an error"
      elseif result then
        why = nil
      end
      if not why and not output._ended then
        why = select(2, output:finish())
      end
      if why then
        output:fail(why)
      end
    end, produce, output)
  end
  if handle then
    engine.hooks[tag], engine.producers[tag] = hook, hook
  end
  return handle, err
end

local function multipart(client, options)
  local parts = {}
  for index, part in ipairs(options.multipart) do
    errors.check_options(part, PART)
    if part.name and part.headers then
      error("a part has either a name or headers", 0)
    end
    local content, err = body.make(client, part)
    if not content then
      return nil, err or errors.new("invalid", ("part %d has no body"):format(index))
    end
    local filename = part.filename or (part.file and part.file:match("[^/]*$"))
    parts[index] = { body = content, name = part.name, filename = filename, headers = fields.list(part.headers or {}) }
  end
  return core.body_multipart(options.content_type or "multipart/form-data", parts, options.multipart.boundary)
end

local function from_value(client, value, options)
  local kind = type(value)
  if kind == "string" then
    return core.body_bytes(options.content_type, value)
  elseif kind == "function" and client then
    return producer(client, value, options)
  elseif getmetatable(value) == sink.Sink and value._body then
    return value._body
  elseif kind == "table" and value.read == source.Source.read then
    if value.body then
      return core.body_bytes(options.content_type, value.body)
    end
    return core.body_source(options.content_type, options.length, value._handle)
  end
  error("a body must be a string, a function, a source or a pipe, not a " .. kind, 0)
end

--- Gives a handle; nil if `options` has no body; false if it removes one; or nil and an error.
function body.make(client, options)
  local value, file, form = options.body, options.file, options.form
  if (value and 1 or 0) + (file and 1 or 0) + (form and 1 or 0) + (options.multipart and 1 or 0) > 1 then
    error("give only one of body, file, form and multipart", 0)
  elseif value then
    return from_value(client, value, options)
  elseif file then
    return core.body_file(options.content_type, file)
  elseif form then
    return core.body_form(fields.list(form))
  elseif options.multipart then
    return multipart(client, options)
  end
  return value
end

return body
