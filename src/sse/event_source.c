/* An event source: a call, its parser, and reconnection (HTML Standard, section 9.2.3). */
#include "base/utf8.h"
#include "call/queue.h"
#include "client/channel.h"
#include "sse/parser.h"
#include "sse/reconnect.h"

#define DEFAULT_MAX_EVENT_BYTES (16 * WEFT_MIB)
#define MEDIA_TYPE "text/event-stream"
#define LAST_EVENT_ID WEFT_TEXT("Last-Event-ID")

typedef enum stream_state {
    STREAM_DUE, /* The next open or receive connects. */
    STREAM_CONNECTING,
    STREAM_OPEN,
    STREAM_RESTING, /* Until it is time to reconnect. */
    STREAM_ENDED
} stream_state;

/* Under the loop's lock, but for the last two, which are the reader's. */
struct weft_event_source {
    weft_refs refs;
    weft_channel channel;
    weft_request *request;
    bool reconnect;
    uint32_t idle_timeout;

    stream_state state;
    bool has_opened, has_reader;
    uint32_t failures; /* Connections in a row that brought nothing. */
    int64_t retry;
    weft_timer timer; /* The idle timeout while open, and the delay while resting. */
    weft_signal changed;

    weft_slice input;
    weft_sse_parser parser;
};

static void enter_state(weft_event_source *source, stream_state state)
{
    source->state = state;
    weft_timer_stop(source->channel.loop, &source->timer);
    weft_signal_raise(&source->changed, source->channel.loop);
}

/* Takes `error`, which is NULL for a stream that is simply over. */
static void end(weft_event_source *source, weft_error *error)
{
    if (source->state == STREAM_ENDED) {
        weft_error_release(error);
        return;
    }
    /* The body of a refusal stays readable. */
    bool running = source->state == STREAM_OPEN || !source->channel.response;
    enter_state(source, STREAM_ENDED);
    weft_channel_fail(&source->channel, error);
    if (error && running)
        weft_channel_abort(&source->channel, source->channel.error);
}

/* Takes `error`, which is NULL if the server ended the stream. */
static void lose_connection(weft_event_source *source, weft_error *error)
{
    if (source->state == STREAM_ENDED || !source->reconnect || !source->has_opened ||
        (error && !weft_status_is_outage(error->kind))) {
        end(source, error);
        return;
    }
    weft_error_release(error);
    int64_t delay = weft_sse_reconnect_delay(source->retry, source->failures++);
    enter_state(source, STREAM_RESTING);
    weft_loop *loop = source->channel.loop;
    weft_timer_set(loop, &source->timer, weft_loop_now(loop) + delay * WEFT_MILLISECOND);
}

static bool is_event_stream(const weft_response *response)
{
    weft_slice value = weft_fields_get(&response->fields, WEFT_FIELD_CONTENT_TYPE), type;
    weft_slice_cut(&value, ';', &type);
    return response->status / 100 == 2 &&
           weft_slice_equal_nocase(weft_slice_trim(type), WEFT_TEXT(MEDIA_TYPE));
}

static void on_result(weft_channel *channel, weft_error *error)
{
    weft_event_source *source = WEFT_OWNER(channel, weft_event_source, channel);
    if (!channel->response) {
        lose_connection(source, weft_error_retain(error));
    } else if (channel->response->status == 204) {
        end(source, NULL);
    } else if (!is_event_stream(channel->response)) {
        end(source, weft_channel_refusal(channel, "an event stream"));
    } else {
        weft_channel_accept(channel);
        source->has_opened = true;
        enter_state(source, STREAM_OPEN);
    }
}

static void on_readable(weft_channel *channel)
{
    weft_event_source *source = WEFT_OWNER(channel, weft_event_source, channel);
    if (source->state == STREAM_OPEN)
        enter_state(source, STREAM_OPEN);
}

static void on_timer(weft_timer *timer)
{
    weft_event_source *source = WEFT_OWNER(timer, weft_event_source, timer);
    if (source->state == STREAM_RESTING) {
        enter_state(source, STREAM_DUE);
        return;
    }
    weft_error *error = weft_error_format(WEFT_ERR_TIMEOUT, "the event stream was idle for %u ms",
                                          source->idle_timeout);
    weft_channel_abort(&source->channel, error);
    weft_error_release(error);
}

static void cancel(weft_channel *channel)
{
    end(WEFT_OWNER(channel, weft_event_source, channel),
        weft_error_format(WEFT_ERR_CANCELED, "the event source was canceled"));
}

static void destroy(weft_channel *channel)
{
    weft_event_source *source = WEFT_OWNER(channel, weft_event_source, channel);
    weft_request_release(source->request);
    weft_sse_parser_free(&source->parser);
    free(source);
}

weft_status weft_event_source_new(weft_client *client, weft_request *request,
                                  weft_event_source **source)
{
    static const weft_channel_ops ops = {on_result, on_readable, cancel, destroy};
    *source = NULL;
    weft_event_source *made = calloc(1, sizeof *made);
    if (!made)
        return WEFT_ERR_NOMEM;
    made->refs = 1;
    weft_channel_init(&made->channel, &ops, client);
    made->request = weft_request_retain(request);
    made->timer.fire = on_timer;
    made->retry = made->parser.retry = -1;
    made->parser.max_event_bytes = DEFAULT_MAX_EVENT_BYTES;
    if (!weft_utf8_append_repaired(&made->parser.last_id,
                                   weft_fields_get_named(&request->fields, LAST_EVENT_ID))) {
        weft_channel_drop(&made->channel);
        return WEFT_ERR_NOMEM;
    }
    *source = made;
    return WEFT_OK;
}

weft_event_source *weft_event_source_retain(weft_event_source *source)
{
    weft_refs_add(&source->refs);
    return source;
}

void weft_event_source_release(weft_event_source *source)
{
    if (source && weft_refs_drop(&source->refs))
        weft_channel_retire(&source->channel);
}

void weft_event_source_cancel(weft_event_source *source)
{
    weft_channel_cancel(&source->channel);
}

static weft_status configure(weft_event_source *source, void *setting, const void *value,
                             size_t size)
{
    weft_status status = weft_channel_enter_unstarted(&source->channel);
    if (status == WEFT_OK) {
        memcpy(setting, value, size);
        weft_loop_unlock(source->channel.loop);
    }
    return status;
}

weft_status weft_event_source_set_reconnect(weft_event_source *source, bool reconnect)
{
    if (reconnect && source->request->body && source->request->body->one_shot)
        return WEFT_ERR_INVALID;
    return configure(source, &source->reconnect, &reconnect, sizeof reconnect);
}

weft_status weft_event_source_set_idle_timeout(weft_event_source *source, uint32_t timeout)
{
    return configure(source, &source->idle_timeout, &timeout, sizeof timeout);
}

weft_status weft_event_source_set_max_event_bytes(weft_event_source *source, uint64_t limit)
{
    return configure(source, &source->parser.max_event_bytes, &limit, sizeof limit);
}

static weft_error *add_headers(weft_fields *fields, weft_slice last_id)
{
    static const weft_header defaults[] = {
        {WEFT_SLICE_OF("Accept"), WEFT_SLICE_OF(MEDIA_TYPE)},
        {WEFT_SLICE_OF("Cache-Control"), WEFT_SLICE_OF("no-store")},
    };
    for (size_t i = 0; i < WEFT_COUNT(defaults); i++)
        if (!weft_fields_get_named(fields, defaults[i].name).data &&
            !weft_fields_add(fields, defaults[i].name, defaults[i].value))
            return weft_error_nomem();
    return weft_fields_set_checked(fields, LAST_EVENT_ID,
                                   last_id.length > 0 ? last_id : WEFT_ABSENT);
}

static void start_call(weft_event_source *source, bool at_once)
{
    weft_sse_parser_restart(&source->parser);
    weft_request *request = weft_request_derive(source->request, 0, 3);
    weft_error *error =
        request ? add_headers(&request->fields, weft_buffer_slice(&source->parser.last_id))
                : weft_error_nomem();
    if (request && !error) {
        request->flags |= WEFT_REQUEST_LONG_LIVED;
        source->state = STREAM_CONNECTING;
        error = weft_channel_start(&source->channel, request, at_once);
    }
    weft_request_release(request);
    if (error)
        end(source, error);
}

/* Waits until the stream is open and, if `for_input`, has something new. */
static weft_status await_stream(weft_event_source *source, weft_wait *wait, bool for_input)
{
    weft_channel *channel = &source->channel;
    weft_status status = WEFT_OK;
    while (status == WEFT_OK) {
        if (source->state == STREAM_DUE)
            start_call(source, !wait);
        if (source->state == STREAM_ENDED)
            return channel->error ? channel->error->kind : WEFT_END;
        if (source->state == STREAM_OPEN && !(for_input && channel->listening))
            return WEFT_OK;
        if (source->state == STREAM_OPEN && !weft_timer_running(&source->timer))
            weft_timer_set(channel->loop, &source->timer,
                           weft_loop_deadline(channel->loop, source->idle_timeout));
        status = weft_signal_await(&source->changed, channel->loop, wait);
    }
    return status;
}

/* Parses what has arrived, without the lock. True if that gave an event. */
static bool read_event(weft_event_source *source, weft_server_event *event)
{
    weft_channel *channel = &source->channel;
    weft_status parsed, pulled = WEFT_OK;
    weft_loop_unlock(channel->loop);
    do {
        parsed = weft_sse_parse(&source->parser, &source->input, event);
    } while (parsed == WEFT_AGAIN &&
             (pulled = weft_channel_pull(channel, &source->input)) == WEFT_OK);
    weft_loop_lock(channel->loop);

    source->retry = source->parser.retry;
    if (source->parser.past_first_line)
        source->failures = 0;
    if (parsed == WEFT_ERR_LIMIT) {
        end(source, weft_error_format(parsed, "the server sent an event of more than %llu bytes",
                                      (unsigned long long)source->parser.max_event_bytes));
    } else if (parsed < 0) {
        end(source, weft_error_from_status(parsed));
    } else if (pulled != WEFT_OK && pulled != WEFT_AGAIN) {
        lose_connection(source, pulled < 0 ? weft_source_failure(channel->stream, pulled) : NULL);
        weft_channel_close(channel);
    }
    return parsed == WEFT_OK;
}

/* Opens the stream, and reads an event unless `event` is NULL. */
static weft_status advance(weft_event_source *source, weft_wait *wait, weft_server_event *event)
{
    if (event)
        *event = (weft_server_event){0};
    if (!weft_loop_enter(source->channel.loop))
        return WEFT_ERR_FORKED;
    weft_status status = WEFT_ERR_STATE;
    if (!source->has_reader) {
        source->has_reader = true;
        do {
            status = await_stream(source, wait, event != NULL);
        } while (status == WEFT_OK && event && !read_event(source, event));
        source->has_reader = false;
    }
    weft_loop_unlock(source->channel.loop);
    return status;
}

weft_status weft_event_source_open(weft_event_source *source)
{
    return advance(source, NULL, NULL);
}

weft_status weft_event_source_try_open(weft_event_source *source, weft_queue *queue, uint64_t tag)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return advance(source, &wait.wait, NULL);
}

weft_status weft_event_source_receive(weft_event_source *source, weft_server_event *event)
{
    return advance(source, NULL, event);
}

weft_status weft_event_source_try_receive(weft_event_source *source, weft_queue *queue,
                                          uint64_t tag, weft_server_event *event)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return advance(source, &wait.wait, event);
}

int64_t weft_event_source_retry(weft_event_source *source)
{
    if (!weft_loop_enter(source->channel.loop))
        return -1;
    int64_t retry = source->retry;
    weft_loop_unlock(source->channel.loop);
    return retry;
}

weft_response *weft_event_source_response(weft_event_source *source)
{
    return weft_channel_response(&source->channel);
}

weft_error *weft_event_source_error(weft_event_source *source)
{
    return weft_channel_error(&source->channel);
}
