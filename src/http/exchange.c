#include "http/exchange.h"

#include <inttypes.h>

#define CONTINUE_WAIT WEFT_SECOND
#define USUAL_WINDOW (64 * WEFT_KIB)
#define SMALL_BODY WEFT_KIB
#define FEW_EXCHANGES 256

WEFT_INLINE void emit(const weft_exchange *exchange, weft_notice_kind kind, uint64_t value)
{
    weft_trace_emit(exchange->scope->trace, kind, &(weft_detail){.value = (int64_t)value});
}

static void emit_head(const weft_exchange *exchange, weft_notice_kind kind)
{
    weft_trace *trace = exchange->scope->trace;
    if (!trace->listeners)
        return;
    weft_detail detail = {exchange->response->status,
                          .response = weft_response_snapshot(exchange->response)};
    weft_trace_emit(trace, kind, &detail);
    weft_response_release(detail.response);
}

static void emit_failure(const weft_exchange *exchange, weft_notice_kind kind, const char *why)
{
    weft_trace_emit(exchange->scope->trace, kind, &(weft_detail){.text = weft_str(why)});
}

static void emit_body_end(const weft_exchange *exchange)
{
    if (exchange->received == 0)
        emit(exchange, WEFT_NOTICE_RESPONSE_BODY_START, 0);
    emit(exchange, WEFT_NOTICE_RESPONSE_BODY_END, exchange->received);
}

static bool is_sending(const weft_exchange *exchange)
{
    return exchange->request_state == WEFT_REQUEST_HELD ||
           exchange->request_state == WEFT_REQUEST_SENDING;
}

static bool has_flag(const weft_exchange *exchange, uint32_t flags)
{
    return (exchange->request->flags & flags) != 0;
}

static bool awaits_continue(const weft_exchange *exchange)
{
    return exchange->request_state == WEFT_REQUEST_HELD &&
           !has_flag(exchange, WEFT_REQUEST_UPGRADE);
}

/* ---- Ending */

static void report(weft_task *task)
{
    weft_exchange *exchange = WEFT_OWNER(task, weft_exchange, report);
    bool over = !exchange->codec;
    if (exchange->unread_progress && !exchange->response_done && !over)
        emit(exchange, WEFT_NOTICE_RESPONSE_BODY_PROGRESS, exchange->received);
    exchange->unread_progress = false;
    if (!exchange->reported) {
        weft_response *response = exchange->response;
        exchange->reported = true;
        exchange->response = NULL;
        if (exchange->has_head) {
            weft_response_give_body(response, &exchange->pipe.source);
            exchange->on_result(exchange->context, response, NULL);
        } else {
            weft_response_release(response);
            weft_source_release(&exchange->pipe.source);
            exchange->on_result(exchange->context, NULL, exchange->error);
        }
    }
    /* An exchange that ended during the report has posted this task again. */
    if (over) {
        weft_request_release(exchange->request);
        weft_pipe_release(&exchange->pipe);
    }
}

static void return_window(weft_exchange *exchange, size_t keep)
{
    if (exchange->extra_window > keep) {
        exchange->pipe.loop->window_bytes -= exchange->extra_window - keep;
        exchange->extra_window = keep;
    }
}

/* Takes `failure`, which is NULL if the response is whole. */
static void finish(weft_exchange *exchange, weft_error *failure)
{
    weft_codec *codec = exchange->codec;
    weft_loop *loop = exchange->pipe.loop;
    exchange->codec = NULL;
    weft_link_remove(&exchange->link);
    codec->exchange_count--;
    if (codec->lingering == exchange)
        codec->lingering = NULL;
    codec->completed += exchange->response_done;
    if (--loop->exchanges == 0)
        weft_pipe_free_spares(loop);
    codec->ops->detach(codec, exchange);
    weft_codec_changed(codec);

    weft_timer_stop(loop, &exchange->timer);
    if (exchange->request->body)
        weft_upload_close(&exchange->upload);
    /* Bytes that are still buffered go on counting against the budget. */
    size_t unread = weft_pipe_unread(&exchange->pipe);
    if (!weft_pipe_ended(&exchange->pipe))
        return_window(exchange, unread > USUAL_WINDOW ? unread : 0);
    emit(exchange, WEFT_NOTICE_CONNECTION_RELEASED, exchange->route->connection_id);
    weft_pipe_end(&exchange->pipe, failure);
    weft_loop_post(loop, &exchange->report);
    weft_activity_leave(&exchange->activity);
}

static void mark_stopped(weft_exchange *exchange, const char *why)
{
    if (exchange->request_state == WEFT_REQUEST_SENDING)
        emit_failure(exchange, WEFT_NOTICE_REQUEST_FAILED, why);
    exchange->request_state = WEFT_REQUEST_STOPPED;
}

void weft_exchange_stop_request(weft_exchange *exchange)
{
    if (!is_sending(exchange))
        return;
    mark_stopped(exchange, "the server wanted no more of the request");
    weft_upload_close(&exchange->upload);
    if (exchange->response_done)
        finish(exchange, NULL);
}

/*
 * For a response that is whole. A server that accepts a request early may still be reading it, and
 * a program may exit as soon as its call ends, so the call waits until the system has the last
 * byte.
 */
static void conclude(weft_exchange *exchange)
{
    weft_codec *codec = exchange->codec;
    bool accepted = exchange->status >= 200 && exchange->status < 300 &&
                    exchange->request_state != WEFT_REQUEST_STOPPED;
    /* Beside other exchanges the backlog may be theirs, and may never clear. */
    bool in_flight =
        accepted && exchange->sent > 0 && codec->backlogged && codec->exchange_count == 1;
    if (in_flight)
        codec->lingering = exchange;
    if (!is_sending(exchange)) {
        if (!in_flight)
            finish(exchange, NULL);
    } else if (!accepted) {
        weft_exchange_stop_request(exchange);
    } else if (has_flag(exchange, WEFT_REQUEST_DUPLEX) ||
               (!in_flight && exchange->request->body->length == (int64_t)exchange->sent)) {
        weft_pipe_end(&exchange->pipe, NULL);
    }
}

void weft_codec_on_flushed(weft_codec *codec)
{
    weft_exchange *lingering = codec->lingering;
    codec->backlogged = false;
    codec->lingering = NULL;
    if (WEFT_UNLIKELY(lingering))
        conclude(lingering);
}

static bool is_connection_failure(const weft_error *error)
{
    return error->kind == WEFT_ERR_CONNECTION_LOST || error->kind == WEFT_ERR_STREAM_RESET;
}

static weft_error *cut_off(const weft_exchange *exchange, weft_error *cause)
{
    weft_error *error =
        exchange->length >= 0
            ? weft_error_format(WEFT_ERR_TRUNCATED,
                                "the response was cut off after %" PRIu64 " of %" PRId64
                                " bytes: %s",
                                exchange->received, exchange->length, cause->message)
            : weft_error_format(WEFT_ERR_TRUNCATED,
                                "the response was cut off after %" PRIu64 " bytes: %s",
                                exchange->received, cause->message);
    error = weft_error_with_cause(error, cause->cause, cause->cause_code);
    weft_error_release(cause);
    return error;
}

/* Gives the error this attempt's verdict, and says whether another attempt could do better. */
static weft_error *judge(weft_exchange *exchange, weft_error *error)
{
    bool sent = exchange->request_state != WEFT_REQUEST_UNSENT;
    bool refused = error->delivery == WEFT_DELIVERY_REFUSED && is_connection_failure(error) &&
                   !exchange->started_head;
    weft_delivery delivery = refused ? WEFT_DELIVERY_REFUSED
                             : sent  ? WEFT_DELIVERY_MAYBE_PROCESSED
                                     : WEFT_DELIVERY_NOT_SENT;
    if (sent)
        weft_scope_note_verdict(exchange->scope, delivery);
    bool used = exchange->reused || exchange->codec->completed > 0;
    bool elsewhere = refused || !sent || used || exchange->route->has_alternatives;
    error = weft_error_with_recoverable(error, is_connection_failure(error) && elsewhere);
    error = weft_error_with_phase(error, sent && !is_sending(exchange) ? WEFT_PHASE_RESPONSE_HEADERS
                                                                       : WEFT_PHASE_REQUEST);
    return weft_error_with_delivery(error, delivery);
}

static void fail(weft_exchange *exchange, weft_error *error)
{
    if (!exchange->has_head) {
        error = judge(exchange, error);
        exchange->error = weft_error_retain(error);
    } else {
        error = weft_error_with_phase(error, WEFT_PHASE_RESPONSE_BODY);
        error = weft_error_with_delivery(error, WEFT_DELIVERY_MAYBE_PROCESSED);
    }
    weft_trace_note_failure(exchange->scope->trace, error);
    if (exchange->request_state == WEFT_REQUEST_UNSENT)
        emit_failure(exchange, WEFT_NOTICE_REQUEST_FAILED, error->message);
    else if ((exchange->started_head || exchange->request_state != WEFT_REQUEST_SENDING) &&
             !exchange->response_done)
        emit_failure(exchange, WEFT_NOTICE_RESPONSE_FAILED, error->message);
    if (is_sending(exchange))
        mark_stopped(exchange, error->message);
    finish(exchange, error);
}

void weft_exchange_fail(weft_exchange *exchange, weft_error *error)
{
    if (!exchange->codec) {
        weft_error_release(error);
    } else if (exchange->response_done && is_connection_failure(error)) {
        /* A server that has answered in full may stop reading (RFC 9113 section 8.1). */
        weft_error_release(error);
        if (is_sending(exchange))
            mark_stopped(exchange, "the server wanted no more of the request");
        finish(exchange, NULL);
    } else {
        fail(exchange,
             exchange->has_head && is_connection_failure(error) ? cut_off(exchange, error) : error);
    }
}

static void on_abort(weft_activity *activity, weft_error *error)
{
    weft_exchange *exchange = WEFT_OWNER(activity, weft_exchange, activity);
    if (!weft_pipe_ended(&exchange->pipe))
        exchange->pipe.interrupted = true;
    fail(exchange, weft_error_retain(error));
}

/* The reader has let go of the body. */
static void on_stop(weft_pipe *pipe, weft_error *unused)
{
    (void)unused;
    weft_exchange *exchange = WEFT_OWNER(pipe, weft_exchange, pipe);
    if (exchange->response_done) {
        weft_pipe_end(pipe, NULL); /* The upload goes on. */
        return;
    }
    emit_body_end(exchange);
    if (is_sending(exchange))
        mark_stopped(exchange, "the response was closed");
    exchange->abandoned = true;
    finish(exchange, weft_error_format(WEFT_ERR_CANCELED, "the response's body was closed"));
}

static void destroy(weft_pipe *pipe)
{
    weft_exchange *exchange = WEFT_OWNER(pipe, weft_exchange, pipe);
    return_window(exchange, 0);
    free(exchange);
}

/* ---- Timeouts */

static void send_body(weft_exchange *exchange)
{
    exchange->request_state = WEFT_REQUEST_SENDING;
    emit(exchange, WEFT_NOTICE_REQUEST_BODY_START, 0);
}

static void release_held_body(weft_exchange *exchange)
{
    send_body(exchange);
    exchange->codec->ops->resume(exchange->codec, exchange);
    weft_codec_has_output(exchange->codec, true);
}

/* The timeout that is counting, or 0 while the wait is for the user and not for the server. */
static uint32_t running_timeout(const weft_exchange *exchange, bool *writing)
{
    const weft_timeouts *timeouts = &exchange->scope->timeouts;
    bool sending = exchange->request_state == WEFT_REQUEST_SENDING;
    /* Where exchanges share a connection, its backlog may be another's. */
    bool held_up = exchange->codec->backlogged && exchange->codec->capacity == 1;
    *writing = exchange->request_state == WEFT_REQUEST_UNSENT ||
               (sending && (held_up || !weft_upload_awaits_producer(&exchange->upload)));
    if (*writing)
        return timeouts->write;
    bool long_lived =
        has_flag(exchange, WEFT_REQUEST_LONG_LIVED) && exchange->has_head && exchange->status < 300;
    return sending || long_lived || weft_pipe_unread(&exchange->pipe) > 0 ? 0 : timeouts->read;
}

/* Progress only notes the time. The timer is set for the soonest that any timeout could end. */
static void set_timer(weft_exchange *exchange)
{
    weft_loop *loop = exchange->pipe.loop;
    const weft_timeouts *timeouts = &exchange->scope->timeouts;
    int64_t deadline = WEFT_MIN(weft_loop_deadline(loop, timeouts->read),
                                weft_loop_deadline(loop, timeouts->write));
    bool writing;
    uint32_t timeout = running_timeout(exchange, &writing);
    if (timeout > 0)
        deadline = WEFT_MIN(deadline, exchange->active_at + timeout * WEFT_MILLISECOND);
    if (awaits_continue(exchange))
        deadline = exchange->active_at + CONTINUE_WAIT;
    weft_timer_set(loop, &exchange->timer, deadline);
}

static void on_timer(weft_timer *timer)
{
    weft_exchange *exchange = WEFT_OWNER(timer, weft_exchange, timer);
    weft_codec *codec = exchange->codec;
    int64_t now = weft_loop_now(exchange->pipe.loop);
    if (awaits_continue(exchange)) {
        exchange->active_at = now;
        release_held_body(exchange);
    }
    bool writing;
    uint32_t timeout = running_timeout(exchange, &writing);
    if (timeout == 0 || now - exchange->active_at < timeout * WEFT_MILLISECOND) {
        set_timer(exchange);
        return;
    }
    codec->listener->on_silence(codec->owner);
    fail(exchange, weft_error_format(WEFT_ERR_TIMEOUT, "%.*s %s for %" PRIu32 " ms, the %s timeout",
                                     WEFT_SHOW(exchange->request->url->authority),
                                     writing ? "took none of the request" : "sent nothing", timeout,
                                     writing ? "write" : "read"));
}

static void note_activity(weft_exchange *exchange)
{
    exchange->active_at = weft_loop_now(exchange->pipe.loop);
}

/* ---- The request */

WEFT_HOT static void on_upload_ready(weft_upload *upload, bool waited)
{
    weft_exchange *exchange = WEFT_OWNER(upload, weft_exchange, upload);
    weft_codec *codec = exchange->codec;
    note_activity(exchange);
    exchange->scope->trace->starved = false;
    if (WEFT_UNLIKELY(upload->error)) {
        fail(exchange, weft_error_retain(upload->error));
        return;
    }
    codec->ops->resume(codec, exchange);
    weft_codec_has_output(codec, waited);
}

WEFT_HOT static void on_taken(weft_pipe *pipe, size_t count)
{
    weft_exchange *exchange = WEFT_OWNER(pipe, weft_exchange, pipe);
    if (count > 0)
        note_activity(exchange);
    exchange->codec->ops->credit(exchange->codec, exchange, count);
}

/*
 * The starting thread is likely to free these, so malloc's cache for that thread has them at hand.
 * They would be a burden on thousands of calls that wait. What fails here is tried again later.
 */
static void allocate_ahead(weft_exchange *exchange)
{
    exchange->response = weft_response_new();
    weft_buffer_reserve(&exchange->pipe.incoming, SMALL_BODY);
    weft_buffer_clear(&exchange->pipe.incoming);
}

bool weft_exchange_start(weft_codec *codec, weft_route *route, bool reused, weft_scope *scope,
                         weft_request *request, weft_exchange_fn *on_result, void *context)
{
    static const weft_pipe_ops ops = {on_taken, on_stop, destroy};
    weft_loop *loop = scope->loop;
    weft_exchange *exchange = malloc(sizeof *exchange);
    if (!exchange)
        return false;
    *exchange = (weft_exchange){
        .pipe.trace = scope->trace,
        .codec = codec,
        .scope = scope,
        .activity.abort = on_abort,
        .request = weft_request_retain(request),
        .route = route,
        .reused = reused,
        .length = -1,
        .header_budget = WEFT_HEADER_LIMIT,
        .active_at = weft_loop_now(loop),
        .timer.fire = on_timer,
        .report.run = report,
        .on_result = on_result,
        .context = context,
    };
    weft_pipe_init(&exchange->pipe, &ops, loop, -1);
    if (loop->exchanges < FEW_EXCHANGES)
        allocate_ahead(exchange);
    if (request->body)
        weft_upload_init(&exchange->upload, loop, request->body, on_upload_ready);
    weft_scope_join(scope, &exchange->activity);
    scope->trace->phase = WEFT_PHASE_REQUEST;
    set_timer(exchange);

    weft_list_append(&codec->exchanges, &exchange->link);
    codec->exchange_count++;
    loop->exchanges++;
    codec->ops->attach(codec, exchange);
    /* Threads that have been woken are about to add their requests to a multiplexed connection. */
    bool alone = codec->exchange_count == 1 && (loop->waking == 0 || codec->capacity == 1);
    weft_codec_has_output(codec, alone);
    return true;
}

static void note_request_sent(weft_exchange *exchange)
{
    exchange->request_state = WEFT_REQUEST_SENT;
    if (!exchange->has_head)
        exchange->scope->trace->phase = WEFT_PHASE_RESPONSE_HEADERS;
}

void weft_exchange_on_head_sent(weft_exchange *exchange)
{
    weft_trace *trace = exchange->scope->trace;
    note_activity(exchange);
    exchange->sent_at = weft_loop_wall_time(exchange->pipe.loop);
    weft_scope_note_sent(exchange->scope);
    weft_trace_emit(trace, WEFT_NOTICE_REQUEST_HEADERS_START, NULL);
    weft_trace_emit(trace, WEFT_NOTICE_REQUEST_HEADERS_END,
                    &(weft_detail){.request = exchange->request});
    if (!weft_exchange_has_body(exchange)) {
        note_request_sent(exchange);
    } else if (has_flag(exchange, WEFT_REQUEST_UPGRADE) ||
               weft_fields_has_token(&exchange->request->fields, WEFT_FIELD_EXPECT,
                                     WEFT_TEXT("100-continue"))) {
        exchange->request_state = WEFT_REQUEST_HELD;
        set_timer(exchange);
    } else {
        send_body(exchange);
    }
}

weft_status weft_exchange_next_piece(weft_exchange *exchange, weft_slice *piece)
{
    if (exchange->request_state != WEFT_REQUEST_SENDING)
        return WEFT_AGAIN;
    weft_status status = weft_upload_peek(&exchange->upload);
    *piece = exchange->upload.piece;
    if (status < 0) {
        fail(exchange, weft_error_retain(exchange->upload.error));
    } else if (status == WEFT_AGAIN && !exchange->has_head) {
        /* The body's writer may be waiting for another call. */
        exchange->scope->trace->starved = true;
        exchange->scope->ops->lend_slot(exchange->scope);
    }
    return status;
}

WEFT_HOT bool weft_exchange_on_piece_sent(weft_exchange *exchange, size_t count)
{
    weft_trace *trace = exchange->scope->trace;
    weft_upload *upload = &exchange->upload;
    note_activity(exchange);
    weft_slice_take(&upload->piece, count);
    exchange->codec->backlogged = true;
    trace->bytes_sent = exchange->sent += count;
    if (WEFT_UNLIKELY(trace->listeners))
        emit(exchange, WEFT_NOTICE_REQUEST_BODY_PROGRESS, exchange->sent);
    return WEFT_UNLIKELY(upload->last) && upload->piece.length == 0;
}

void weft_exchange_on_request_sent(weft_exchange *exchange)
{
    note_activity(exchange);
    note_request_sent(exchange);
    emit(exchange, WEFT_NOTICE_REQUEST_BODY_END, exchange->sent);
    exchange->codec->backlogged = true;
    if (exchange->response_done)
        conclude(exchange);
}

/* ---- The response */

static bool expect_head(weft_exchange *exchange)
{
    if (!exchange->response && !(exchange->response = weft_response_new()))
        return false;
    weft_response *response = exchange->response;
    if (response->from_network)
        return true;
    response->from_network = true;
    response->network_request = weft_request_retain(exchange->request);
    response->request = weft_request_retain(exchange->request);
    response->route = weft_route_retain(exchange->route);
    response->sent_at = exchange->sent_at;
    if (!exchange->started_head)
        emit(exchange, WEFT_NOTICE_RESPONSE_HEADERS_START, 0);
    exchange->started_head = true;
    return true;
}

weft_fields *weft_exchange_incoming_fields(weft_exchange *exchange)
{
    weft_pipe *pipe = &exchange->pipe;
    note_activity(exchange);
    if (!exchange->has_head && expect_head(exchange))
        return &exchange->response->fields;
    if (exchange->has_head &&
        (pipe->trailers || (pipe->trailers = calloc(1, sizeof *pipe->trailers))))
        return pipe->trailers;
    fail(exchange, weft_error_nomem());
    return NULL;
}

static void on_interim(weft_exchange *exchange)
{
    int32_t status = exchange->response->status;
    emit_head(exchange, WEFT_NOTICE_INTERIM_RESPONSE);
    weft_response_release(exchange->response);
    exchange->response = NULL;
    if (status == 100 && awaits_continue(exchange)) {
        release_held_body(exchange);
        set_timer(exchange);
    }
}

void weft_exchange_on_head(weft_exchange *exchange, weft_protocol protocol, int32_t status,
                           weft_slice reason, int64_t length)
{
    weft_trace *trace = exchange->scope->trace;
    weft_response *response = exchange->response;
    response->protocol = protocol;
    response->status = status;
    response->reason = reason.data ? reason : WEFT_TEXT("");
    response->received_at = weft_loop_wall_time(exchange->pipe.loop);
    if (status == 101 && !has_flag(exchange, WEFT_REQUEST_UPGRADE)) {
        fail(exchange,
             weft_error_format(WEFT_ERR_PROTOCOL, "the server switched protocols unasked"));
        return;
    }
    if (status < 200 && status != 101) {
        on_interim(exchange);
        return;
    }
    exchange->has_head = true;
    exchange->pipe.tied = status == 101;
    trace->attempt->status = exchange->status = status;
    exchange->pipe.source.length = exchange->length = length;
    trace->phase = WEFT_PHASE_RESPONSE_BODY;
    weft_scope_note_verdict(exchange->scope, WEFT_DELIVERY_MAYBE_PROCESSED);
    emit_head(exchange, WEFT_NOTICE_RESPONSE_HEADERS_END);
    weft_loop_post(exchange->pipe.loop, &exchange->report);

    if (exchange->request_state != WEFT_REQUEST_HELD)
        return;
    if (status == 101)
        release_held_body(exchange);
    else
        weft_exchange_stop_request(exchange);
    set_timer(exchange);
}

WEFT_HOT void weft_exchange_on_data(weft_exchange *exchange, weft_slice data)
{
    weft_trace *trace = exchange->scope->trace;
    if (WEFT_UNLIKELY(data.length == 0))
        return;
    note_activity(exchange);
    if (!weft_pipe_write(&exchange->pipe, data)) {
        fail(exchange, weft_error_nomem());
        return;
    }
    weft_pipe_wake_reader(&exchange->pipe);
    trace->bytes_received = exchange->received += data.length;
    if (WEFT_UNLIKELY(trace->listeners)) {
        if (exchange->received == data.length)
            emit(exchange, WEFT_NOTICE_RESPONSE_BODY_START, 0);
        exchange->unread_progress = true;
        weft_loop_post(exchange->pipe.loop, &exchange->report);
    }
}

void weft_exchange_on_response_end(weft_exchange *exchange)
{
    exchange->response_done = true;
    emit_body_end(exchange);
    conclude(exchange);
}
