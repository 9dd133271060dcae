/* A dial's life: choosing proxies, trying each in turn, and the one result. */
#include <errno.h>

#include "connection/dial/state.h"

void weft_dial_report(weft_dial *dial, weft_notice_kind kind, weft_phase phase, int64_t value,
                      weft_slice text)
{
    dial->phase = phase;
    dial->listener->on_progress(dial->context, kind, phase,
                                &(weft_detail){.value = value, .text = text});
}

static void leave_proxy(weft_dial *dial)
{
    weft_dial_stop_resolving(dial);
    weft_race_stop(dial);
    weft_request_release(dial->authorized);
    dial->authorized = NULL;
    dial->authentication_rounds = 0;
    dial->proxy_answered = false;
    dial->target = 0;
}

void weft_dial_free(weft_dial *dial)
{
    weft_task_cancel(&dial->begin);
    leave_proxy(dial);
    if (dial->prompt)
        weft_prompt_withdraw(dial->prompt);
    weft_error_release(dial->error);
    weft_network_release(dial->plan.network);
    weft_url_release(dial->plan.url);
    weft_arena_free(&dial->arena);
    free(dial);
}

void weft_dial_cancel(weft_dial *dial)
{
    weft_dial_free(dial);
}

static void finish(weft_dial *dial, weft_transport *transport, weft_route *route, weft_error *error)
{
    const weft_dial_listener *listener = dial->listener;
    void *context = dial->context;
    weft_dial_free(dial);
    listener->on_done(context, transport, route, error);
}

void weft_dial_fail(weft_dial *dial, weft_error *error)
{
    if (error->phase == WEFT_PHASE_NONE)
        error = weft_error_with_phase(error, dial->phase);
    finish(dial, NULL, NULL, weft_error_with_recoverable(error, false));
}

void weft_dial_succeed(weft_dial *dial)
{
    weft_route *route = dial->route;
    weft_transport *transport = dial->winner->transport;
    route->has_alternatives = dial->proxies_left > 0 || weft_race_has_untried(dial);
    weft_dialer_remember(dial->dialer, route->failure_key, false);
    if (route->proxy.data)
        weft_dialer_remember(dial->dialer, weft_dialer_key(dial->dialer, route->proxy), false);
    weft_dial_report(dial, WEFT_NOTICE_CONNECT_END, WEFT_PHASE_CONNECT, 0, route->remote_address);

    transport->on_ready = NULL;
    dial->winner->transport = NULL;
    dial->route = NULL;
    finish(dial, transport, route, NULL);
}

/* The failure that came furthest says most. That this machine lacks an IP version says least. */
static int rank(const weft_error *error)
{
    bool unroutable = error->cause == WEFT_CAUSE_ERRNO &&
                      (error->cause_code == ENETUNREACH || error->cause_code == EAFNOSUPPORT ||
                       error->cause_code == EADDRNOTAVAIL);
    return 2 * error->phase + !unroutable;
}

static weft_error *blame_proxy(const weft_dial *dial, weft_error *cause)
{
    weft_error *error = weft_error_format(
        cause->kind, "could not reach %.*s through the proxy %s: %s",
        WEFT_SHOW(dial->plan.url->authority), dial->proxy->name.data, cause->message);
    error = weft_error_with_cause(error, cause->cause, cause->cause_code);
    weft_error_release(cause);
    return error;
}

bool weft_dial_note_error(weft_dial *dial, weft_error *error)
{
    if (error->kind == WEFT_ERR_NOMEM || error->kind == WEFT_ERR_SYSTEM) {
        weft_dial_fail(dial, error);
        return false;
    }
    if (dial->proxy->kind != WEFT_PROXY_NONE && dial->phase != WEFT_PHASE_TLS)
        error = blame_proxy(dial, error);
    error = weft_error_with_phase(error, dial->phase);
    if (dial->phase != WEFT_PHASE_DNS)
        weft_dial_report(dial, WEFT_NOTICE_CONNECT_FAILED, WEFT_PHASE_CONNECT, 0,
                         weft_str(error->message));

    if (dial->error && rank(dial->error) >= rank(error)) {
        weft_error_release(error);
    } else {
        weft_error_release(dial->error);
        dial->error = error;
    }
    return true;
}

void weft_dial_next_proxy(weft_dial *dial)
{
    if (dial->proxy->name.data && !dial->proxy_answered)
        weft_dialer_remember(dial->dialer, weft_dialer_key(dial->dialer, dial->proxy->name), true);
    leave_proxy(dial);
    if (dial->proxies_left == 0) {
        weft_dial_fail(dial, weft_error_retain(dial->error));
        return;
    }
    dial->proxy++;
    dial->proxies_left--;
    weft_dial_resolve(dial);
}

static bool failed_lately(const weft_dial *dial, const weft_proxy *proxy)
{
    return proxy->name.data &&
           weft_dialer_failed_lately(dial->dialer, weft_dialer_key(dial->dialer, proxy->name));
}

/* Keeps their order, but for putting those that failed lately last. */
static weft_error *adopt_proxies(weft_dial *dial, const weft_slice *texts, size_t count)
{
    const weft_network *network = dial->plan.network;
    weft_proxy *proxies = weft_arena_alloc(&dial->arena, count * sizeof *proxies);
    if (!proxies)
        return weft_error_nomem();
    size_t sound = 0;
    for (size_t i = 0; i < count; i++) {
        weft_proxy proxy;
        weft_error *error = weft_proxy_parse(texts[i], &dial->arena, &proxy);
        if (error)
            return error;
        if (!proxy.username.data) {
            proxy.username = weft_network_get(network, WEFT_SETTING_PROXY_USERNAME);
            proxy.password = weft_network_get(network, WEFT_SETTING_PROXY_PASSWORD);
        }
        size_t place = failed_lately(dial, &proxy) ? i : sound++;
        memmove(proxies + place + 1, proxies + place, (i - place) * sizeof proxy);
        proxies[place] = proxy;
    }
    dial->proxy = proxies;
    dial->proxies_left = count - 1;
    return NULL;
}

/* An unusable proxy fails the call, for going direct instead could defeat the reason for it. */
static void use_proxies(weft_dial *dial, const weft_slice *texts, size_t count, const char *source)
{
    weft_error *error = count == 0 ? adopt_proxies(dial, &WEFT_TEXT(""), 1)
                                   : adopt_proxies(dial, texts, WEFT_MIN(count, WEFT_MAX_PROXIES));
    if (error && error->kind != WEFT_ERR_NOMEM) {
        weft_error *cause = error;
        error = weft_error_format(WEFT_ERR_PROXY, "%s names an unusable proxy for %.*s: %s", source,
                                  WEFT_SHOW(dial->plan.url->host), cause->message);
        weft_error_release(cause);
    }
    if (error) {
        weft_dial_fail(dial, weft_error_with_phase(error, WEFT_PHASE_PROXY));
        return;
    }
    if (dial->phase == WEFT_PHASE_PROXY)
        weft_dial_report(dial, WEFT_NOTICE_PROXY_SELECT_END, WEFT_PHASE_CONNECT, (int64_t)count,
                         WEFT_ABSENT);
    weft_dial_resolve(dial);
}

static void on_proxies_selected(void *context, const weft_answer *answer)
{
    weft_dial *dial = context;
    dial->prompt = NULL;
    if (answer->error)
        weft_dial_fail(dial, weft_error_retain(answer->error));
    else
        use_proxies(dial, answer->items, answer->item_count, "the proxy selector");
}

static void ask_selector(weft_dial *dial)
{
    weft_dial_report(dial, WEFT_NOTICE_PROXY_SELECT_START, WEFT_PHASE_PROXY, 0, WEFT_ABSENT);
    weft_question question = {.kind = WEFT_PROMPT_SELECT_PROXY, .url = dial->plan.url};
    dial->prompt = weft_prompt_ask_for(dial->plan.network->proxy_selector, dial->loop,
                                       dial->listener->sponsor(dial->context), &question,
                                       on_proxies_selected, dial);
    if (!dial->prompt)
        weft_dial_fail(dial, weft_error_nomem());
}

/* The user's proxy or the environment's, or absent. */
static weft_slice configured_proxy(const weft_network *network, const weft_url *url)
{
    weft_slice proxy = weft_network_get(network, WEFT_SETTING_PROXY);
    if (!proxy.data)
        proxy = weft_network_get(network, url->secure ? WEFT_SETTING_ENV_HTTPS_PROXY
                                                      : WEFT_SETTING_ENV_HTTP_PROXY);
    weft_slice exempt = weft_network_get(network, WEFT_SETTING_NO_PROXY);
    if (!exempt.data)
        exempt = weft_network_get(network, WEFT_SETTING_ENV_NO_PROXY);
    return proxy.data && !weft_no_proxy_matches(exempt, url->host) ? proxy : WEFT_ABSENT;
}

static void begin(weft_task *task)
{
    weft_dial *dial = WEFT_OWNER(task, weft_dial, begin);
    const weft_network *network = dial->plan.network;
    const weft_url *url = dial->plan.url;
    if (network->forbid_cleartext && !url->secure) {
        weft_dial_fail(dial, weft_error_format(WEFT_ERR_FORBIDDEN,
                                               "this client does not allow cleartext HTTP to %.*s",
                                               WEFT_SHOW(url->host)));
    } else if (weft_network_get(network, WEFT_SETTING_UNIX_SOCKET).data) {
        use_proxies(dial, NULL, 0, "");
    } else if (network->proxy_selector && !weft_network_get(network, WEFT_SETTING_PROXY).data) {
        ask_selector(dial);
    } else {
        weft_slice proxy = configured_proxy(network, url);
        use_proxies(dial, &proxy, proxy.data ? 1 : 0, "the environment");
    }
}

weft_dial *weft_dial_start(weft_dialer *dialer, const weft_dial_plan *plan,
                           const weft_dial_listener *listener, void *context)
{
    const size_t usual_arena = 512;
    weft_dial *dial = malloc(sizeof *dial + usual_arena + plan->user_agent.length + 1);
    if (!dial)
        return NULL;
    *dial = (weft_dial){
        .dialer = dialer,
        .loop = dialer->loop,
        .plan = *plan,
        .listener = listener,
        .context = context,
        .begin.run = begin,
        .phase = WEFT_PHASE_CONNECT,
    };
    weft_arena_init(&dial->arena, dial + 1, usual_arena);
    dial->plan.user_agent = weft_slice_copy_to((char *)(dial + 1) + usual_arena, plan->user_agent);
    weft_network_retain(plan->network);
    weft_url_retain(plan->url);
    weft_loop_post(dial->loop, &dial->begin);
    return dial;
}
