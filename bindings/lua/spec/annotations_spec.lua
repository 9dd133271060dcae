-- The annotations are the reference, so they must name just what the module has.
local support = require("spec.support")
local weft = require("weft")
local ok, http = support.ok, support.http

-- By class: its parent, and whether each public field or method is required or optional.
local parents, members = {}, {}

local function read_annotations(path)
  local by_variable, class = {}, nil
  for line in io.lines(path) do
    local declared, parent = line:match("^%-%-%-@class ([%w.]+):? ?([%w.]*)")
    local field, optional = line:match("^%-%-%-@field (%a[%w_]*)(%??)")
    local variable = line:match("^local (%w+) =")
    local owner, method = line:match("^function (%w+)[.:](%a[%w_]*)")
    if declared then
      class, parents[declared], members[declared] = declared, parent, {}
    elseif line == "" then
      class = nil
    elseif field and field ~= "package" then
      members[class][field] = optional == "" and "required" or "optional"
    elseif variable and class then
      by_variable[variable], class = class, nil
    elseif by_variable[owner] then
      members[by_variable[owner]][method] = "required"
    end
  end
end

for path in support.shell("weft/*.lua", "ls"):gmatch("%S+") do
  read_annotations(path)
end

local function annotated(class)
  local names = members[parents[class]] and annotated(parents[class]) or {}
  for name, need in pairs(assert(members[class], class)) do
    names[name] = need
  end
  return names
end

local function accepts(use, name)
  local succeeded, err = pcall(use, { [name] = function() end })
  return succeeded or not tostring(err):find("there is no option", 1, true)
end

describe("the annotations", function()
  local client = support.client({ ca_file = support.ca })
  local response = ok(client:get(support.https .. "/hello"))

  local function with_target(method)
    return function(options) return client[method](client, support.closed, options) end
  end

  for class, use in pairs({
    ["weft.CacheOptions"] = weft.cache,
    ["weft.CallOptions"] = with_target("new_call"),
    ["weft.ClientOptions"] = weft.client,
    ["weft.EventSourceOptions"] = with_target("event_source"),
    ["weft.HarOptions"] = weft.har,
    ["weft.Limits"] = function(limits) return client:set_limits(limits) end,
    ["weft.LogOptions"] = function(log) return weft.client({ log = log }) end,
    ["weft.RequestOptions"] = with_target("new_request"),
    ["weft.ResponseOptions"] = function(changes) return response:with(changes) end,
    ["weft.UrlChanges"] = function(changes) return ok(weft.url(http)):with(changes) end,
    ["weft.WebSocketOptions"] = with_target("websocket"),
  }) do
    it("of " .. class .. " are the options that it takes", function()
      local own = annotated(class)
      for other in pairs(members) do
        for name in pairs(members[other]) do
          assert.same({ [name] = own[name] ~= nil }, { [name] = accepts(use, name) })
        end
      end
    end)
  end

  local chain, notice
  ok(ok(client:with({
    network_interceptors = { function(each) chain = each return each:proceed() end },
    listeners = { function(each) notice = each end },
  })):get(http .. "/hello"))
  local events = ok(client:event_source(http .. "/events"))

  for class, object in pairs({
    ["weft.Attempt"] = response:attempts()[1],
    ["weft.Cache"] = ok(weft.cache()),
    ["weft.Call"] = ok(client:new_call(http)),
    ["weft.Certificate"] = response.route.certificates[1],
    ["weft.Chain"] = chain,
    ["weft.Client"] = client,
    ["weft.CookieJar"] = ok(weft.cookie_jar()),
    ["weft.Error"] = select(2, client:get(support.closed)),
    ["weft.EventSource"] = events,
    ["weft.Har"] = ok(weft.har()),
    ["weft.Mock"] = ok(weft.mock()),
    ["weft.Notice"] = notice,
    ["weft.Parts"] = ok(response:parts("multipart/mixed; boundary=b")),
    ["weft.Request"] = response.request,
    ["weft.Response"] = response,
    ["weft.Route"] = response.route,
    ["weft.ServerEvent"] = ok(events:receive()),
    ["weft.Sink"] = ok(client:pipe()),
    ["weft.Task"] = weft.spawn(function() end),
    ["weft.Url"] = ok(weft.url(http)),
    ["weft.WebSocket"] = ok(client:websocket(http .. "/socket")),
  }) do
    it("of " .. class .. " are the fields and methods that it has", function()
      local names = annotated(class)
      for _, source in ipairs({ object, getmetatable(object) }) do
        for name in pairs(source) do
          assert(names[name] or name:find("^_"), name .. " is not annotated")
        end
      end
      for name, need in pairs(names) do
        assert(object[name] ~= nil or need == "optional", name .. " is missing")
      end
    end)
  end
end)
