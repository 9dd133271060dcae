local class = require("weft.class")
local core = require("weft.core")
local new_client = require("weft.client")
local request = require("weft.request")
local response = require("weft.response")

--- A test double for the network: it answers from a script, and records the requests.
---@class weft.Mock: weft.Object
local Mock = class("weft.Mock")

--- Scripts the answer to the next request.
---@param options? weft.ResponseOptions Its body may not be a function.
---@param delay? number
---@return true?, weft.Error?
function Mock:respond(options, delay)
  local handle, err = response.build(nil, nil, options)
  if not handle then
    return nil, err
  end
  return core.mock_respond(self._handle, handle, delay or 0)
end

--- Scripts a failure of the next request.
---@param kind string
---@param delivery? "not_sent"|"refused"|"maybe_processed" Default: "not_sent".
---@param delay? number
---@return true?, weft.Error?
function Mock:fail(kind, delivery, delay)
  return core.mock_fail(self._handle, kind, delivery, delay or 0)
end

--- Takes the oldest request that the mock has seen, or gives nil.
---@return weft.Request?, weft.Error?
function Mock:take_request()
  local handle, err = core.mock_take_request(self._handle)
  return request.wrap(self._client, handle), err
end

return function()
  -- Reading a recorded body takes some client's queue.
  local client, err = new_client()
  if not client then
    return nil, err
  end
  local handle, why = core.mock_new()
  return handle and setmetatable({ _client = client, _handle = handle }, Mock), why
end
