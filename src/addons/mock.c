/* The mock: a stage that stands where the connect stage would, and never proceeds. */
#include <pthread.h>

#include "addons/gather.h"
#include "client/client.h"

#define MAX_BODY_BYTES (256 * WEFT_MIB)

/* A line of the script. It becomes the record of the request that it answers. */
typedef struct turn {
    weft_link link;
    weft_response *response;
    weft_error *error;
    uint32_t delay;
    weft_request *request;
} turn;

struct weft_mock {
    weft_refs refs;
    pthread_mutex_t mutex; /* Guards the lists. It is taken after an engine's lock. */
    weft_list script, seen;
};

/* A request on its way through the mock, under the engine's lock. */
typedef struct visit {
    weft_mock *mock;
    weft_call *call;
    weft_activity activity;
    weft_gather gather;
    weft_timer timer;
    weft_response *response;
    weft_error *error;
} visit;

static void free_turn(turn *self)
{
    weft_response_release(self->response);
    weft_error_release(self->error);
    weft_request_release(self->request);
    free(self);
}

static turn *pop(weft_mock *mock, weft_list *list)
{
    pthread_mutex_lock(&mock->mutex);
    weft_link *link = weft_list_pop(list);
    pthread_mutex_unlock(&mock->mutex);
    return link ? WEFT_OWNER(link, turn, link) : NULL;
}

/* Takes `error`. */
static void end_visit(visit *self, weft_error *error)
{
    weft_call *call = self->call;
    weft_response *response = self->response;
    weft_activity_leave(&self->activity);
    weft_timer_stop(call->scope.loop, &self->timer);
    weft_gather_stop(&self->gather);
    weft_error_release(self->error);
    free(self);
    if (error) {
        weft_response_release(response);
        weft_stage_fail(call, error);
    } else {
        response->received_at = weft_loop_wall_time(call->scope.loop);
        weft_stage_respond(call, response);
    }
}

static void on_abort(weft_activity *activity, weft_error *error)
{
    end_visit(WEFT_OWNER(activity, visit, activity), weft_error_retain(error));
}

static void on_due(weft_timer *timer)
{
    visit *self = WEFT_OWNER(timer, visit, timer);
    end_visit(self, weft_error_retain(self->error));
}

/* Records `request`, which it takes, and moves the script's next answer into the visit. */
static uint32_t take_turn(visit *self, weft_request *request)
{
    weft_mock *mock = self->mock;
    uint32_t delay = 0;
    pthread_mutex_lock(&mock->mutex);
    weft_link *link = weft_list_pop(&mock->script);
    turn *next = link ? WEFT_OWNER(link, turn, link) : calloc(1, sizeof *next);
    if (next) {
        self->response = next->response;
        self->error = next->error;
        delay = next->delay;
        *next = (turn){.request = request};
        weft_list_append(&mock->seen, &next->link);
    }
    pthread_mutex_unlock(&mock->mutex);
    if (!next) {
        weft_request_release(request);
        self->error = weft_error_nomem();
    } else if (!link) {
        self->error = weft_error_format(WEFT_ERR_STATE, "the mock has no answer left for %.*s %.*s",
                                        WEFT_SHOW(self->call->current->method),
                                        WEFT_SHOW(self->call->current->url->path));
    }
    return delay;
}

static void speak_for_server(weft_response *response, weft_call *call)
{
    weft_response_set_request(response, call->current);
    weft_request_release(response->network_request);
    response->network_request = weft_request_retain(call->current);
    response->from_network = true;
    response->sent_at = weft_loop_wall_time(call->scope.loop);
}

/* Takes `request`. */
static void answer(visit *self, weft_request *request)
{
    weft_scope *scope = &self->call->scope;
    uint32_t delay = take_turn(self, request), patience = scope->timeouts.read;
    weft_delivery verdict = self->error ? self->error->delivery : WEFT_DELIVERY_MAYBE_PROCESSED;
    weft_scope_note_sent(scope);
    weft_scope_note_verdict(scope, verdict);
    scope->trace->phase =
        verdict == WEFT_DELIVERY_NOT_SENT ? WEFT_PHASE_CONNECT : WEFT_PHASE_RESPONSE_HEADERS;
    if (self->response)
        speak_for_server(self->response, self->call);
    if (verdict != WEFT_DELIVERY_NOT_SENT && patience > 0 && delay > patience) {
        delay = patience;
        weft_error_release(self->error);
        self->error = weft_scope_stamp(
            scope, weft_error_format(WEFT_ERR_TIMEOUT,
                                     "the mock's delay is longer than the read timeout of %u ms",
                                     patience));
    }
    /* Even without a delay, so that redirects do not nest on the stack. */
    weft_timer_set(scope->loop, &self->timer,
                   weft_loop_now(scope->loop) + delay * WEFT_MILLISECOND);
}

static void on_gathered(weft_gather *gather, weft_slice content, weft_error *error)
{
    visit *self = WEFT_OWNER(gather, visit, gather);
    weft_request *sent = self->call->current;
    weft_request *copy = error ? NULL : weft_request_derive(sent, 0, 0);
    if (copy) {
        weft_body_release(copy->body);
        weft_body_new_bytes(sent->body->media_type, content, &copy->body);
    }
    if (copy && copy->body) {
        weft_gather_stop(gather);
        answer(self, copy);
    } else {
        weft_request_release(copy);
        end_visit(self, error ? weft_error_retain(error) : weft_error_nomem());
    }
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    visit *self = malloc(sizeof *self);
    if (!self) {
        weft_stage_fail(call, weft_error_nomem());
        return;
    }
    *self = (visit){
        .mock = stage->state, .call = call, .activity.abort = on_abort, .timer.fire = on_due};
    weft_scope_join(&call->scope, &self->activity);
    call->scope.trace->phase = WEFT_PHASE_REQUEST;
    weft_request *request = call->current;
    /* The producer of a duplex body may be waiting for the response. */
    if (request->body && !(request->flags & (WEFT_REQUEST_DUPLEX | WEFT_REQUEST_UPGRADE)))
        weft_gather_start(&self->gather, call->scope.loop, request->body, MAX_BODY_BYTES,
                          on_gathered);
    else
        answer(self, weft_request_retain(request));
}

weft_status weft_mock_new(weft_mock **out)
{
    weft_mock *mock = *out = malloc(sizeof *mock);
    if (!mock)
        return WEFT_ERR_NOMEM;
    *mock = (weft_mock){.refs = 1, .mutex = PTHREAD_MUTEX_INITIALIZER};
    weft_list_init(&mock->script);
    weft_list_init(&mock->seen);
    return WEFT_OK;
}

weft_mock *weft_mock_retain(weft_mock *mock)
{
    if (mock)
        weft_refs_add(&mock->refs);
    return mock;
}

void weft_mock_release(weft_mock *mock)
{
    if (!mock || !weft_refs_drop(&mock->refs))
        return;
    for (turn *each; (each = pop(mock, &mock->script)) || (each = pop(mock, &mock->seen));)
        free_turn(each);
    pthread_mutex_destroy(&mock->mutex);
    free(mock);
}

/* Takes `added`, and puts it in the script if `status` is WEFT_OK. */
static weft_status add_turn(weft_mock *mock, turn *added, weft_status status)
{
    if (status != WEFT_OK) {
        free_turn(added);
        return status;
    }
    pthread_mutex_lock(&mock->mutex);
    weft_list_append(&mock->script, &added->link);
    pthread_mutex_unlock(&mock->mutex);
    return WEFT_OK;
}

weft_status weft_mock_add_response(weft_mock *mock, weft_response *response, uint32_t delay)
{
    if (!response)
        return WEFT_ERR_INVALID;
    turn *added = malloc(sizeof *added);
    if (!added)
        return WEFT_ERR_NOMEM;
    *added = (turn){.response = weft_response_snapshot(response), .delay = delay};
    if (!added->response)
        return add_turn(mock, added, WEFT_ERR_NOMEM);
    weft_response_give_body(added->response, weft_response_take_body(response));
    return add_turn(mock, added, weft_response_body(added->response) ? WEFT_OK : WEFT_ERR_STATE);
}

weft_status weft_mock_add_failure(weft_mock *mock, weft_status kind, weft_delivery delivery,
                                  uint32_t delay)
{
    if (kind >= 0 || delivery < WEFT_DELIVERY_NOT_SENT || delivery > WEFT_DELIVERY_MAYBE_PROCESSED)
        return WEFT_ERR_INVALID;
    turn *added = malloc(sizeof *added);
    if (!added)
        return WEFT_ERR_NOMEM;
    weft_error *error =
        weft_error_format(kind, "the mock failed the request with %s", weft_status_name(kind));
    *added = (turn){.error = weft_error_with_delivery(error, delivery), .delay = delay};
    return add_turn(mock, added, added->error->kind == kind ? WEFT_OK : WEFT_ERR_NOMEM);
}

weft_status weft_mock_take_request(weft_mock *mock, weft_request **request)
{
    turn *oldest = pop(mock, &mock->seen);
    *request = oldest ? oldest->request : NULL;
    free(oldest);
    return *request ? WEFT_OK : WEFT_END;
}

static void retain_mock(void *mock)
{
    weft_mock_retain(mock);
}

static void release_mock(void *mock)
{
    weft_mock_release(mock);
}

void weft_client_builder_set_mock(weft_client_builder *builder, weft_mock *mock)
{
    static const weft_stage_ops ops = {on_request, NULL, retain_mock, release_mock};
    weft_client_builder_put_stage(builder, WEFT_PLACE_CONNECT, mock ? &ops : &weft_connect_stage,
                                  weft_mock_retain(mock));
}
