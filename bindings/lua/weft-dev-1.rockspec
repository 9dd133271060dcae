rockspec_format = "3.0"
package = "weft"
version = "dev-1"
-- For `luarocks make` in this directory, which fetches nothing.
source = { url = "file://." }
description = {
  summary = "An HTTP/1.1 and HTTP/2 client with coroutines, interceptors and a cache",
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.1, < 5.5" }
external_dependencies = { WEFT = { header = "weft.h", library = "weft" } }
build = {
  type = "make",
  variables = {
    BUILD = "$(PREFIX)/build",
    CFLAGS = "$(CFLAGS)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    WEFT_CFLAGS = "-I$(WEFT_INCDIR)",
    WEFT_LIBS = "-L$(WEFT_LIBDIR) -Wl,-rpath,$(WEFT_LIBDIR) -lweft",
    LUADIR = "$(LUADIR)",
    LIBDIR = "$(LIBDIR)",
  },
  build_pass = false,
  install_target = "install clean",
}
