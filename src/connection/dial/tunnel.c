/* Asking a proxy for a tunnel, with CONNECT or SOCKS5. */
#include <arpa/inet.h>

#include "connection/dial/challenge.h"
#include "connection/dial/socks.h"
#include "http/syntax/basic.h"

enum {
    MAX_AUTHENTICATION_ROUNDS = 20
};

typedef struct weft_tunnel {
    weft_slice host; /* What the proxy is asked for. */
    char address[INET6_ADDRSTRLEN];
    weft_buffer unsent;
    weft_socks socks;
    weft_connect_reply reply;
    bool repeated; /* The request is not this connection's first. */
} weft_tunnel;

static void converse(void *owner);

void weft_tunnel_stop(weft_dial *dial)
{
    weft_tunnel *tunnel = dial->tunnel;
    if (!tunnel)
        return;
    weft_buffer_free(&tunnel->unsent);
    weft_connect_reply_free(&tunnel->reply);
    free(tunnel);
    dial->tunnel = NULL;
}

/* Takes `error`. The proxy's other addresses would say the same, but another target might do. */
static void on_refusal(weft_dial *dial, weft_error *error)
{
    bool wants_credentials = error->cause == WEFT_CAUSE_HTTP_STATUS && error->cause_code == 407;
    if (!weft_dial_note_error(dial, error))
        return;
    if (!wants_credentials && ++dial->target < dial->target_count)
        weft_race_reconnect(dial);
    else
        weft_dial_next_proxy(dial);
}

static weft_error *status_error(const weft_status_line *line, const char *remark)
{
    return weft_error_with_cause(weft_error_format(WEFT_ERR_PROXY, "it answered %d %.*s%s",
                                                   line->status, WEFT_SHOW(line->reason), remark),
                                 WEFT_CAUSE_HTTP_STATUS, line->status);
}

static void append_authority(weft_buffer *out, weft_slice host, uint16_t port)
{
    weft_buffer_printf(out, memchr(host.data, ':', host.length) ? "[%.*s]:%u" : "%.*s:%u",
                       (int)host.length, host.data, port);
}

static void append_field(weft_buffer *out, weft_slice name, weft_slice value)
{
    weft_buffer_append(out, name);
    weft_buffer_append(out, WEFT_TEXT(": "));
    weft_buffer_append(out, value);
    weft_buffer_append(out, WEFT_TEXT("\r\n"));
}

/* The request has none of the call's headers, which are for the origin alone. */
static void send_connect(weft_dial *dial)
{
    weft_tunnel *tunnel = dial->tunnel;
    weft_buffer *out = &tunnel->unsent;
    weft_buffer_append(out, WEFT_TEXT("CONNECT "));
    append_authority(out, tunnel->host, dial->plan.url->port);
    weft_buffer_append(out, WEFT_TEXT(" HTTP/1.1\r\nHost: "));
    append_authority(out, tunnel->host, dial->plan.url->port);
    weft_buffer_append(out, WEFT_TEXT("\r\nProxy-Connection: Keep-Alive\r\n"));

    const weft_fields *fields = dial->authorized ? &dial->authorized->fields : &(weft_fields){0};
    for (const weft_header *each = fields->items;
         fields->count > 0 && each < fields->items + fields->count; each++)
        if (!weft_header_in(each,
                            WEFT_HOP_BY_HOP_FIELDS | WEFT_BIT(HOST) | WEFT_BIT(CONTENT_LENGTH)))
            append_field(out, each->name, each->value);
    if (!(fields->present & WEFT_BIT(USER_AGENT)) && dial->plan.user_agent.length > 0)
        append_field(out, WEFT_TEXT("User-Agent"), dial->plan.user_agent);
    if (!(fields->present & WEFT_BIT(PROXY_AUTHORIZATION)) && dial->proxy->username.data) {
        weft_buffer_append(out, WEFT_TEXT("Proxy-Authorization: "));
        weft_basic_write(out, dial->proxy->username, dial->proxy->password);
        weft_buffer_append(out, WEFT_TEXT("\r\n"));
    }
    weft_buffer_append(out, WEFT_TEXT("\r\n"));
    weft_connect_reply_free(&tunnel->reply);
    converse(dial);
}

static void answer_on_new_connection(weft_dial *dial)
{
    weft_dial_report(dial, WEFT_NOTICE_CONNECT_FAILED, WEFT_PHASE_CONNECT, 0,
                     WEFT_TEXT("the answer to the proxy's challenge needs a new connection"));
    weft_race_reconnect(dial);
}

static void on_authenticated(void *context, const weft_answer *answer)
{
    weft_dial *dial = context;
    weft_tunnel *tunnel = dial->tunnel;
    bool preemptive = tunnel->reply.line.status == 0;
    dial->prompt = NULL;
    if (answer->error) {
        weft_dial_fail(dial, weft_error_retain(answer->error));
        return;
    }
    if (answer->request) {
        weft_request_release(dial->authorized);
        dial->authorized = weft_request_retain(answer->request);
    }
    weft_race_restart_timeout(dial->winner);
    tunnel->repeated = !preemptive;
    if (!preemptive && !answer->request)
        on_refusal(dial, status_error(&tunnel->reply.line, ", and the authenticator declined"));
    else if (preemptive || tunnel->reply.reusable)
        send_connect(dial);
    else
        answer_on_new_connection(dial);
}

/* `reply` is NULL before the proxy has asked. */
static void ask_authenticator(weft_dial *dial, const weft_connect_reply *reply)
{
    /* A person may be typing the password. */
    weft_timer_stop(dial->loop, &dial->winner->timeout);
    weft_response *challenge = weft_tunnel_challenge(dial, reply);
    if (challenge) {
        weft_question question = {WEFT_PROMPT_AUTHENTICATE, challenge->request->url, challenge};
        dial->prompt = weft_prompt_ask_for(dial->plan.network->proxy_authenticator, dial->loop,
                                           dial->listener->sponsor(dial->context), &question,
                                           on_authenticated, dial);
    }
    weft_response_release(challenge);
    if (!dial->prompt)
        weft_dial_fail(dial, weft_error_nomem());
}

static void open_tunnel(weft_dial *dial)
{
    weft_tunnel_stop(dial);
    weft_layers_continue(dial);
}

static void on_connect_reply(weft_dial *dial, bool surplus)
{
    weft_connect_reply *reply = &dial->tunnel->reply;
    reply->reusable &= !surplus;
    if (reply->line.status < 300 && surplus)
        on_refusal(dial,
                   weft_error_format(WEFT_ERR_PROXY, "it sent bytes of its own into the tunnel"));
    else if (reply->line.status < 300)
        open_tunnel(dial);
    else if (reply->line.status != 407 || !dial->plan.network->proxy_authenticator)
        on_refusal(dial, status_error(&reply->line, ""));
    else if (++dial->authentication_rounds > MAX_AUTHENTICATION_ROUNDS)
        on_refusal(dial, status_error(&reply->line, " to 20 rounds of authentication"));
    else
        ask_authenticator(dial, reply);
}

/* Takes `cause`, which is NULL for an orderly end. */
static void on_breakdown(weft_dial *dial, weft_error *cause)
{
    bool closed = !cause || cause->kind == WEFT_ERR_CONNECTION_LOST;
    if (closed && dial->tunnel->repeated && dial->tunnel->reply.head_bytes == 0) {
        /* The proxy had not kept the connection for the answer to its challenge. */
        weft_error_release(cause);
        answer_on_new_connection(dial);
        return;
    }
    weft_error *error = cause;
    if (!cause) {
        error = weft_error_format(WEFT_ERR_PROXY, "it closed the connection without a whole reply");
    } else if (cause->kind != WEFT_ERR_NOMEM) {
        error = weft_error_with_cause(weft_error_format(WEFT_ERR_PROXY, "%s", cause->message),
                                      cause->cause, cause->cause_code);
        weft_error_release(cause);
    }
    weft_race_winner_failed(dial, error);
}

/* An HTTP/2 server on cleartext speaks first, so nothing past the reply may be read. */
static size_t safe_to_read(const weft_dial *dial, size_t capacity)
{
    if (dial->proxy->kind == WEFT_PROXY_SOCKS5)
        return weft_socks_wanted(&dial->tunnel->socks);
    bool may_speak_first =
        !dial->plan.url->secure && dial->plan.protocols == WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE;
    return may_speak_first ? 1 : capacity;
}

/* Sends what is waiting, and then reads. */
static weft_status transfer(weft_dial *dial, char *buffer, size_t capacity, size_t *count,
                            weft_error **error)
{
    weft_transport *transport = dial->winner->transport;
    weft_buffer *unsent = &dial->tunnel->unsent;
    if (unsent->failed)
        return weft_error_report(error, weft_error_nomem());
    weft_slice rest = weft_buffer_slice(unsent);
    weft_status status = transport->ops->write(transport, &rest, error);
    weft_buffer_consume(unsent, weft_buffer_length(unsent) - rest.length);
    if (status < 0)
        return status;
    return transport->ops->read(transport, buffer, safe_to_read(dial, capacity), count, error);
}

static void converse(void *owner)
{
    weft_dial *dial = owner;
    weft_tunnel *tunnel = dial->tunnel;
    bool socks = dial->proxy->kind == WEFT_PROXY_SOCKS5;
    char buffer[2048];
    weft_slice in = WEFT_ABSENT;
    weft_error *error = NULL;
    weft_status status = WEFT_AGAIN;
    if (dial->prompt)
        return;
    while (status == WEFT_AGAIN) {
        in.data = buffer;
        status = transfer(dial, buffer, sizeof buffer, &in.length, &error);
        if (status == WEFT_AGAIN)
            return;
        if (status == WEFT_OK)
            status = socks ? weft_socks_receive(&tunnel->socks, &in, &tunnel->unsent, &error)
                           : weft_connect_reply_parse(&tunnel->reply, &in, &error);
    }
    dial->proxy_answered |= status == WEFT_OK || status == WEFT_ERR_PROXY;
    if (status == WEFT_ERR_PROXY)
        on_refusal(dial, error);
    else if (status != WEFT_OK)
        on_breakdown(dial, error);
    else if (socks)
        open_tunnel(dial);
    else
        on_connect_reply(dial, in.length > 0);
}

static void start_socks(weft_dial *dial)
{
    weft_tunnel *tunnel = dial->tunnel;
    tunnel->socks = (weft_socks){tunnel->host, dial->plan.url->port, dial->proxy->username,
                                 dial->proxy->password};
    weft_error *error = weft_socks_begin(&tunnel->socks, &tunnel->unsent);
    if (error)
        on_refusal(dial, error);
    else
        converse(dial);
}

void weft_tunnel_start(weft_dial *dial)
{
    weft_dial_report(dial, 0, WEFT_PHASE_PROXY, 0, WEFT_ABSENT);
    weft_tunnel *tunnel = dial->tunnel = calloc(1, sizeof *tunnel);
    if (!tunnel) {
        weft_dial_fail(dial, weft_error_nomem());
        return;
    }
    tunnel->host = dial->plan.url->host;
    if (dial->target_count > 0) {
        const weft_endpoint *target = &dial->targets[dial->target];
        tunnel->host = weft_str(inet_ntop(target->any.sa_family, weft_endpoint_bytes(target).data,
                                          tunnel->address, sizeof tunnel->address));
    }
    dial->winner->transport->on_ready = converse;
    dial->winner->transport->owner = dial;

    if (dial->proxy->kind == WEFT_PROXY_SOCKS5)
        start_socks(dial);
    else if (dial->plan.network->proxy_authenticator && !dial->proxy->username.data &&
             !dial->authorized)
        ask_authenticator(dial, NULL);
    else
        send_connect(dial);
}
