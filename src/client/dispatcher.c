#include "client/dispatcher.h"

#include "client/client.h"

enum {
    DEFAULT_MAX_CALLS = 64,
    DEFAULT_MAX_CALLS_PER_HOST = 5,
    CALLS_PER_VISIT = 512 /* So many joining the line keep the keeper napping, as a wait does. */
};

/* How long a call may hold its slot while it waits on the user and not on the server. */
#define PATIENCE (250 * WEFT_MILLISECOND)

typedef struct weft_host {
    weft_map_node node;
    weft_heap line; /* The tickets that wait. */
    weft_heap_node in_eligible;
    uint32_t tickets, slots_taken;
    uint32_t multiplexed; /* HTTP/2 connections that serve it. */
    weft_slice name;
    char text[];
} weft_host;

static weft_dispatcher *dispatcher_of(const weft_call *call)
{
    return call->client->engine->dispatcher;
}

static weft_host *obtain_host(weft_dispatcher *dispatcher, weft_slice name)
{
    uint64_t hash = weft_hash(name, (uintptr_t)dispatcher);
    for (weft_map_node *node = weft_map_find(&dispatcher->hosts, hash); node;
         node = weft_map_find_next(node))
        if (weft_slice_equal(WEFT_OWNER(node, weft_host, node)->name, name))
            return WEFT_OWNER(node, weft_host, node);
    weft_host *host = malloc(sizeof *host + name.length + 1);
    if (host) {
        *host = (weft_host){0};
        host->name = weft_slice_copy_to(host->text, name);
        weft_map_insert(&dispatcher->hosts, &host->node, hash);
    }
    return host;
}

/* Five per host protects a server from many connections, which HTTP/2 does not need. */
static bool host_has_room(const weft_dispatcher *dispatcher, const weft_host *host)
{
    if (dispatcher->max_calls_per_host > 0)
        return host->slots_taken < dispatcher->max_calls_per_host;
    return host->multiplexed > 0 || host->slots_taken < DEFAULT_MAX_CALLS_PER_HOST;
}

/* After any change to a host. May free it. */
static void review_host(weft_dispatcher *dispatcher, weft_host *host)
{
    weft_heap_remove(&dispatcher->eligible, &host->in_eligible);
    if (host->line.least && host_has_room(dispatcher, host))
        weft_heap_insert(&dispatcher->eligible, &host->in_eligible, host->line.least->key);
    if (dispatcher->eligible.least && dispatcher->slots_taken < dispatcher->max_calls)
        weft_loop_post(dispatcher->loop, &dispatcher->promote);
    if (host->tickets == 0 && host->multiplexed == 0) {
        weft_map_remove(&dispatcher->hosts, &host->node);
        free(host);
    }
}

/* Every count follows from the tickets' states, and changes only here. */
static void count_ticket(weft_dispatcher *dispatcher, const weft_ticket *ticket, uint32_t change)
{
    if (ticket->state == WEFT_TICKET_READY)
        dispatcher->queued += change;
    else if (ticket->state != WEFT_TICKET_NONE && ticket->state != WEFT_TICKET_DONE)
        dispatcher->running += change;
    if (ticket->state == WEFT_TICKET_RUNNING) {
        dispatcher->slots_taken += change;
        ticket->host->slots_taken += change;
    }
}

static void set_state(weft_dispatcher *dispatcher, weft_ticket *ticket, weft_ticket_state state)
{
    weft_host *host = ticket->host;
    count_ticket(dispatcher, ticket, (uint32_t)-1);
    ticket->state = state;
    count_ticket(dispatcher, ticket, 1);
    if (!host)
        return;
    weft_heap_remove(&host->line, &ticket->in_line);
    if (state == WEFT_TICKET_READY)
        weft_heap_insert(&host->line, &ticket->in_line, ticket->in_line.key);
    if (state == WEFT_TICKET_DONE) {
        ticket->host = NULL;
        host->tickets--;
    }
    review_host(dispatcher, host);
}

/* ---- Waiting for a slot */

static bool can_run_now(const weft_dispatcher *dispatcher, const weft_host *host)
{
    return dispatcher->slots_taken < dispatcher->max_calls && !dispatcher->eligible.least &&
           host_has_room(dispatcher, host);
}

/* Gives the call that was waiting. */
static weft_call *stop_waiting(weft_call *root, weft_ticket_state state)
{
    weft_call *waiting = root->ticket.waiting;
    root->ticket.waiting = NULL;
    set_state(dispatcher_of(root), &root->ticket, state);
    weft_activity_leave(&waiting->suspension);
    weft_trace_emit(&root->trace, WEFT_NOTICE_QUEUE_END, NULL);
    return waiting;
}

static void on_abort_in_line(weft_activity *activity, weft_error *error)
{
    weft_call *call = WEFT_OWNER(activity, weft_call, suspension);
    weft_stage_fail(stop_waiting(call->root, WEFT_TICKET_LENT), weft_error_retain(error));
}

static bool take_slot_or_wait(weft_call *root, weft_call *waiting)
{
    weft_dispatcher *dispatcher = dispatcher_of(root);
    weft_ticket *ticket = &root->ticket;
    if (can_run_now(dispatcher, ticket->host)) {
        set_state(dispatcher, ticket, WEFT_TICKET_RUNNING);
        return true;
    }
    weft_detail detail = {.text = host_has_room(dispatcher, ticket->host)
                                      ? WEFT_TEXT("max_calls")
                                      : WEFT_TEXT("max_calls_per_host")};
    weft_trace_emit(&root->trace, WEFT_NOTICE_QUEUE_START, &detail);
    root->trace.phase = WEFT_PHASE_QUEUE;
    /* Driving beside a thread that queues calls this fast would only fight it for the lock. */
    dispatcher->loop->visits += ticket->in_line.key % CALLS_PER_VISIT == 0;
    ticket->waiting = waiting;
    waiting->suspension.abort = on_abort_in_line;
    weft_scope_join(&waiting->scope, &waiting->suspension);
    set_state(dispatcher, ticket, WEFT_TICKET_READY);
    return false;
}

static void promote(weft_task *task)
{
    weft_dispatcher *dispatcher = WEFT_OWNER(task, weft_dispatcher, promote);
    while (dispatcher->eligible.least && dispatcher->slots_taken < dispatcher->max_calls) {
        weft_host *host = WEFT_OWNER(dispatcher->eligible.least, weft_host, in_eligible);
        weft_call *root = WEFT_OWNER(host->line.least, weft_call, ticket.in_line);
        weft_stage_enter(stop_waiting(root, WEFT_TICKET_RUNNING));
    }
}

/* ---- Giving a slot back */

typedef struct idle_notice {
    weft_job job;
    weft_hook *hook;
} idle_notice;

static void drop_idle_notice(weft_job *job)
{
    idle_notice *notice = WEFT_OWNER(job, idle_notice, job);
    weft_hook_release(notice->hook);
    free(notice);
}

static void run_idle_notice(weft_job *job)
{
    const weft_hook *hook = WEFT_OWNER(job, idle_notice, job)->hook;
    ((weft_idle_fn *)hook->function)(hook->data->pointer);
    drop_idle_notice(job);
}

static void announce_idle(weft_dispatcher *dispatcher)
{
    weft_hook *hook = dispatcher->idle_hook;
    if (hook->queue) {
        weft_posting *posting = weft_posting_new(WEFT_EVENT_IDLE, hook->tag, NULL);
        if (posting)
            weft_queue_push(hook->queue, posting);
        return;
    }
    idle_notice *notice = malloc(sizeof *notice);
    if (notice) {
        *notice = (idle_notice){{.run = run_idle_notice, .reject = drop_idle_notice},
                                weft_hook_retain(hook)};
        weft_executor_submit(&dispatcher->loop->executor, &notice->job);
    }
}

void weft_dispatcher_finish(weft_call *call)
{
    weft_dispatcher *dispatcher = dispatcher_of(call);
    weft_ticket *ticket = &call->ticket;
    if (ticket->state == WEFT_TICKET_NONE || ticket->state == WEFT_TICKET_DONE)
        return;
    weft_timer_stop(dispatcher->loop, &ticket->patience);
    /* A call that an interceptor left behind goes on without a slot. */
    weft_call *left_behind = ticket->waiting ? stop_waiting(call, WEFT_TICKET_LENT) : NULL;
    set_state(dispatcher, ticket, WEFT_TICKET_DONE);
    if (left_behind)
        weft_stage_enter(left_behind);
    if (dispatcher->idle_hook && dispatcher->running == 0 && dispatcher->queued == 0)
        announce_idle(dispatcher);
}

static void lend(weft_call *root, bool at_once)
{
    weft_dispatcher *dispatcher = dispatcher_of(root);
    if (root->ticket.state != WEFT_TICKET_RUNNING || root->delivered)
        return;
    if (at_once)
        set_state(dispatcher, &root->ticket, WEFT_TICKET_LENT);
    else
        weft_timer_set(dispatcher->loop, &root->ticket.patience,
                       weft_loop_now(dispatcher->loop) + PATIENCE);
}

static void on_patience(weft_timer *timer)
{
    weft_call *call = WEFT_OWNER(timer, weft_call, ticket.patience);
    weft_loop *loop = call->scope.loop;
    int64_t read_at = WEFT_MIN(call->trace.read_at, weft_loop_now(loop));
    if (!call->delivered) {
        if (call->trace.phase < WEFT_PHASE_REQUEST ||
            (call->trace.phase == WEFT_PHASE_REQUEST && call->trace.starved))
            lend(call, true);
    } else if (weft_loop_now(loop) - read_at < PATIENCE) {
        weft_timer_set(loop, timer, read_at + PATIENCE);
    } else {
        weft_dispatcher_finish(call);
    }
}

static void on_delivered(weft_call *call)
{
    weft_ticket *ticket = &call->ticket;
    weft_loop *loop = call->scope.loop;
    weft_timer_stop(loop, &ticket->patience);
    if (ticket->held)
        return;
    if (!ticket->host || call->error || weft_list_empty(&call->scope.activities) ||
        weft_call_stays_open(call, WEFT_REQUEST_LONG_LIVED)) {
        weft_dispatcher_finish(call);
    } else {
        call->trace.read_at = WEFT_MAX(call->trace.read_at, weft_loop_now(loop));
        weft_timer_set(loop, &ticket->patience, weft_loop_now(loop) + PATIENCE);
    }
}

static void on_ended(weft_call *call)
{
    weft_link_remove(&call->ticket.link);
    if (!call->ticket.held)
        weft_dispatcher_finish(call);
}

const weft_admission weft_dispatcher_admission = {lend, take_slot_or_wait, on_delivered, on_ended};

weft_status weft_dispatcher_admit(weft_dispatcher *dispatcher, weft_call *call, bool limited,
                                  weft_result_fn *on_result)
{
    weft_ticket *ticket = &call->ticket;
    limited &= !call->scope.aborted;
    if (limited) {
        weft_host *host = obtain_host(dispatcher, call->request->url->host);
        if (!host)
            return WEFT_ERR_NOMEM;
        if (dispatcher->max_queued > 0 && dispatcher->queued >= dispatcher->max_queued &&
            !can_run_now(dispatcher, host)) {
            review_host(dispatcher, host);
            return WEFT_ERR_QUEUE_FULL;
        }
        host->tickets++;
        ticket->host = host;
        ticket->in_line.key = ++dispatcher->last_place;
        ticket->patience.fire = on_patience;
    } else {
        set_state(dispatcher, ticket, WEFT_TICKET_UNLIMITED);
    }
    weft_list_append(&dispatcher->calls, &ticket->link);
    weft_call_open(call, on_result);
    if (!limited || take_slot_or_wait(call, call))
        weft_stage_enter(call);
    return WEFT_OK;
}

void weft_dispatcher_on_multiplexed(void *context, weft_slice name, bool gained)
{
    weft_host *host = obtain_host(context, name);
    if (!host)
        return; /* The host only keeps its limit of five. */
    if (gained)
        host->multiplexed++;
    else if (host->multiplexed > 0)
        host->multiplexed--;
    review_host(context, host);
}

void weft_dispatcher_review_limits(weft_dispatcher *dispatcher)
{
    for (weft_map_node *node = weft_map_after(&dispatcher->hosts, NULL), *next; node; node = next) {
        next = weft_map_after(&dispatcher->hosts, node);
        review_host(dispatcher, WEFT_OWNER(node, weft_host, node));
    }
}

weft_dispatcher *weft_dispatcher_new(weft_loop *loop)
{
    weft_dispatcher *dispatcher = malloc(sizeof *dispatcher);
    if (dispatcher) {
        *dispatcher =
            (weft_dispatcher){.loop = loop, .max_calls = DEFAULT_MAX_CALLS, .promote.run = promote};
        weft_list_init(&dispatcher->calls);
    }
    return dispatcher;
}

void weft_dispatcher_free(weft_dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    weft_task_cancel(&dispatcher->promote);
    weft_hook_release(dispatcher->idle_hook);
    weft_map_free(&dispatcher->hosts);
    free(dispatcher);
}
