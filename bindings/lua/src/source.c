/* Reading bodies. A response serves as its own source, which saves each call a userdata. */
#include "core.h"

weft_source *check_source(lua_State *L, int index)
{
    handle *self = to_handle(L, index);
    if (!self->pointer)
        return NULL;
    return self->type == TYPE_response ? weft_response_body(self->pointer) : CHECK(source, index);
}

static int piece_or_why(lua_State *L, weft_source *source, weft_status status, weft_slice piece)
{
    if (status != WEFT_OK)
        return unready(L, status, source ? weft_source_error(source) : NULL);
    lua_pushlstring(L, piece.data, piece.length);
    return 1;
}

static int source_read(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    weft_slice piece = {0};
    weft_status status = weft_source_try_read(source, WAKE, &piece);
    return piece_or_why(L, source, status, piece);
}

/* A response keeps its headers: a builder takes its body, and is dropped. */
static void close_source(handle *self)
{
    if (self->type == TYPE_response && self->pointer)
        weft_response_builder_release(weft_response_builder_new(self->pointer));
    else
        release_handle(self);
}

static int source_read_all(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    uint64_t max = lua_isnoneornil(L, 4) ? UINT64_MAX : check_count(L, 4, UINT64_MAX);
    weft_slice content = {0};
    weft_status status = weft_source_try_read_all(source, max, WAKE, &content);
    int results = piece_or_why(L, source, status, content);
    size_t trailer_count = 1;
    if (status == WEFT_OK)
        weft_source_trailers(source, &trailer_count);
    /* The collector does not see weft's copy of the body, and would let many pile up. */
    if (trailer_count == 0)
        close_source(to_handle(L, 1));
    return results;
}

/* Reads to the end without making strings, for a source that saves what passes through it. */
static int source_drain(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    weft_slice piece;
    weft_status status;
    while ((status = weft_source_try_read(source, WAKE, &piece)) == WEFT_OK)
        ;
    return status == WEFT_END ? done(L, WEFT_OK, NULL) : piece_or_why(L, source, status, piece);
}

static int source_saving(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    weft_slice path = check_slice(L, 2);
    if (!source)
        return failure(L, WEFT_ERR_STATE, NULL);
    weft_error *error;
    weft_status status = weft_source_new_saving(source, path, OUT(source), &error);
    return made(L, status, error);
}

static int source_length(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    if (source && weft_source_length(source) >= 0)
        lua_pushinteger(L, (lua_Integer)weft_source_length(source));
    else
        lua_pushnil(L);
    return 1;
}

static int source_trailers(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    size_t count = 0;
    const weft_header *trailers = source ? weft_source_trailers(source, &count) : NULL;
    push_header_list(L, trailers, count);
    return 1;
}

static int source_close(lua_State *L)
{
    close_source(to_handle(L, 1));
    return 0;
}

static int parts_new(lua_State *L)
{
    weft_source *source = check_source(L, 1);
    weft_slice type = check_slice(L, 2);
    if (!source)
        return failure(L, WEFT_ERR_STATE, NULL);
    weft_error *error;
    weft_status status = weft_multipart_reader_new(source, type, OUT(multipart_reader), &error);
    return made(L, status, error);
}

static int parts_next(lua_State *L)
{
    weft_multipart_reader *reader = CHECK(multipart_reader, 1);
    weft_error *error;
    weft_status status = weft_multipart_reader_try_next(reader, WAKE, OUT(source), &error);
    if (status != WEFT_OK)
        return status < 0 ? failure(L, status, error) : unready(L, status, NULL);
    size_t count;
    const weft_header *headers = weft_multipart_reader_headers(reader, &count);
    push_header_list(L, headers, count);
    return 2;
}

const luaL_Reg source_functions[] = {
    FUNCTION(source_read),   FUNCTION(source_read_all),
    FUNCTION(source_drain),  FUNCTION(source_saving),
    FUNCTION(source_length), FUNCTION(source_trailers),
    FUNCTION(source_close),  FUNCTION(parts_new),
    FUNCTION(parts_next),    {0},
};
