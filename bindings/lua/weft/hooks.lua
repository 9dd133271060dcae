-- Each function here adapts a user's hook to the handle that its event brings. The hook runs as a
-- task, so it may make calls of its own. Raising, or returning nil and an error, fails the call.
local call = require("weft.call")
local class = require("weft.class")
local core = require("weft.core")
local errors = require("weft.error")
local request = require("weft.request")
local response = require("weft.response")
local task = require("weft.task")

---@alias weft.Interceptor fun(chain: weft.Chain): (weft.Response|weft.ResponseOptions|nil, weft.Error|string|nil)

--- Gets a 401 or 407. Returns the request to send next, or nil to deliver the response.
---@alias weft.Authenticator fun(response: weft.Response): (weft.Request|nil, weft.Error|string|nil)

--- `load` gives the "name=value" pairs to send. `save` gets Set-Cookie values.
---@alias weft.CookieStore { load: (fun(url: string): string[]?), save: fun(url: string, values: string[]) }

---@class weft.Notice
---@field kind string Such as "dns_start" or "call_end". weft/listener.h describes each.
---@field time number Seconds since the call started.
---@field value integer
---@field text string
---@field call weft.Call
---@field call_id lightuserdata The same in all notices of a call.
---@field request? weft.Request
---@field response? weft.Response

--- A call, suspended at an interceptor.
---@class weft.Chain: weft.Object
---@field request weft.Request
---@field call weft.Call The one that the application started.
---@field route? weft.Route For a network interceptor.
local Chain = class("weft.Chain")

--- Takes a request through the rest of the chain. The response's body streams.
---@param next_request? weft.Request Default: the chain's.
---@param settings? weft.CallOptions Timeouts, `follow_redirects` and `retry_on_failure`.
---@return weft.Response?, weft.Error?
function Chain:proceed(next_request, settings)
  if next_request == nil and type(settings) == "table" and getmetatable(settings) == core.Error then
    -- This is proceed(request:with(...)), and that failed.
    return nil, settings --[[@as weft.Error]]
  end
  next_request = next_request or self.request
  if getmetatable(next_request) ~= request.Request then
    error("proceed takes a request", 2)
  end
  local handle, err = core.chain_proceed(self._handle, next_request._handle)
  if handle and settings then
    handle, err = call.configure(handle, errors.check_options(settings, call.SETTINGS))
  end
  if not handle then
    return nil, err
  end
  return call.execute(self._client, handle, true, next_request)
end

local hooks = {}

-- `answer` and `fail` take the handle. Whatever goes wrong in the former goes to the latter.
local function run(handle, answer, fail, fn, ...)
  task.start(function(ok, result, err)
    if ok and (result or not err) then
      ok, result, err = pcall(answer, handle, result)
    end
    if not (ok and result) then
      fail(handle, errors.from(ok and err or result, "hook")._handle)
    end
    core.release(handle)
  end, fn, ...)
end

local function finish_chain(client, chain, result)
  local handle, err
  if type(result) ~= "table" then
    return nil, "an interceptor must return a response, not " .. type(result)
  elseif getmetatable(result) ~= response.Response then
    handle, err = response.build(client, nil, result)
  elseif result.body then
    handle, err = response.build(client, result, nil)
  else
    handle = result._handle
  end
  if not handle then
    return nil, err
  end
  return core.chain_finish(chain, handle)
end

function hooks.interceptor(client, intercept)
  local function finish(chain, result)
    return finish_chain(client, chain, result)
  end
  return function(handle)
    local asked, started, route = core.chain_details(handle)
    local chain = { request = request.wrap(client, asked), call = call.wrap(client, started), route = route }
    chain._client, chain._handle = client, handle
    run(handle, finish, core.chain_fail, intercept, setmetatable(chain, Chain))
  end
end

-- Releasing a prompt without an answer declines it.
local function answer_request(prompt, result)
  if result and getmetatable(result) ~= request.Request then
    return nil, "an authenticator must return a request or nil"
  end
  if result then
    return core.prompt_answer(prompt, result._handle)
  end
  return true
end

local function answer_list(prompt, result)
  if result then
    return core.prompt_answer(prompt, type(result) == "table" and result or { result })
  end
  return true
end

function hooks.authenticator(client, authenticate)
  return function(prompt)
    local _, _, challenge = core.prompt_details(prompt)
    run(prompt, answer_request, core.prompt_fail, authenticate, response.wrap(client, challenge))
  end
end

--- For a resolver, which is asked about a host, and a proxy selector, which is asked about a URL.
function hooks.lookup(_, look_up)
  return function(prompt)
    local url, items = core.prompt_details(prompt)
    run(prompt, answer_list, core.prompt_fail, look_up, url or items[1])
  end
end

function hooks.cookie_store(_, store)
  local function acknowledge()
    return true
  end
  return function(prompt)
    local url, items, _, saving = core.prompt_details(prompt)
    if saving then
      run(prompt, acknowledge, core.prompt_fail, store.save, url, items)
    else
      run(prompt, answer_list, core.prompt_fail, store.load, url)
    end
  end
end

function hooks.listener(client, listen)
  return function(handle)
    local notice, started, asked, answered = core.notice_details(handle)
    core.release(handle)
    notice.call = call.wrap(client, started)
    notice.request, notice.response = request.wrap(client, asked), response.wrap(client, answered)
    task.start(nil, listen, notice)
  end
end

return hooks
