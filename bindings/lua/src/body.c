/* Making bodies, and writing to their sinks. Each maker takes the media type first. */
#include "core.h"

static int body_bytes(lua_State *L)
{
    weft_slice type = optional_slice(L, 1), bytes = check_slice(L, 2);
    weigh(L, bytes.length);
    return made(L, weft_body_new_bytes(type, bytes, OUT(body)), NULL);
}

static int body_file(lua_State *L)
{
    weft_slice type = optional_slice(L, 1), path = check_slice(L, 2);
    weft_error *error;
    weft_status status = weft_body_new_file(type, path, OUT(body), &error);
    return made(L, status, error);
}

static int body_source(lua_State *L)
{
    weft_slice type = optional_slice(L, 1);
    int64_t length = optional_length(L, 2);
    weft_source *source = check_source(L, 3);
    if (!source)
        return failure(L, WEFT_ERR_STATE, NULL);
    return made(L, weft_body_new_source(type, length, source, OUT(body)), NULL);
}

static int body_producer(lua_State *L)
{
    weft_slice type = optional_slice(L, 1);
    int64_t length = optional_length(L, 4);
    return made(L, weft_body_new_queue_producer(WAKE, type, length, OUT(body)), NULL);
}

/* Gives the body and its sink. */
static int body_pipe(lua_State *L)
{
    weft_slice type = optional_slice(L, 1);
    int64_t length = optional_length(L, 2);
    weft_client *client = CHECK(client, 3);
    weft_body **body = OUT(body);
    weft_status status = weft_body_new_pipe(client, type, length, body, OUT(sink));
    return status < 0 ? failure(L, status, NULL) : 2;
}

static int body_form(lua_State *L)
{
    size_t count;
    const weft_header *pairs = check_header_list(L, 1, &count);
    weft_form_field *fields = lua_newuserdata(L, count * sizeof *fields);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        fields[i] = (weft_form_field){pairs[i].name, pairs[i].value, 0};
        size += pairs[i].name.length + pairs[i].value.length;
    }
    weigh(L, size);
    return made(L, weft_body_new_form(fields, count, OUT(body)), NULL);
}

/* The part on top is { body = , name = , filename = } or { body = , headers = }. */
static void add_part(lua_State *L, weft_multipart_builder *builder)
{
    int part = lua_gettop(L);
    weft_slice name = get_slice(L, part, "name");
    lua_getfield(L, part, "body");
    weft_body *body = CHECK(body, -1);
    if (name.data) {
        weft_multipart_builder_add_file(builder, name, get_slice(L, part, "filename"), body);
    } else {
        size_t count;
        lua_getfield(L, part, "headers");
        const weft_header *headers = check_header_list(L, lua_gettop(L), &count);
        weft_multipart_builder_add_part(builder, headers, count, body);
    }
    lua_settop(L, part - 1);
}

static int body_multipart(lua_State *L)
{
    weft_slice type = optional_slice(L, 1), boundary = optional_slice(L, 3);
    luaL_checktype(L, 2, LUA_TTABLE);
    handle *result = push_handle(L, TYPE_multipart_builder);
    weft_multipart_builder *builder = result->pointer = weft_multipart_builder_new(type);
    if (boundary.data)
        weft_multipart_builder_set_boundary(builder, boundary);
    for (size_t i = 1, count = lua_rawlen(L, 2); i <= count; i++) {
        lua_rawgeti(L, 2, (int)i);
        add_part(L, builder);
    }
    take_handle(result, TYPE_body);
    weft_error *error;
    weft_status status =
        weft_multipart_builder_build(builder, (weft_body **)&result->pointer, &error);
    return made(L, status, error);
}

static int body_details(lua_State *L)
{
    weft_body *body = CHECK(body, 1);
    lua_newtable(L);
    set_slice(L, "content_type", weft_body_media_type(body));
    set_flag(L, "one_shot", weft_body_one_shot(body));
    if (weft_body_length(body) >= 0)
        set_integer(L, "length", weft_body_length(body));
    return 1;
}

static int body_open(lua_State *L)
{
    weft_body *body = CHECK(body, 1);
    weft_error *error;
    weft_status status = weft_body_open(body, OUT(source), &error);
    return made(L, status, error);
}

/* Takes bytes and an offset into them. With false, gives the offset at which to go on. */
static int sink_write(lua_State *L)
{
    weft_slice bytes = check_slice(L, 4);
    size_t offset = (size_t)check_count(L, 5, bytes.length), written;
    weft_slice rest = {bytes.data + offset, bytes.length - offset};
    weft_status status = weft_sink_try_write(CHECK(sink, 1), rest, WAKE, &written);
    if (status != WEFT_AGAIN)
        return done(L, status, NULL);
    lua_pushboolean(L, false);
    lua_pushnumber(L, (lua_Number)(offset + written));
    return 2;
}

static int sink_finish(lua_State *L)
{
    size_t count;
    const weft_header *trailers = check_header_list(L, 2, &count);
    return done(L, weft_sink_finish(CHECK(sink, 1), trailers, count), NULL);
}

static int sink_fail(lua_State *L)
{
    weft_sink_fail(CHECK(sink, 1), CHECK(error, 2));
    return 0;
}

const luaL_Reg body_functions[] = {
    FUNCTION(body_bytes),
    FUNCTION(body_file),
    FUNCTION(body_source),
    FUNCTION(body_producer),
    FUNCTION(body_pipe),
    FUNCTION(body_form),
    FUNCTION(body_multipart),
    FUNCTION(body_details),
    FUNCTION(body_open),
    FUNCTION(sink_write),
    FUNCTION(sink_finish),
    FUNCTION(sink_fail),
    {0},
};
