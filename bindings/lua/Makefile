# Builds and installs the module for one version of Lua. LuaJIT uses that of 5.1.
#
#   make install LUA_VERSION=5.4 PREFIX=/usr/local

LUA_VERSION ?= 5.4
PREFIX ?= /usr/local
LUADIR ?= $(PREFIX)/share/lua/$(LUA_VERSION)
LIBDIR ?= $(PREFIX)/lib/lua/$(LUA_VERSION)
BUILD ?= build/$(LUA_VERSION)

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g -Wall -Wextra
LUA_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags lua$(LUA_VERSION))
WEFT_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags weft)
WEFT_LIBS ?= $(shell $(PKG_CONFIG) --libs weft)

# Handles reach weft as out-parameters of many types, hence no strict aliasing. A closing state
# unloads modules before its oldest finalizers run, hence nodelete.
$(BUILD)/weft/core.so: $(wildcard src/*)
	mkdir -p $(@D)
	$(CC) -std=c11 -shared -fPIC -fvisibility=hidden -fno-strict-aliasing $(CPPFLAGS) $(CFLAGS) \
		$(LUA_CFLAGS) $(WEFT_CFLAGS) $(sort $(wildcard src/*.c)) -o $@ \
		-Wl,-z,nodelete $(LDFLAGS) $(WEFT_LIBS)

install: $(BUILD)/weft/core.so
	install -d "$(DESTDIR)$(LIBDIR)/weft" "$(DESTDIR)$(LUADIR)/weft"
	install -m 644 $< "$(DESTDIR)$(LIBDIR)/weft/"
	install -m 644 weft.lua "$(DESTDIR)$(LUADIR)/"
	install -m 644 weft/*.lua "$(DESTDIR)$(LUADIR)/weft/"

clean:
	rm -rf $(BUILD)

.PHONY: install clean
