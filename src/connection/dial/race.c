/* Happy Eyeballs (RFC 8305): the first socket to connect goes on alone, and the others wait. */
#include <errno.h>

#include "connection/dial/state.h"
#include "net/socket.h"

#define STAGGER (250 * WEFT_MILLISECOND)
#define BACKLOG_PAUSE (10 * WEFT_MILLISECOND)

static void advance(weft_dial *dial);

/* `room` holds the text, unless that is a Unix socket's path. */
static const char *name_of(const weft_candidate *candidate, weft_endpoint_text *room)
{
    weft_slice path = weft_network_get(candidate->dial->plan.network, WEFT_SETTING_UNIX_SOCKET);
    if (path.data)
        return path.data[0] ? path.data : path.data + 1;
    *room = weft_endpoint_show(&candidate->endpoint);
    return room->text;
}

static void hang_up(weft_candidate *candidate)
{
    weft_dial *dial = candidate->dial;
    if (dial->winner == candidate) {
        weft_layers_stop(dial);
        dial->winner = NULL;
    }
    weft_timer_stop(dial->loop, &candidate->timeout);
    if (candidate->transport)
        candidate->transport->ops->close(candidate->transport);
    candidate->transport = NULL;
}

/* Takes `error`. False if that has ended the dial. */
static bool give_up(weft_candidate *candidate, weft_error *error)
{
    weft_dial *dial = candidate->dial;
    hang_up(candidate);
    if (error->kind != WEFT_ERR_NOMEM && error->kind != WEFT_ERR_SYSTEM)
        weft_dialer_remember(dial->dialer,
                             weft_dialer_endpoint_key(dial->dialer, &candidate->endpoint), true);
    return weft_dial_note_error(dial, error);
}

static bool any_connecting(const weft_dial *dial)
{
    for (size_t i = 0; i < dial->candidate_count; i++)
        if (dial->candidates[i].transport)
            return true;
    return false;
}

static void fail_attempt(weft_candidate *candidate, weft_error *error)
{
    weft_dial *dial = candidate->dial;
    if (give_up(candidate, error) && !any_connecting(dial))
        advance(dial);
}

static weft_error *connect_error(const weft_candidate *candidate, int code)
{
    if (code == ENOMEM)
        return weft_error_nomem();
    const weft_dial *dial = candidate->dial;
    /* ENOSPC is the poller's limit on watches. */
    bool exhausted = code == EMFILE || code == ENFILE || code == ENOSPC || code == ENOBUFS;
    weft_status kind = exhausted ? WEFT_ERR_SYSTEM : WEFT_ERR_CONNECT;
    weft_slice host = dial->proxy->host.data ? dial->proxy->host : dial->plan.url->host;
    weft_slice interface = weft_network_get(dial->plan.network, WEFT_SETTING_INTERFACE);
    weft_endpoint_text room;
    return weft_error_errno(kind, code, "could not connect to %.*s at %s%s%.*s", WEFT_SHOW(host),
                            name_of(candidate, &room), interface.data ? " from " : "",
                            WEFT_SHOW(interface));
}

static void on_timeout(weft_timer *timer)
{
    weft_candidate *candidate = WEFT_OWNER(timer, weft_candidate, timeout);
    const weft_dial *dial = candidate->dial;
    const char *activity = "connecting to";
    if (dial->winner)
        activity =
            dial->layer == WEFT_LAYER_TUNNEL ? "opening a tunnel at" : "the TLS handshake with";
    bool with_proxy = dial->proxy->host.data && dial->phase != WEFT_PHASE_TLS;
    weft_endpoint_text room;
    fail_attempt(candidate,
                 weft_error_format(WEFT_ERR_TIMEOUT, "%s %.*s (%s) timed out after %u ms", activity,
                                   WEFT_SHOW(with_proxy ? dial->proxy->host : dial->plan.url->host),
                                   name_of(candidate, &room), dial->plan.connect_timeout));
}

static void postpone_others(weft_candidate *winner)
{
    weft_dial *dial = winner->dial;
    weft_timer_stop(dial->loop, &dial->stagger);
    for (weft_candidate *other = dial->candidates; other < dial->candidates + dial->candidate_count;
         other++) {
        if (other == winner || !other->transport)
            continue;
        hang_up(other);
        other->tried = false;
        /* It had a head start and lost, so the next dial need not wait for it. */
        if (other < winner)
            weft_dialer_remember(dial->dialer,
                                 weft_dialer_endpoint_key(dial->dialer, &other->endpoint), true);
        weft_dial_report(dial, WEFT_NOTICE_CONNECT_FAILED, WEFT_PHASE_CONNECT, 0,
                         WEFT_TEXT("another address connected first"));
    }
}

static void on_socket_ready(void *owner)
{
    weft_candidate *candidate = owner;
    int code = weft_socket_outcome(candidate->transport);
    if (code == 0) {
        postpone_others(candidate);
        candidate->dial->winner = candidate;
        weft_layers_start(candidate->dial);
    } else if (code != EINPROGRESS) {
        fail_attempt(candidate, connect_error(candidate, code));
    }
}

void weft_race_restart_timeout(weft_candidate *candidate)
{
    const weft_dial *dial = candidate->dial;
    weft_timer_set(dial->loop, &candidate->timeout,
                   weft_loop_deadline(dial->loop, dial->plan.connect_timeout));
}

static void on_room_due(weft_timer *timer);

/* Gives 0 while the attempt goes on, or else an errno value. */
static int open_socket(weft_candidate *candidate)
{
    weft_dial *dial = candidate->dial;
    weft_slice path = weft_network_get(dial->plan.network, WEFT_SETTING_UNIX_SOCKET);
    weft_slice interface = weft_network_get(dial->plan.network, WEFT_SETTING_INTERFACE);
    int code = path.data ? weft_socket_connect_unix(dial->loop, path, &candidate->transport)
                         : weft_socket_connect(dial->loop, &candidate->endpoint, interface,
                                               &candidate->transport);
    if (candidate->transport) {
        candidate->transport->on_ready = on_socket_ready;
        candidate->transport->owner = candidate;
    } else if (path.data && code == EAGAIN) {
        /* Its backlog is full, and no readiness will tell of room. It has no rival to stagger. */
        dial->stagger.fire = on_room_due;
        weft_timer_set(dial->loop, &dial->stagger, weft_loop_now(dial->loop) + BACKLOG_PAUSE);
        return 0;
    }
    return code;
}

static void on_room_due(weft_timer *timer)
{
    weft_candidate *candidate = WEFT_OWNER(timer, weft_dial, stagger)->candidates;
    int code = open_socket(candidate);
    if (code != 0)
        fail_attempt(candidate, connect_error(candidate, code));
}

static int launch(weft_candidate *candidate)
{
    weft_endpoint_text room;
    weft_dial_report(candidate->dial, WEFT_NOTICE_CONNECT_START, WEFT_PHASE_CONNECT, 0,
                     weft_str(name_of(candidate, &room)));
    candidate->tried = true;
    weft_race_restart_timeout(candidate);
    return open_socket(candidate);
}

static weft_candidate *first_untried(const weft_dial *dial)
{
    for (size_t i = 0; i < dial->candidate_count; i++)
        if (!dial->candidates[i].tried)
            return &dial->candidates[i];
    return NULL;
}

bool weft_race_has_untried(const weft_dial *dial)
{
    return first_untried(dial) != NULL;
}

static void advance(weft_dial *dial)
{
    weft_timer_stop(dial->loop, &dial->stagger);
    for (weft_candidate *next; (next = first_untried(dial));) {
        int code = launch(next);
        if (code == 0) {
            if (!dial->plan.network->sequential && first_untried(dial))
                weft_timer_set(dial->loop, &dial->stagger, weft_loop_now(dial->loop) + STAGGER);
            return;
        }
        if (!give_up(next, connect_error(next, code)))
            return;
    }
    if (!any_connecting(dial)) {
        weft_dial_forget_addresses(dial);
        weft_dial_next_proxy(dial);
    }
}

static void on_stagger(weft_timer *timer)
{
    advance(WEFT_OWNER(timer, weft_dial, stagger));
}

void weft_race_start(weft_dial *dial, const weft_endpoint *endpoints, size_t count)
{
    dial->candidates = weft_arena_alloc(&dial->arena, count * sizeof(weft_candidate));
    if (!dial->candidates) {
        weft_dial_fail(dial, weft_error_nomem());
        return;
    }
    for (size_t i = 0; i < count; i++)
        dial->candidates[i] = (weft_candidate){dial, endpoints[i], .timeout.fire = on_timeout};
    dial->candidate_count = count;
    dial->stagger.fire = on_stagger;
    advance(dial);
}

void weft_race_winner_failed(weft_dial *dial, weft_error *error)
{
    fail_attempt(dial->winner, error);
}

void weft_race_reconnect(weft_dial *dial)
{
    dial->winner->tried = false;
    hang_up(dial->winner);
    advance(dial);
}

void weft_race_stop(weft_dial *dial)
{
    weft_timer_stop(dial->loop, &dial->stagger);
    for (size_t i = 0; i < dial->candidate_count; i++)
        hang_up(&dial->candidates[i]);
    dial->candidate_count = 0;
}
