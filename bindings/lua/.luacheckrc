std = "min"
exclude_files = { "build" }
files["spec"] = { std = "+busted" }
files["examples/ffi_get.lua"] = { std = "luajit" }
