/* Events reach Lua one at a time, so a task that waits in the midst of a batch loses none. */
#define _POSIX_C_SOURCE 200809L
#include "core.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>

enum {
    BATCH = 128,
    CALL_WEIGHT = 2560 /* About what a call, its requests and its responses take without headers. */
};

struct weft_inbox {
    weft_queue *queue;
    int32_t next, count;
    weft_event events[BATCH];
};

void weft_inbox_release(weft_inbox *inbox)
{
    if (!inbox)
        return;
    while (inbox->next < inbox->count)
        weft_event_release(&inbox->events[inbox->next++]);
    weft_queue_release(inbox->queue);
    free(inbox);
}

weft_queue *check_queue(lua_State *L, int index)
{
    return CHECK(inbox, index)->queue;
}

uint64_t check_tag(lua_State *L, int index)
{
    return (uint64_t)luaL_checknumber(L, index);
}

static int32_t or_raise(lua_State *L, int32_t result)
{
    if (result < 0)
        luaL_error(L, "weft cannot wait for events: %s", weft_status_name(result));
    return result;
}

static int queue_new(lua_State *L)
{
    weft_client *client = CHECK(client, 1);
    weft_inbox **inbox = OUT(inbox);
    *inbox = calloc(1, sizeof **inbox);
    return made(L, *inbox ? weft_queue_new(client, &(*inbox)->queue) : WEFT_ERR_NOMEM, NULL);
}

static int queue_poll(lua_State *L)
{
    weft_inbox *inbox = CHECK(inbox, 1);
    uint32_t timeout = check_duration(L, 2);
    if (inbox->next == inbox->count) {
        inbox->count = or_raise(L, weft_queue_poll(inbox->queue, inbox->events, BATCH, timeout));
        inbox->next = 0;
    }
    return 0;
}

/* A response keeps its headers, and those of its request both as given and as sent. */
static void weigh_response(lua_State *L, weft_response *response)
{
    size_t received_count, sent_count = 0;
    weft_request *request = weft_response_request(response);
    const weft_header *received = weft_response_headers(response, &received_count);
    const weft_header *sent = request ? weft_request_headers(request, &sent_count) : NULL;
    weigh(L, CALL_WEIGHT + headers_weight(received, received_count) +
                 2 * headers_weight(sent, sent_count));
}

static int push_payload(lua_State *L, weft_event event)
{
    switch (event.kind) {
    case WEFT_EVENT_RESPONSE:
        *OUT(response) = event.handle;
        weigh_response(L, event.handle);
        lua_pushinteger(L, weft_response_status(event.handle));
        return 2;
    case WEFT_EVENT_FAILURE:
        return failure(L, weft_error_kind(event.handle), event.handle);
    case WEFT_EVENT_INTERCEPT:
        *OUT(chain) = event.handle;
        return 1;
    case WEFT_EVENT_PROMPT:
        *OUT(prompt) = event.handle;
        return 1;
    case WEFT_EVENT_PRODUCE:
        *OUT(sink) = event.handle;
        return 1;
    case WEFT_EVENT_NOTICE:
        *OUT(notice) = event.handle;
        return 1;
    default:
        weft_event_release(&event);
        return 0;
    }
}

/* Gives a tag and then a response and its status, nil and an error, a hook's handle, or no more. */
static int queue_next(lua_State *L)
{
    weft_inbox *inbox = CHECK(inbox, 1);
    if (inbox->next == inbox->count)
        return 0;
    weft_event event = inbox->events[inbox->next++];
    lua_pushnumber(L, (lua_Number)event.tag);
    return 1 + push_payload(L, event);
}

static int queue_post(lua_State *L)
{
    return done(L, weft_queue_post(check_queue(L, 1), check_tag(L, 2)), NULL);
}

static int queue_fd(lua_State *L)
{
    lua_pushinteger(L, or_raise(L, weft_queue_fd(check_queue(L, 1))));
    return 1;
}

/* Sleeps until one of a list of queues has work, or for so many seconds. */
static int queue_select(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    int timeout = (int)check_duration(L, 2);
    size_t count = lua_rawlen(L, 1);
    struct pollfd *watched = lua_newuserdata(L, count * sizeof *watched);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (int)i + 1);
        weft_inbox *inbox = CHECK(inbox, -1);
        if (inbox->next < inbox->count)
            return 0;
        watched[i] = (struct pollfd){or_raise(L, weft_queue_fd(inbox->queue)), POLLIN, 0};
        lua_pop(L, 1);
    }
    if (poll(watched, count, timeout) < 0 && errno != EINTR)
        or_raise(L, WEFT_ERR_SYSTEM);
    return 0;
}

static int now(lua_State *L)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(L, (lua_Number)time.tv_sec + (lua_Number)time.tv_nsec / 1e9);
    return 1;
}

const luaL_Reg queue_functions[] = {
    FUNCTION(queue_new), FUNCTION(queue_poll),   FUNCTION(queue_next), FUNCTION(queue_post),
    FUNCTION(queue_fd),  FUNCTION(queue_select), FUNCTION(now),        {0},
};
