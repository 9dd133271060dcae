local class = require("weft.class")
local core = require("weft.core")
local url = require("weft.url")

---@class weft.Cookie
---@field name string
---@field value string
---@field domain string
---@field path? string
---@field expires_at? number Seconds since 1970. Nil for a session cookie.
---@field subdomains? boolean
---@field secure? boolean
---@field http_only? boolean
---@field same_site_strict? boolean
---@field same_site_lax? boolean
---@field same_site_none? boolean

---@class weft.CookieJar: weft.Object
local CookieJar = class("weft.CookieJar")

local function for_url(self, fn, target, ...)
  local handle, err = url.handle(target)
  if not handle then
    return nil, err
  end
  return fn(self._handle, handle, ...)
end

--- The cookies that would go to a URL, or all of them.
---@param target? string|weft.Url
---@return weft.Cookie[]?, weft.Error?
function CookieJar:list(target)
  if target then
    return for_url(self, core.jar_list, target)
  end
  return core.jar_list(self._handle)
end

--- Takes a Set-Cookie value as if `target` had sent it.
---@param target string|weft.Url
---@param set_cookie string
---@return true?, weft.Error?
function CookieJar:receive(target, set_cookie)
  return for_url(self, core.jar_receive, target, set_cookie)
end

---@param cookie weft.Cookie
---@return true?, weft.Error?
function CookieJar:set(cookie)
  return core.jar_change(self._handle, cookie, false)
end

---@param cookie weft.Cookie
---@return true?, weft.Error?
function CookieJar:remove(cookie)
  return core.jar_change(self._handle, cookie, true)
end

function CookieJar:clear()
  core.jar_clear(self._handle)
end

--- Adds the cookies of a Netscape cookie file, as curl writes it.
---@param path string
---@return true?, weft.Error?
function CookieJar:load(path)
  return core.jar_file(self._handle, path, false)
end

---@param path string
---@return true?, weft.Error?
function CookieJar:save(path)
  return core.jar_file(self._handle, path, true)
end

return function()
  local handle, err = core.jar_new()
  return handle and setmetatable({ _handle = handle }, CookieJar), err
end
