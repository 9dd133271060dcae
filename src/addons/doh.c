/* The resolver that asks over HTTPS: two calls for each name, under the loop's lock. */
#include <arpa/inet.h>
#include <libpsl.h>

#include "addons/dns_message.h"
#include "addons/doh_server.h"
#include "addons/gather.h"
#include "connection/dial/settings.h"
#include "net/host.h"

#define MAX_REPLY_BYTES (64 * WEFT_KIB)

/* How long the addresses of one IP version wait for those of the other. */
#define PATIENCE WEFT_SECOND

typedef struct doh {
    weft_resolver resolver;
    weft_url *url;
    uint32_t flags;
    weft_doh_server *server; /* NULL until it is bound to a network. */
    psl_ctx_t *suffixes;
    char bootstrap[];
} doh;

typedef struct question {
    struct lookup *lookup;
    weft_buffer query;
    weft_call *call;
    weft_gather reply;
} question;

typedef struct lookup {
    doh *resolver; /* Whoever asked keeps it. */
    weft_loop *loop;
    weft_slice host;
    weft_answer_fn *on_answer;
    void *context;

    weft_task start, finish;
    weft_timer patience;
    question questions[2];
    size_t answered; /* By the server, with addresses or with the word that there are none. */
    size_t failed;
    uint32_t ttl;
    weft_addresses addresses;
    weft_error *error;
} lookup;

/* ---- Ending */

static void withdraw(void *query)
{
    lookup *self = query;
    for (size_t i = 0; i < WEFT_COUNT(self->questions); i++) {
        question *each = &self->questions[i];
        if (each->call) {
            each->call->taker.context = NULL;
            weft_call_cancel(each->call);
        }
        weft_gather_stop(&each->reply);
        weft_call_release(each->call);
        weft_buffer_free(&each->query);
    }
    weft_task_cancel(&self->start);
    weft_task_cancel(&self->finish);
    weft_timer_stop(self->loop, &self->patience);
    weft_error_release(self->error);
    free(self);
}

static void conclude(lookup *self, const weft_answer *answer)
{
    weft_answer_fn *on_answer = self->on_answer;
    void *context = self->context;
    withdraw(self);
    on_answer(context, answer);
}

static void finish(weft_task *task)
{
    lookup *self = WEFT_OWNER(task, lookup, finish);
    char texts[WEFT_COUNT(self->addresses.items)][INET6_ADDRSTRLEN];
    weft_slice items[WEFT_COUNT(texts)];
    weft_answer answer = {.items = items, .item_count = self->addresses.count};
    for (size_t i = 0; i < answer.item_count; i++) {
        const weft_endpoint *address = &self->addresses.items[i];
        items[i] = weft_str(inet_ntop(address->any.sa_family, weft_endpoint_bytes(address).data,
                                      texts[i], sizeof texts[i]));
    }
    if (answer.item_count == 0)
        answer.error = weft_error_retain(self->error);
    bool complete = self->answered == WEFT_COUNT(self->questions);
    if (complete || (self->answered > 0 && answer.item_count > 0))
        weft_doh_server_remember(self->resolver->server, self->host, &self->addresses,
                                 complete ? self->ttl : 0);
    conclude(self, &answer);
    weft_error_release(answer.error);
}

static void on_patience(weft_timer *timer)
{
    lookup *self = WEFT_OWNER(timer, lookup, patience);
    weft_loop_post(self->loop, &self->finish);
}

static void review(lookup *self)
{
    if (self->answered + self->failed == WEFT_COUNT(self->questions))
        weft_loop_post(self->loop, &self->finish);
    else if (self->addresses.count > 0)
        weft_timer_set(self->loop, &self->patience, weft_loop_now(self->loop) + PATIENCE);
}

/* A new error, since the verdict and phase of `cause` are those of the query and not of the call.
 */
static weft_error *explain(const lookup *self, const weft_error *cause)
{
    if (cause->kind == WEFT_ERR_NOMEM)
        return weft_error_nomem();
    return weft_error_with_cause(weft_error_format(WEFT_ERR_DNS,
                                                   "could not resolve %.*s over HTTPS: %s",
                                                   WEFT_SHOW(self->host), cause->message),
                                 cause->cause, cause->cause_code);
}

/* Takes `cause`. */
static void fail(lookup *self, weft_error *cause)
{
    weft_error_keep_first(&self->error, explain(self, cause));
    weft_error_release(cause);
    self->failed++;
    review(self);
}

/* ---- Asking */

static void on_reply(weft_gather *gather, weft_slice message, weft_error *error)
{
    question *asked = WEFT_OWNER(gather, question, reply);
    lookup *self = asked->lookup;
    weft_dns_reply reply;
    if (error) {
        fail(self, weft_error_retain(error));
    } else if (!weft_dns_reply_parse(message, weft_buffer_slice(&asked->query), &reply)) {
        fail(self, weft_error_format(WEFT_ERR_DNS, "the reply is no DNS answer to the query"));
    } else if (reply.code != WEFT_DNS_NO_ERROR && reply.code != WEFT_DNS_NO_SUCH_NAME) {
        fail(self, weft_error_format(WEFT_ERR_DNS, "the server gave DNS error %u", reply.code));
    } else {
        for (size_t i = 0; i < reply.addresses.count; i++)
            weft_addresses_add(&self->addresses, &reply.addresses.items[i]);
        self->ttl = WEFT_MIN(self->ttl, reply.ttl);
        self->answered++;
        review(self);
    }
    weft_gather_stop(gather);
}

static void on_result(weft_call *call)
{
    question *asked = call->taker.context;
    weft_response *response = call->response;
    weft_body *body = NULL;
    call->response = NULL;
    if (!asked) {
        /* The lookup was withdrawn. */
    } else if (!response) {
        fail(asked->lookup, weft_error_retain(call->error));
    } else if (response->status / 100 != 2) {
        fail(asked->lookup,
             weft_error_with_cause(
                 weft_error_format(WEFT_ERR_DNS, "the server answered %d", response->status),
                 WEFT_CAUSE_HTTP_STATUS, response->status));
    } else if (weft_body_new_source(WEFT_ABSENT, -1, weft_response_body(response), &body) < 0) {
        fail(asked->lookup, weft_error_nomem());
    } else {
        weft_gather_start(&asked->reply, call->scope.loop, body, MAX_REPLY_BYTES, on_reply);
    }
    weft_body_release(body);
    weft_response_release(response);
}

static void put_question(lookup *self, question *asked, uint16_t type)
{
    const doh *resolver = self->resolver;
    asked->lookup = self;
    if (!weft_dns_query_write(&asked->query, self->host, type)) {
        fail(self, weft_error_format(WEFT_ERR_DNS, "it has an empty or too long label or name"));
    } else if (asked->query.failed || !(asked->call = weft_doh_server_call(
                                            resolver->server, resolver->url, resolver->flags,
                                            weft_buffer_slice(&asked->query)))) {
        fail(self, weft_error_nomem());
    } else {
        asked->call->taker.context = asked;
        weft_call_open(asked->call, on_result);
        weft_stage_enter(asked->call);
    }
}

/* Such names belong to the local network, and a public server is not to learn them. */
static bool is_private(const doh *resolver, weft_slice host)
{
    char name[256];
    host = weft_host_without_dot(host);
    return host.length < sizeof name &&
           (!memchr(host.data, '.', host.length) || weft_host_within(host, WEFT_TEXT("local")) ||
            (resolver->suffixes &&
             psl_is_public_suffix2(resolver->suffixes, weft_slice_copy_to(name, host).data,
                                   PSL_TYPE_ICANN)));
}

static void start(weft_task *task)
{
    lookup *self = WEFT_OWNER(task, lookup, start);
    const doh *resolver = self->resolver;
    if (weft_host_within(self->host, WEFT_TEXT("localhost"))) {
        conclude(self, &(weft_answer){0});
    } else if (!(resolver->flags & WEFT_DOH_PRIVATE_NAMES) && is_private(resolver, self->host)) {
        self->error = weft_error_format(
            WEFT_ERR_DNS, "%.*s is in no registrable domain, so it is not resolved over HTTPS",
            WEFT_SHOW(self->host));
        finish(&self->finish);
    } else if (weft_doh_server_recall(resolver->server, self->host, &self->addresses)) {
        finish(&self->finish);
    } else {
        put_question(self, &self->questions[0], WEFT_DNS_A);
        put_question(self, &self->questions[1], WEFT_DNS_AAAA);
    }
}

static void *ask(weft_resolver *base, weft_loop *loop, weft_scope *sponsor, weft_slice host,
                 weft_answer_fn *on_answer, void *context)
{
    (void)sponsor;
    doh *resolver = WEFT_OWNER(base, doh, resolver);
    lookup *self = weft_doh_server_join(resolver->server, loop) ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (lookup){.resolver = resolver,
                     .loop = loop,
                     .host = host,
                     .on_answer = on_answer,
                     .context = context,
                     .start.run = start,
                     .finish.run = finish,
                     .patience.fire = on_patience,
                     .ttl = UINT32_MAX};
    weft_loop_post(loop, &self->start);
    return self;
}

/* ---- The resolver's life */

static void destroy(weft_resolver *base)
{
    doh *resolver = WEFT_OWNER(base, doh, resolver);
    if (resolver->server)
        weft_client_release(&resolver->server->client);
    weft_url_release(resolver->url);
    psl_free(resolver->suffixes);
    free(resolver);
}

static weft_resolver *bind_to(weft_resolver *base, const weft_network *theirs);

static doh *doh_new(weft_url *url, weft_slice bootstrap, uint32_t flags)
{
    static const weft_resolver_ops ops = {ask, withdraw, destroy, bind_to};
    doh *resolver = malloc(sizeof *resolver + bootstrap.length + 1);
    if (resolver) {
        *resolver = (doh){{1, &ops}, weft_url_retain(url), flags};
        weft_slice_copy_to(resolver->bootstrap, bootstrap);
    }
    return resolver;
}

/* The server is the user's own choice, so the rule for untrusted URLs does not bind it. */
static weft_network *network_to_server(const doh *resolver, const weft_network *theirs)
{
    weft_network *network = weft_network_copy(theirs);
    if (!network)
        return NULL;
    weft_network_set_resolver(network, NULL);
    network->public_only = false;
    if (resolver->bootstrap[0])
        weft_network_add_override(network, resolver->url->host, resolver->url->port,
                                  weft_str(resolver->bootstrap));
    weft_error *error = weft_network_seal(network);
    if (!error)
        return network;
    weft_error_release(error);
    weft_network_release(network);
    return NULL;
}

static weft_resolver *bind_to(weft_resolver *base, const weft_network *theirs)
{
    const doh *model = WEFT_OWNER(base, doh, resolver);
    doh *bound = doh_new(model->url, weft_str(model->bootstrap), model->flags);
    weft_network *network = bound ? network_to_server(bound, theirs) : NULL;
    if (network && (bound->server = weft_doh_server_new(network))) {
        bound->suffixes = psl_latest(NULL);
        return &bound->resolver;
    }
    if (bound)
        destroy(&bound->resolver);
    return NULL;
}

void weft_client_builder_set_doh(weft_client_builder *builder, weft_slice text,
                                 weft_slice bootstrap, uint32_t flags)
{
    weft_network *network = weft_client_builder_network(builder);
    weft_url *url = NULL;
    weft_error *error = NULL;
    doh *resolver = NULL;
    if (!network)
        return;
    if (flags & ~(uint32_t)(WEFT_DOH_POST | WEFT_DOH_PRIVATE_NAMES))
        error = weft_error_format(WEFT_ERR_INVALID, "%#x has an unknown WEFT_DOH_ bit", flags);
    else if (bootstrap.length > 0 && !weft_addresses_parse(bootstrap, &(weft_addresses){0}))
        error = weft_error_format(WEFT_ERR_INVALID, "\"%.*s\" is not a list of IP addresses",
                                  WEFT_SHOW(bootstrap));
    else if (text.data && weft_url_parse(text, NULL, &url, &error) == WEFT_OK &&
             !(resolver = doh_new(url, bootstrap, flags)))
        error = weft_error_nomem();
    weft_url_release(url);
    weft_client_builder_fail(builder, error);
    weft_network_set_resolver(network, resolver ? &resolver->resolver : NULL);
}
