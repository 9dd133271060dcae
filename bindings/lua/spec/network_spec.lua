local support = require("spec.support")
local weft = require("weft")
local ok, fails, http, ca = support.ok, support.fails, support.http, support.ca
local hello, key = support.https .. "/hello", support.scratch .. "/key"

local function get(url, options)
  return support.client(options):get(url)
end

local function eventually(condition)
  local deadline = weft.now() + 20
  while not condition() do
    assert.is_true(weft.now() < deadline)
    weft.sleep(0.001)
  end
end

describe("TLS", function()
  it("trusts what it is told to", function()
    ok(get(hello, { ca_pem = support.read_file(ca), keep_system_cas = true }))
    ok(get(hello, { ca_directory = support.scratch .. "/hashed" }))
    ok(get(hello, { insecure_skip_verify = true, pin_files = { ["127.0.0.1"] = { ca } } }))
    fails("file", weft.client({ pin_files = { ["**"] = { support.path() } } }))
  end)

  it("shows a client's certificate", function()
    local function peer(options)
      options.ca_file = ca
      return ok(get(support.tls .. "/peer", options)).body
    end
    local locked = { certificate = ca, key = support.scratch .. "/locked", password = "sesame" }
    local both = { certificate = support.read_file(ca) .. support.read_file(key) }
    assert.equal("None", peer({}))
    assert.matches("weft%-test", peer({ client_certificate_file = locked }))
    assert.matches("weft%-test", peer({ client_certificate_pem = both }))
    locked.password = "wrong"
    fails("invalid", weft.client({ client_certificate_file = locked }))
  end)

  it("takes a choice of ciphers and resumption, and logs keys", function()
    local suite, log = "TLS_CHACHA20_POLY1305_SHA256", support.path()
    local response = ok(get(hello, { ca_file = ca, tls_ciphers = { tls_1_3 = suite }, key_log_file = log }))
    assert.equal(suite, response.route.tls_cipher)
    assert.matches("CLIENT_TRAFFIC_SECRET_0", support.read_file(log))
    for _, resume in ipairs({ true, false }) do
      local client = support.client({ ca_file = ca, tls_resumption = resume })
      ok(client:get(hello))
      client:evict_connections()
      assert.equal(resume, ok(client:get(hello)).route.tls_resumed)
    end
  end)
end)

describe("a connection", function()
  local function named(host)
    return (http:gsub("127.0.0.1", host))
  end

  it("finds its address by DNS over HTTPS", function()
    local doh = { url = support.tls .. "/dns" }
    ok(get(named("weft.test"), { ca_file = ca, doh = doh }))
    fails("dns", get(named("printer"), { ca_file = ca, doh = doh }))
    doh = { url = named("dns.weft.test") .. "/dns", bootstrap = "127.0.0.1", post = true, private_names = true }
    ok(get(named("printer"), { doh = doh }))
  end)

  it("goes to a Unix socket", function()
    local path = support.scratch .. "/socket"
    local response = ok(get("http://weft.test/hello", { unix_socket = path }))
    assert.same({ "hello", path }, { response.body, response.route.remote_address })
  end)

  it("takes a choice of addresses and protocols", function()
    local options = { dns_overrides = { { host = "*", addresses = "127.0.0.1" } }, fast_fallback = false }
    options.interface, options.ip_version = "127.0.0.2", 4
    assert.matches("^127.0.0.2:", ok(get(named("weft.test"), options)).route.local_address)
    options.interface, options.ip_version = nil, 6
    fails("dns", get(named("weft.test"), options))
    assert.equal("h2", ok(get(support.h2c .. "/hello", { protocols = "h2_prior_knowledge" })).protocol)
  end)

  it("is tunneled, with credentials or an authenticator", function()
    local function tunnel(options)
      options.proxy, options.proxy_ca_file, options.ca_file = support.tls, ca, ca
      return get(hello, options)
    end
    assert.equal(407, fails("proxy", tunnel({})).code)
    assert.is_nil(ok(tunnel({ no_proxy = "127.0.0.0/8" })).route.proxy)
    assert.equal(support.tls, ok(tunnel({ proxy_credentials = { "ada", "secret" } })).route.proxy)
    assert.equal("hello", ok(tunnel({ proxy_authenticator = function(response)
      if response:challenges()[1]:parameter("realm") == "gate" then
        return response.request:with({ proxy_basic_auth = { "ada", "secret" } })
      end
    end })).body)
  end)

  it("is opened early, shared, and retired", function()
    local client = support.client({ max_connections_per_host = 1 })
    local function connection()
      return ok(client:get(http .. "/hello")).route.connection_id
    end
    ok(client:preconnect(http))
    eventually(function() return client:stats().idle_connections == 1 end)
    local task = weft.spawn(connection)
    local first = connection()
    assert.equal(first, task:join())
    ok(client:set_limits({ max_age = 0.001 }))
    eventually(function() return connection() ~= first end)
    ok(client:set_limits({ max_age = 0, keep_alive = 0.001 }))
    eventually(function() return client:stats().connections == 0 end)
  end)
end)
