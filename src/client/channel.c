#include "client/channel.h"

static void destroy(weft_job *job)
{
    weft_channel *channel = WEFT_OWNER(job, weft_channel, destruction);
    weft_client *client = channel->client;
    weft_source_release(channel->stream);
    weft_response_release(channel->response);
    weft_call_release(channel->call);
    weft_error_release(channel->error);
    channel->ops->destroy(channel);
    weft_client_release(client);
}

static void retire(weft_job *job)
{
    weft_channel *channel = WEFT_OWNER(job, weft_channel, retirement);
    weft_channel_cancel(channel);
    weft_channel_drop(channel);
}

static weft_waker *arm(weft_wait *wait)
{
    weft_channel *channel = WEFT_OWNER(wait, weft_channel, wait);
    weft_channel_hold(channel);
    atomic_store_explicit(&channel->listening, true, memory_order_release);
    return &channel->waker;
}

static void fire(weft_waker *waker)
{
    weft_channel *channel = WEFT_OWNER(waker, weft_channel, waker);
    atomic_store_explicit(&channel->listening, false, memory_order_release);
    channel->ops->on_readable(channel);
    weft_channel_drop(channel);
}

void weft_channel_init(weft_channel *channel, const weft_channel_ops *ops, weft_client *client)
{
    *channel = (weft_channel){
        .holds = 1,
        .ops = ops,
        .client = weft_client_retain(client),
        .loop = client->config.loop,
        .retirement.run = retire,
        .destruction.run = destroy,
        .wait.arm = arm,
        .waker = {.loop = client->config.loop, .fire = fire},
    };
}

void weft_channel_hold(weft_channel *channel)
{
    weft_refs_add(&channel->holds);
}

void weft_channel_drop(weft_channel *channel)
{
    if (weft_refs_drop(&channel->holds))
        weft_defer(&channel->destruction);
}

void weft_channel_retire(weft_channel *channel)
{
    weft_defer(&channel->retirement);
}

void weft_channel_cancel(weft_channel *channel)
{
    if (!weft_loop_enter(channel->loop))
        return;
    channel->ops->cancel(channel);
    weft_loop_unlock(channel->loop);
}

weft_response *weft_channel_response(weft_channel *channel)
{
    if (!weft_loop_enter(channel->loop))
        return NULL;
    weft_response *response = channel->response;
    weft_loop_unlock(channel->loop);
    return response;
}

weft_error *weft_channel_error(weft_channel *channel)
{
    if (!weft_loop_enter(channel->loop))
        return NULL;
    weft_error *error = channel->error;
    weft_loop_unlock(channel->loop);
    return error;
}

weft_status weft_channel_enter_unstarted(weft_channel *channel)
{
    if (!weft_loop_enter(channel->loop))
        return WEFT_ERR_FORKED;
    if (!channel->call)
        return WEFT_OK;
    weft_loop_unlock(channel->loop);
    return WEFT_ERR_STATE;
}

static void take_result(weft_call *call)
{
    weft_channel *channel = call->taker.context;
    weft_response *response = call->response;
    call->response = NULL;
    if (channel->aborted) {
        weft_response_release(response);
    } else {
        channel->response = response;
        channel->ops->on_result(channel, call->error);
    }
    weft_channel_drop(channel);
}

weft_error *weft_channel_start(weft_channel *channel, weft_request *request, bool at_once)
{
    weft_response_release(channel->response);
    weft_call_release(channel->call);
    channel->response = NULL;
    channel->aborted = false;
    channel->call = weft_call_create(channel->client, &channel->client->config, request);
    if (!channel->call)
        return weft_error_nomem();
    channel->call->start_at_once = at_once;
    weft_channel_hold(channel);
    weft_status status = weft_call_begin(channel->call, take_result, channel);
    if (status == WEFT_OK)
        return NULL;
    weft_channel_drop(channel);
    return weft_error_from_status(status);
}

void weft_channel_accept(weft_channel *channel)
{
    weft_source *stream = channel->stream = weft_response_take_body(channel->response);
    bool plain = stream && !stream->upstream && stream->brief_under == channel->loop &&
                 stream->length < 0 && stream->limit == UINT64_MAX;
    channel->pipe = plain ? weft_source_pipe(stream) : NULL;
}

weft_status weft_channel_pull(weft_channel *channel, weft_slice *piece)
{
    *piece = WEFT_ABSENT;
    if (channel->listening)
        return WEFT_AGAIN;
    return channel->stream ? weft_source_pull(channel->stream, &channel->wait, piece) : WEFT_END;
}

void weft_channel_abort(weft_channel *channel, weft_error *error)
{
    channel->aborted = true;
    if (channel->call)
        weft_call_abort(channel->call, weft_error_retain(error));
}

void weft_channel_close(weft_channel *channel)
{
    weft_source *stream = channel->stream;
    channel->stream = NULL;
    channel->pipe = NULL;
    weft_source_release(stream);
}

void weft_channel_fail(weft_channel *channel, weft_error *error)
{
    if (error && channel->call)
        error = weft_scope_stamp(&channel->call->scope, error);
    weft_error_keep_first(&channel->error, error);
}

weft_error *weft_channel_refusal(const weft_channel *channel, const char *wanted)
{
    int32_t status = channel->response->status;
    weft_slice type = weft_fields_get(&channel->response->fields, WEFT_FIELD_CONTENT_TYPE);
    if (type.length == 0)
        type = WEFT_TEXT("no media type");
    weft_error *error = weft_error_format(
        WEFT_ERR_PROTOCOL, "expected %s, but the server answered with status %d and %.*s", wanted,
        status, WEFT_SHOW(type));
    error = weft_error_with_cause(error, WEFT_CAUSE_HTTP_STATUS, status);
    return weft_error_with_phase(error, WEFT_PHASE_RESPONSE_HEADERS);
}
