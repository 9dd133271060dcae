#include "http/cookie/store.h"

/* It exists while it has cookies. */
typedef struct cookie_domain {
    weft_map_node node;
    weft_list by_use;
    size_t count, length;
    char name[];
} cookie_domain;

typedef struct stored_cookie {
    weft_cookie cookie;
    uint64_t created;
    cookie_domain *domain;
    weft_map_node in_identities, in_secure;
    weft_heap_node in_expiries;
    weft_link in_store, in_domain;
    char text[];
} stored_cookie;

static uint64_t hash_domain(const weft_cookie_store *store, weft_slice name)
{
    return weft_hash(name, (uintptr_t)store);
}

static uint64_t hash_identity(const weft_cookie_store *store, const weft_cookie *cookie)
{
    return weft_hash(cookie->name, weft_hash(cookie->path, hash_domain(store, cookie->domain)));
}

/* Two domains that can see each other's cookies end in the same two labels. */
static uint64_t hash_secure(const weft_cookie_store *store, const weft_cookie *cookie)
{
    weft_slice site = cookie->domain;
    size_t start = site.length - 1;
    for (int dots = 0; start > 0; start--)
        if (site.data[start - 1] == '.' && ++dots == 2)
            break;
    weft_slice_take(&site, start);
    return weft_hash(cookie->name, hash_domain(store, site));
}

static cookie_domain *find_domain(const weft_cookie_store *store, weft_slice name)
{
    weft_map_node *node = weft_map_find(&store->domains, hash_domain(store, name));
    for (; node; node = weft_map_find_next(node)) {
        cookie_domain *domain = WEFT_OWNER(node, cookie_domain, node);
        if (weft_slice_equal((weft_slice){domain->name, domain->length}, name))
            return domain;
    }
    return NULL;
}

static cookie_domain *ensure_domain(weft_cookie_store *store, weft_slice name)
{
    cookie_domain *domain = find_domain(store, name);
    if (domain)
        return domain;
    domain = malloc(sizeof *domain + name.length + 1);
    if (!domain)
        return NULL;
    *domain = (cookie_domain){.length = name.length};
    weft_slice_copy_to(domain->name, name);
    weft_list_init(&domain->by_use);
    weft_map_insert(&store->domains, &domain->node, hash_domain(store, name));
    return domain;
}

static stored_cookie *find_twin(const weft_cookie_store *store, const weft_cookie *cookie)
{
    weft_map_node *node = weft_map_find(&store->identities, hash_identity(store, cookie));
    for (; node; node = weft_map_find_next(node)) {
        stored_cookie *stored = WEFT_OWNER(node, stored_cookie, in_identities);
        if (weft_slice_equal(stored->cookie.name, cookie->name) &&
            weft_slice_equal(stored->cookie.domain, cookie->domain) &&
            weft_slice_equal(stored->cookie.path, cookie->path) &&
            !((stored->cookie.flags ^ cookie->flags) & WEFT_COOKIE_SUBDOMAINS))
            return stored;
    }
    return NULL;
}

static void mark_used(weft_cookie_store *store, stored_cookie *stored)
{
    weft_link_remove(&stored->in_store);
    weft_link_remove(&stored->in_domain);
    weft_list_append(&store->by_use, &stored->in_store);
    weft_list_append(&stored->domain->by_use, &stored->in_domain);
}

static void insert(weft_cookie_store *store, stored_cookie *stored)
{
    const weft_cookie *cookie = &stored->cookie;
    weft_map_insert(&store->identities, &stored->in_identities, hash_identity(store, cookie));
    if (cookie->flags & WEFT_COOKIE_SECURE)
        weft_map_insert(&store->secure, &stored->in_secure, hash_secure(store, cookie));
    if (cookie->expires_at != 0)
        weft_heap_insert(&store->expiries, &stored->in_expiries, cookie->expires_at);
    mark_used(store, stored);
    stored->domain->count++;
}

static void discard(weft_cookie_store *store, stored_cookie *stored)
{
    weft_map_remove(&store->identities, &stored->in_identities);
    if (stored->cookie.flags & WEFT_COOKIE_SECURE)
        weft_map_remove(&store->secure, &stored->in_secure);
    weft_heap_remove(&store->expiries, &stored->in_expiries);
    weft_link_remove(&stored->in_store);
    weft_link_remove(&stored->in_domain);
    if (--stored->domain->count == 0) {
        weft_map_remove(&store->domains, &stored->domain->node);
        free(stored->domain);
    }
    free(stored);
}

static stored_cookie *choose_victim(const weft_cookie_store *store, const cookie_domain *domain)
{
    if (domain->count > WEFT_COOKIES_PER_DOMAIN) {
        /* Secure cookies go last, or http could flush one out and then forge it. */
        WEFT_EACH (link, &domain->by_use) {
            stored_cookie *stored = WEFT_OWNER(link, stored_cookie, in_domain);
            if (!(stored->cookie.flags & WEFT_COOKIE_SECURE))
                return stored;
        }
        return WEFT_OWNER(domain->by_use.ends.next, stored_cookie, in_domain);
    }
    if (store->identities.count > WEFT_COOKIES_PER_JAR)
        return WEFT_OWNER(store->by_use.ends.next, stored_cookie, in_store);
    return NULL;
}

void weft_cookie_store_init(weft_cookie_store *store)
{
    *store = (weft_cookie_store){0};
    weft_list_init(&store->by_use);
}

void weft_cookie_store_clear(weft_cookie_store *store)
{
    WEFT_EACH_SAFE (link, &store->by_use)
        free(WEFT_OWNER(link, stored_cookie, in_store));
    for (weft_map_node *node = weft_map_after(&store->domains, NULL), *next; node; node = next) {
        next = weft_map_after(&store->domains, node);
        free(WEFT_OWNER(node, cookie_domain, node));
    }
    weft_map_free(&store->identities);
    weft_map_free(&store->domains);
    weft_map_free(&store->secure);
    weft_cookie_store_init(store);
}

void weft_cookie_store_expire(weft_cookie_store *store, int64_t now)
{
    while (store->expiries.least && store->expiries.least->key <= now)
        discard(store, WEFT_OWNER(store->expiries.least, stored_cookie, in_expiries));
}

bool weft_cookie_store_put(weft_cookie_store *store, const weft_cookie *cookie, bool evict)
{
    stored_cookie *stored = malloc(sizeof *stored + weft_cookie_text_size(cookie));
    cookie_domain *domain = stored ? ensure_domain(store, cookie->domain) : NULL;
    if (!domain) {
        free(stored);
        return false;
    }
    stored_cookie *twin = find_twin(store, cookie);
    *stored = (stored_cookie){.created = twin ? twin->created : store->created++, .domain = domain};
    stored->cookie = weft_cookie_copy(cookie, stored->text);
    insert(store, stored);
    stored_cookie *victim = twin || !evict ? twin : choose_victim(store, domain);
    if (victim)
        discard(store, victim);
    return true;
}

void weft_cookie_store_remove(weft_cookie_store *store, const weft_cookie *cookie)
{
    stored_cookie *twin = find_twin(store, cookie);
    if (twin)
        discard(store, twin);
}

bool weft_cookie_store_shadows_secure(const weft_cookie_store *store, const weft_cookie *cookie)
{
    weft_map_node *node = weft_map_find(&store->secure, hash_secure(store, cookie));
    for (; node; node = weft_map_find_next(node)) {
        const weft_cookie *secure = &WEFT_OWNER(node, stored_cookie, in_secure)->cookie;
        if (weft_slice_equal(secure->name, cookie->name) &&
            weft_cookie_path_matches(cookie->path, secure->path) &&
            (weft_cookie_domain_matches(secure->domain, cookie->domain) ||
             weft_cookie_domain_matches(cookie->domain, secure->domain)))
            return true;
    }
    return false;
}

static void select_one(weft_buffer *out, const weft_cookie *cookie)
{
    weft_buffer_append(out, (weft_slice){(const char *)&cookie, sizeof(const weft_cookie *)});
}

static void select_in_domain(const weft_cookie_store *store, weft_slice name, const weft_url *url,
                             weft_buffer *out)
{
    cookie_domain *domain = name.length <= WEFT_COOKIE_MAX_DOMAIN ? find_domain(store, name) : NULL;
    if (!domain)
        return;
    WEFT_EACH (link, &domain->by_use) {
        const weft_cookie *cookie = &WEFT_OWNER(link, stored_cookie, in_domain)->cookie;
        if ((name.length == url->host.length || cookie->flags & WEFT_COOKIE_SUBDOMAINS) &&
            (url->secure || !(cookie->flags & WEFT_COOKIE_SECURE)) &&
            weft_cookie_path_matches(url->path, cookie->path))
            select_one(out, cookie);
    }
}

static stored_cookie *selected(const void *item)
{
    return WEFT_OWNER(*(weft_cookie *const *)item, stored_cookie, cookie);
}

static int older_first(const void *a, const void *b)
{
    uint64_t first = selected(a)->created;
    uint64_t second = selected(b)->created;
    return (first > second) - (first < second);
}

static int longer_path_first(const void *a, const void *b)
{
    int order = (int)selected(b)->cookie.path.length - (int)selected(a)->cookie.path.length;
    return order != 0 ? order : older_first(a, b);
}

bool weft_cookie_store_select(weft_cookie_store *store, const weft_url *url,
                              weft_cookie_selection *selection)
{
    weft_buffer out = {0};
    if (url) {
        weft_slice name = url->host;
        weft_slice label;
        do
            select_in_domain(store, name, url, &out);
        while (url->host_kind == WEFT_HOST_NAME && weft_slice_cut(&name, '.', &label));
    } else {
        WEFT_EACH (link, &store->by_use)
            select_one(&out, &WEFT_OWNER(link, stored_cookie, in_store)->cookie);
    }
    size_t size = sizeof(const weft_cookie *);
    *selection = (weft_cookie_selection){(void *)out.memory, weft_buffer_length(&out) / size, out};
    if (selection->count > 1)
        qsort((void *)selection->items, selection->count, size,
              url ? longer_path_first : older_first);
    for (size_t i = 0; url && i < selection->count; i++)
        mark_used(store, selected((const void *)&selection->items[i]));
    return !out.failed;
}
