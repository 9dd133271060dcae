/*
 * weft.core: the C half of the binding, and private to it.
 *
 * No function here calls Lua or waits for the network, except the queue's poll. One that would wait
 * takes (handle, queue, tag, ...) and returns false, and weft/loop.lua tries it again after the
 * event. A failure returns nil and an error; an argument of the wrong type raises.
 */
#ifndef WEFT_LUA_CORE_H
#define WEFT_LUA_CORE_H

#include <lauxlib.h>
#include <lua.h>
#include <weft.h>

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#endif

/* Every function has these two metatables as upvalues. */
#define HANDLE_METATABLE lua_upvalueindex(1)
#define ERROR_METATABLE lua_upvalueindex(2)

/* clang-format off */
#define HANDLE_TYPES(X) \
    X(body) X(cache) X(cache_listing) X(call) X(chain) X(challenges) X(client) \
    X(client_builder) X(cookie_jar) X(cookie_list) X(error) X(event_source) X(har) X(inbox) \
    X(logger) X(media_type) X(mock) X(multipart_builder) X(multipart_reader) X(notice) \
    X(prompt) X(request) X(request_builder) X(response) X(response_builder) X(sink) X(source) \
    X(url) X(url_builder) X(websocket)
/* clang-format on */

#define AS_ENUM(name) TYPE_##name,
typedef enum handle_type {
    HANDLE_TYPES(AS_ENUM)
} handle_type;

/* Owns one reference. It is made before what it will own, so a Lua error leaks nothing. */
typedef struct handle {
    void *pointer;
    handle_type type;
} handle;

handle *push_handle(lua_State *L, handle_type type);
handle *to_handle(lua_State *L, int index);
void *check_handle(lua_State *L, int index, handle_type type);
void release_handle(handle *self);

/* Tells the collector that a handle keeps `size` bytes of weft's. */
void weigh(lua_State *L, size_t size);

/* Empties the handle, for a function that consumes its pointer, and readies it for a `type`. */
void *take_handle(handle *self, handle_type type);

#define CHECK(name, index) ((weft_##name *)check_handle(L, index, TYPE_##name))
#define OPTIONAL(name, index) (lua_isnoneornil(L, index) ? NULL : CHECK(name, index))

/* Pushes an empty handle, and gives the out-parameter that fills it. */
#define OUT(name) ((weft_##name **)&push_handle(L, TYPE_##name)->pointer)

/* Pushes a handle with its own reference to `borrowed`, or nil for NULL. */
#define PUSH_RETAINED(name, borrowed)                                                              \
    do {                                                                                           \
        weft_##name *pointer_ = (borrowed);                                                        \
        if (pointer_) {                                                                            \
            weft_##name **out_ = OUT(name);                                                        \
            *out_ = weft_##name##_retain(pointer_);                                                \
        } else {                                                                                   \
            lua_pushnil(L);                                                                        \
        }                                                                                          \
    } while (0)

/* A queue, with the events of its last poll that Lua has not taken yet. */
typedef struct weft_inbox weft_inbox;
void weft_inbox_release(weft_inbox *inbox);
weft_queue *check_queue(lua_State *L, int index);
uint64_t check_tag(lua_State *L, int index);

/* The queue and tag of a function that would wait. */
#define WAKE check_queue(L, 2), check_tag(L, 3)

/* error.c. The first pushes an error; the others give the count of a function's results. */
void push_error(lua_State *L, weft_error *owned);
int failure(lua_State *L, weft_status status, weft_error *owned);
int made(lua_State *L, weft_status status, weft_error *owned);   /* The value on top. */
int done(lua_State *L, weft_status status, weft_error *owned);   /* true */
int unready(lua_State *L, weft_status status, weft_error *lent); /* false, nil or a failure. */
weft_status check_error_kind(lua_State *L, int index);

/* values.c. Lua counts time in seconds, and nil stands for an absent slice. */
weft_slice check_slice(lua_State *L, int index);
weft_slice optional_slice(lua_State *L, int index);
uint64_t check_count(lua_State *L, int index, uint64_t max);
uint32_t check_duration(lua_State *L, int index);
int64_t optional_length(lua_State *L, int index);
bool check_flag(lua_State *L, int index);
void push_slice(lua_State *L, weft_slice slice);
void push_slices(lua_State *L, const weft_slice *slices, size_t count);

/* These set a field of the table on top. */
void set_slice(lua_State *L, const char *key, weft_slice value);
void set_text(lua_State *L, const char *key, const char *value);
void set_integer(lua_State *L, const char *key, int64_t value);
void set_flag(lua_State *L, const char *key, bool value);
void set_seconds(lua_State *L, const char *key, int64_t ticks, double per_second);

/* The string under `key`, or at `position`, in the table at `index`, which keeps it alive. */
weft_slice get_slice(lua_State *L, int index, const char *key);
weft_slice get_item(lua_State *L, int index, size_t position);

/* headers.c */
typedef struct header_editor {
    void (*add)(void *builder, const weft_header *header);
    void (*remove)(void *builder, weft_slice name, bool for_good);
} header_editor;

void edit_headers(lua_State *L, int index, const header_editor *editor, void *builder,
                  bool replace);
weft_header *check_header_list(lua_State *L, int index, size_t *count);
void push_header_list(lua_State *L, const weft_header *headers, size_t count);
size_t headers_weight(const weft_header *headers, size_t count);

/* Pushes a handle for the request that the arguments from `first` on describe. */
weft_status build_request(lua_State *L, int first, weft_error **error);

/* Takes a source or a response. NULL once it is closed. */
weft_source *check_source(lua_State *L, int index);
void push_route(lua_State *L, const weft_route *route);
const char *protocol_name(weft_protocol protocol);

#define FUNCTION(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }
extern const luaL_Reg addon_functions[], body_functions[], cache_functions[], call_functions[],
    client_functions[], cookie_functions[], error_functions[], event_source_functions[],
    handle_functions[], hook_functions[], option_functions[], queue_functions[],
    request_functions[], response_functions[], source_functions[], url_functions[],
    websocket_functions[];

#endif
