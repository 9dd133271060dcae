#include "net/dns.h"

#include <errno.h>
#include <netdb.h>

#include "net/host.h"

#define CACHE_DURATION (30 * WEFT_SECOND)

enum {
    CACHE_CAPACITY = 1024
};

/* In flight, and afterwards in the cache if the system gave the answer. */
typedef struct weft_lookup {
    weft_map_node node;
    weft_dns *dns; /* NULL once it has been freed under a running job. */
    weft_loop *loop;
    weft_list waits;
    void *asked; /* The resolver's own query. */
    weft_job job;

    weft_link cached;
    int64_t expires_at;
    weft_endpoint *addresses;
    size_t address_count;

    weft_dns_query query;
    char host[];
} weft_lookup;

void weft_addresses_add(weft_addresses *addresses, const weft_endpoint *endpoint)
{
    size_t same_version = 0;
    for (size_t i = 0; i < addresses->count; i++) {
        if (weft_slice_equal(weft_endpoint_bytes(&addresses->items[i]),
                             weft_endpoint_bytes(endpoint)))
            return;
        same_version += addresses->items[i].any.sa_family == endpoint->any.sa_family;
    }
    if (same_version < WEFT_MAX_ADDRESSES)
        addresses->items[addresses->count++] = *endpoint;
}

void weft_dns_init(weft_dns *dns, weft_loop *loop)
{
    *dns = (weft_dns){.loop = loop};
    weft_list_init(&dns->cached);
}

static void free_lookup(weft_lookup *lookup)
{
    weft_resolver_release(lookup->query.resolver);
    free(lookup->addresses);
    free(lookup);
}

static void drop(weft_lookup *lookup)
{
    if (lookup->dns) {
        weft_map_remove(&lookup->dns->lookups, &lookup->node);
        lookup->dns->cached_count -= weft_link_listed(&lookup->cached);
        weft_link_remove(&lookup->cached);
    }
    free_lookup(lookup);
}

void weft_dns_free(weft_dns *dns)
{
    weft_map_node *next = weft_map_after(&dns->lookups, NULL);
    while (next) {
        weft_lookup *lookup = WEFT_OWNER(next, weft_lookup, node);
        next = weft_map_after(&dns->lookups, next);
        if (weft_link_listed(&lookup->cached))
            drop(lookup);
        else
            lookup->dns = NULL;
    }
    weft_map_free(&dns->lookups);
}

static weft_lookup *find(weft_dns *dns, const weft_dns_query *query)
{
    weft_map_node *node = weft_map_find(&dns->lookups, weft_hash(query->host, (uintptr_t)dns));
    for (; node; node = weft_map_find_next(node)) {
        weft_lookup *lookup = WEFT_OWNER(node, weft_lookup, node);
        if (lookup->query.resolver == query->resolver && lookup->query.family == query->family &&
            weft_slice_equal(lookup->query.host, query->host))
            return lookup;
    }
    return NULL;
}

static bool cache(weft_lookup *lookup, const weft_addresses *addresses)
{
    weft_dns *dns = lookup->dns;
    size_t size = addresses->count * sizeof(weft_endpoint);
    if (!dns || lookup->query.resolver || size == 0 || !(lookup->addresses = malloc(size)))
        return false;
    memcpy(lookup->addresses, addresses->items, size);
    lookup->address_count = addresses->count;
    lookup->expires_at = weft_loop_now(lookup->loop) + CACHE_DURATION;
    if (dns->cached_count == CACHE_CAPACITY)
        drop(WEFT_OWNER(weft_list_first(&dns->cached), weft_lookup, cached));
    weft_list_append(&dns->cached, &lookup->cached);
    dns->cached_count++;
    return true;
}

/* Takes `error`. */
static void finish(weft_lookup *lookup, const weft_addresses *addresses, weft_error *error)
{
    /* Those who are told may ask again or abandon one another, so the lookup is settled first. */
    weft_list waits;
    weft_list_move(&waits, &lookup->waits);
    WEFT_EACH (link, &waits)
        WEFT_OWNER(link, weft_dns_wait, link)->lookup = NULL;
    if (error || !cache(lookup, addresses))
        drop(lookup);

    for (weft_link *link; (link = weft_list_pop(&waits));) {
        weft_dns_wait *wait = WEFT_OWNER(link, weft_dns_wait, link);
        wait->on_resolved(wait, addresses, error);
    }
    weft_error_release(error);
}

/* Blocks. */
static weft_error *call_getaddrinfo(const char *host, int family, weft_addresses *addresses)
{
    struct addrinfo hints = {.ai_family = family, .ai_socktype = SOCK_STREAM}, *found = NULL;
    int code = getaddrinfo(host, NULL, &hints, &found);
    if (code == EAI_MEMORY)
        return weft_error_nomem();
    if (code == EAI_SYSTEM)
        return weft_error_errno(WEFT_ERR_DNS, errno, "could not resolve %s", host);
    if (code != 0)
        return weft_error_with_cause(
            weft_error_format(WEFT_ERR_DNS, "could not resolve %s: %s", host, gai_strerror(code)),
            WEFT_CAUSE_RESOLVER, code);

    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        weft_endpoint endpoint = {0};
        memcpy(&endpoint, each->ai_addr, WEFT_MIN(each->ai_addrlen, sizeof endpoint));
        weft_addresses_add(addresses, &endpoint);
    }
    freeaddrinfo(found);
    return NULL;
}

static void run_system_lookup(weft_job *job)
{
    weft_lookup *lookup = WEFT_OWNER(job, weft_lookup, job);
    weft_loop *loop = lookup->loop;
    weft_addresses addresses = {0};
    weft_error *error = NULL;

    weft_loop_lock(loop);
    if (!weft_list_empty(&lookup->waits)) {
        weft_loop_unlock(loop);
        error = call_getaddrinfo(lookup->host, lookup->query.family, &addresses);
        weft_loop_lock(loop);
    }
    finish(lookup, &addresses, error);
    weft_loop_unlock(loop);
    weft_loop_release(loop);
}

static void ask_system(weft_lookup *lookup)
{
    weft_loop *loop = lookup->loop;
    /* RFC 6761 section 6.3: these names are loopback, and no name server is asked about them. */
    if (weft_host_within(lookup->query.host, WEFT_TEXT("localhost"))) {
        weft_addresses loopback = {.count = 2};
        weft_endpoint_parse(WEFT_TEXT("::1"), &loopback.items[0]);
        weft_endpoint_parse(WEFT_TEXT("127.0.0.1"), &loopback.items[1]);
        finish(lookup, &loopback, NULL);
    } else if (weft_workers_submit(&loop->resolvers, &lookup->job)) {
        weft_loop_retain(loop);
    } else {
        finish(lookup, NULL,
               weft_error_format(WEFT_ERR_SYSTEM, "no thread could be started to resolve %s",
                                 lookup->host));
    }
}

static void on_resolver_answer(void *context, const weft_answer *answer)
{
    weft_lookup *lookup = context;
    lookup->asked = NULL;
    if (answer->error) {
        finish(lookup, NULL, weft_error_retain(answer->error));
        return;
    }
    if (!answer->items) {
        ask_system(lookup);
        return;
    }

    weft_addresses addresses = {0};
    weft_error *error = NULL;
    for (size_t i = 0; i < answer->item_count && !error; i++) {
        weft_endpoint endpoint;
        if (weft_endpoint_parse(answer->items[i], &endpoint))
            weft_addresses_add(&addresses, &endpoint);
        else
            error = weft_error_format(WEFT_ERR_DNS,
                                      "the resolver gave \"%.*s\" for %s, which is no IP address",
                                      WEFT_SHOW(answer->items[i]), lookup->host);
    }
    if (!error && addresses.count == 0)
        error = weft_error_format(WEFT_ERR_DNS, "the resolver has no address for %s", lookup->host);
    finish(lookup, &addresses, error);
}

static weft_lookup *add_lookup(weft_dns *dns, const weft_dns_query *query)
{
    weft_lookup *lookup = malloc(sizeof *lookup + query->host.length + 1);
    if (!lookup)
        return NULL;
    *lookup = (weft_lookup){.dns = dns, .loop = dns->loop, .job.run = run_system_lookup};
    lookup->query = (weft_dns_query){weft_slice_copy_to(lookup->host, query->host), query->family,
                                     weft_resolver_retain(query->resolver)};
    weft_list_init(&lookup->waits);
    weft_map_insert(&dns->lookups, &lookup->node, weft_hash(query->host, (uintptr_t)dns));
    return lookup;
}

static void start(weft_lookup *lookup, weft_scope *sponsor)
{
    weft_resolver *resolver = lookup->query.resolver;
    if (!resolver) {
        ask_system(lookup);
        return;
    }
    lookup->asked = resolver->ops->ask(resolver, lookup->loop, sponsor, lookup->query.host,
                                       on_resolver_answer, lookup);
    if (!lookup->asked)
        finish(lookup, NULL, weft_error_nomem());
}

void weft_dns_resolve(weft_dns *dns, const weft_dns_query *query, weft_scope *sponsor,
                      weft_dns_wait *wait)
{
    weft_lookup *lookup = find(dns, query);
    if (lookup && weft_link_listed(&lookup->cached)) {
        if (weft_loop_now(dns->loop) < lookup->expires_at) {
            weft_addresses addresses = {.count = lookup->address_count};
            memcpy(addresses.items, lookup->addresses, addresses.count * sizeof(weft_endpoint));
            wait->on_resolved(wait, &addresses, NULL);
            return;
        }
        drop(lookup);
        lookup = NULL;
    }

    bool in_flight = lookup != NULL;
    if (!in_flight && !(lookup = add_lookup(dns, query))) {
        wait->on_resolved(wait, NULL, weft_error_nomem());
        return;
    }
    wait->lookup = lookup;
    weft_list_append(&lookup->waits, &wait->link);
    if (!in_flight)
        start(lookup, sponsor);
}

void weft_dns_abandon(weft_dns_wait *wait)
{
    weft_lookup *lookup = wait->lookup;
    wait->lookup = NULL;
    weft_link_remove(&wait->link);
    /* The system's lookup cannot be stopped. It stays listed, so a retry takes no second thread. */
    if (lookup && lookup->asked && weft_list_empty(&lookup->waits)) {
        lookup->query.resolver->ops->withdraw(lookup->asked);
        drop(lookup);
    }
}

void weft_dns_forget(weft_dns *dns, const weft_dns_query *query)
{
    weft_lookup *lookup = find(dns, query);
    if (lookup && weft_link_listed(&lookup->cached))
        drop(lookup);
}
