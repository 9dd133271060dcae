-- From a table of a client's options to the calls on its builder.
local core = require("weft.core")
local errors = require("weft.error")
local hooks = require("weft.hooks")
local loop = require("weft.loop")

local set = core.set_option

--- Durations are seconds, and a timeout of 0 means none. The header of each setter has the details.
---@class weft.ClientOptions: weft.Limits
---@field call_timeout? number Default: none.
---@field connect_timeout? number Default: 10.
---@field read_timeout? number Default: 60.
---@field write_timeout? number Default: 60.
---@field ping_interval? number
---@field follow_redirects? boolean Default: true.
---@field follow_insecure_redirects? boolean
---@field max_follow_ups? integer Default: 20.
---@field retry_on_failure? boolean Default: true.
---@field backoff? { retries: integer, first_delay?: number, max_delay?: number, budget?: integer }
---@field max_response_bytes? integer
---@field user_agent? string
---@field protocols? "negotiate"|"http/1.1"|"h2_prior_knowledge"
---@field credentials? table<string, [string, string]|string> By origin: a name and password, or a bearer token.
---@field interceptors? weft.Interceptor[]
---@field network_interceptors? weft.Interceptor[]
---@field authenticator? weft.Authenticator
---@field listeners? (fun(notice: weft.Notice))[]
---@field cache? weft.Cache|false
---@field cookie_jar? weft.CookieJar|false
---@field cookie_store? weft.CookieStore
---@field log? weft.LogOptions
---@field har? weft.Har|false
---@field mock? weft.Mock|false
---@field proxy? string Default: the environment's. "direct" means none.
---@field no_proxy? string
---@field proxy_credentials? [string, string]
---@field proxy_selector? fun(url: string): string|string[]|nil
---@field proxy_authenticator? weft.Authenticator
---@field proxy_ca_file? string
---@field resolver? (fun(host: string): string|string[]|nil) Nil asks the system.
---@field dns_overrides? { host: string, port?: integer, addresses: string }[]
---@field doh? { url: string, bootstrap?: string, post?: boolean, private_names?: boolean }
---@field ip_version? 0|4|6
---@field fast_fallback? boolean
---@field interface? string
---@field unix_socket? string
---@field allow_cleartext? boolean
---@field public_only? boolean For URLs that you do not trust.
---@field allowed_addresses? string[]
---@field ca_file? string
---@field ca_directory? string
---@field ca_pem? string
---@field keep_system_cas? boolean
---@field insecure_skip_verify? boolean
---@field client_certificate_file? weft.Identity Of paths.
---@field client_certificate_pem? weft.Identity Of PEM text.
---@field pins? table<string, string[]> By host pattern.
---@field pin_files? table<string, string[]>
---@field tls_versions? { min?: "1.2"|"1.3", max?: "1.2"|"1.3" }
---@field tls_ciphers? { tls_1_2?: string, tls_1_3?: string }
---@field tls_resumption? boolean
---@field key_log_file? string

---@alias weft.Identity { certificate: string, key?: string, password?: string }

---@class weft.LogOptions
---@field level? "none"|"basic"|"headers"|"body" Default: "basic".
---@field file? file* Default: io.stderr.
---@field network? boolean Logs each exchange as on the wire, and not each call.
---@field hide? string[] More headers and query parameters whose values are secret.
---@field show_secrets? boolean

local setters = {}

for name in pairs(errors.names([[
  call_timeout connect_timeout read_timeout write_timeout ping_interval follow_redirects
  follow_insecure_redirects max_follow_ups retry_on_failure max_response_bytes user_agent proxy no_proxy
  proxy_ca_file fast_fallback interface unix_socket allow_cleartext public_only ca_file ca_directory ca_pem
  keep_system_cas insecure_skip_verify tls_resumption key_log_file
]])) do
  setters[name] = function(builder, value)
    set(builder, name, value)
  end
end

setters.protocols, setters.ip_version = core.set_protocols, core.set_ip_version

for _, name in ipairs({ "cache", "cookie_jar", "har", "mock" }) do
  setters[name] = function(builder, object)
    core["set_" .. name](builder, object and (type(object) == "table" and object._handle or object) or nil)
  end
end

-- A misspelled key, or a table of the wrong shape, must not pass for one that sets nothing.
local function record(names, apply)
  local known = errors.names(names)
  return function(builder, value)
    apply(builder, errors.check_options(value, known))
  end
end

local function each(apply)
  return function(builder, list, client)
    local count = 0
    for _ in pairs(type(list) == "table" and list or error("expected a list", 0)) do
      count = count + 1
      apply(builder, list[count] or error("expected a list", 0), client)
    end
  end
end

for _, name in ipairs({ "client_certificate_file", "client_certificate_pem" }) do
  setters[name] = record("certificate key password", function(builder, identity)
    set(builder, name, identity.certificate, identity.key, identity.password)
  end)
end

for name, option in pairs({ pins = "pin", pin_files = "pin_file" }) do
  setters[name] = function(builder, by_pattern)
    for pattern, pins in pairs(by_pattern) do
      if type(pattern) ~= "string" then
        error("expected lists by host pattern", 0)
      end
      each(function(_, pin)
        set(builder, option, pattern, pin)
      end)(builder, pins)
    end
  end
end

setters.tls_versions = record("min max", function(builder, versions)
  core.set_tls_versions(builder, versions.min, versions.max)
end)

setters.tls_ciphers = record("tls_1_2 tls_1_3", function(builder, ciphers)
  set(builder, "tls_ciphers", ciphers.tls_1_2, ciphers.tls_1_3)
end)

setters.backoff = record("retries first_delay max_delay budget", function(builder, backoff)
  core.set_backoff(builder, backoff.retries, backoff.first_delay or 0, backoff.max_delay or 0, backoff.budget or 0)
end)

setters.doh = record("url bootstrap post private_names", function(builder, doh)
  core.set_doh(builder, doh.url or error("expected a url", 0), doh.bootstrap, doh.post, doh.private_names)
end)

setters.dns_overrides = each(record("host port addresses", function(builder, override)
  core.add_dns_override(builder, override.host, override.port or 0, override.addresses)
end))

setters.allowed_addresses = each(function(builder, block)
  set(builder, "allowed_addresses", block)
end)

function setters.proxy_credentials(builder, pair)
  set(builder, "proxy_credentials", pair[1] or error("expected { name, password }", 0), pair[2])
end

function setters.credentials(builder, by_origin)
  for origin, secret in pairs(by_origin) do
    if type(secret) == "table" then
      set(builder, "basic_credentials", origin, secret[1], secret[2])
    else
      set(builder, "bearer_token", origin, secret)
    end
  end
end

setters.log = record("level file network hide show_secrets", function(builder, log)
  local file = log.file or io.stderr
  if io.type(file) ~= "file" then
    error("expected an open file", 0)
  end
  local logger, err = core.logger_new(log.level, file, log.show_secrets, log.hide or {})
  core.add_logger(builder, logger or error(err.message, 0), log.network)
end)

local function callable(value)
  if type(value) ~= "function" and not (type(value) == "table" and (getmetatable(value) or {}).__call) then
    error("expected a function, got " .. type(value), 0)
  end
  return value
end

local function hook(option, adapt, check)
  return function(builder, value, client)
    local engine, tag, handler = client._engine, loop.new_tag(), adapt(client, (check or callable)(value))
    engine.hooks[tag] = handler
    client._hooks[#client._hooks + 1] = handler
    set(builder, option, engine.queue, tag)
  end
end

setters.interceptors = each(hook("queue_interceptor", hooks.interceptor))
setters.network_interceptors = each(hook("queue_network_interceptor", hooks.interceptor))
setters.listeners = each(hook("queue_listener", hooks.listener))
setters.authenticator = hook("queue_authenticator", hooks.authenticator)
setters.proxy_authenticator = hook("queue_proxy_authenticator", hooks.authenticator)
setters.resolver = hook("queue_resolver", hooks.lookup)
setters.proxy_selector = hook("queue_proxy_selector", hooks.lookup)
setters.cookie_store = hook("queue_cookie_hook", hooks.cookie_store, function(store)
  return { load = callable(store.load), save = callable(store.save) }
end)

--- Applies all of `options` but those in `others`. A bad one raises, under its name.
return function(builder, options, client, others)
  local names = {}
  for name in pairs(options) do
    if not (setters[name] or others[name]) then
      errors.check_options({ [name] = true }, others)
    end
    names[#names + 1] = setters[name] and name
  end
  if options.cookie_jar and options.cookie_store then
    error("give only one of cookie_jar and cookie_store", 0)
  end
  -- The log comes after the interceptors of its kind, and so shows what they send.
  table.sort(names, function(a, b)
    return a ~= "log" and (b == "log" or a < b)
  end)
  for _, name in ipairs(names) do
    local ok, err = pcall(setters[name], builder, options[name], client)
    if not ok then
      error(("bad option '%s': %s"):format(name, (tostring(err):gsub("^%S+:%d+: ", ""))), 0)
    end
  end
end
