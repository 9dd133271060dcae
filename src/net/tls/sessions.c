#include "net/tls/sessions.h"

enum {
    MAX_ORIGINS = 256,
    SESSIONS_PER_ORIGIN = 4
};

typedef struct origin {
    weft_map_node node;
    weft_link link;
    size_t count;
    weft_session sessions[SESSIONS_PER_ORIGIN]; /* Oldest first. */
    weft_fingerprint fingerprint;
    weft_peer *verdict;
    uint16_t port;
    char host[];
} origin;

void weft_session_free(weft_session session)
{
    SSL_SESSION_free(session.ticket);
    weft_peer_release(session.peer);
}

void weft_sessions_init(weft_sessions *sessions)
{
    *sessions = (weft_sessions){.mutex = PTHREAD_MUTEX_INITIALIZER};
    weft_list_init(&sessions->by_age);
}

static void drop_oldest(weft_sessions *sessions)
{
    origin *oldest = WEFT_OWNER(weft_list_pop(&sessions->by_age), origin, link);
    weft_map_remove(&sessions->origins, &oldest->node);
    for (size_t i = 0; i < oldest->count; i++)
        weft_session_free(oldest->sessions[i]);
    weft_peer_release(oldest->verdict);
    free(oldest);
}

void weft_sessions_free(weft_sessions *sessions)
{
    while (!weft_list_empty(&sessions->by_age))
        drop_oldest(sessions);
    weft_map_free(&sessions->origins);
    pthread_mutex_destroy(&sessions->mutex);
}

static uint64_t hash_of(const weft_sessions *sessions, weft_slice host, uint16_t port)
{
    return weft_hash(host, (uintptr_t)sessions + port);
}

static origin *find(weft_sessions *sessions, weft_slice host, uint16_t port)
{
    weft_map_node *node = weft_map_find(&sessions->origins, hash_of(sessions, host, port));
    for (; node; node = weft_map_find_next(node)) {
        origin *found = WEFT_OWNER(node, origin, node);
        if (found->port == port && weft_slice_equal(weft_str(found->host), host))
            return found;
    }
    return NULL;
}

static origin *add(weft_sessions *sessions, weft_slice host, uint16_t port)
{
    origin *added = calloc(1, sizeof *added + host.length + 1);
    if (!added)
        return NULL;
    if (sessions->origins.count == MAX_ORIGINS)
        drop_oldest(sessions);
    added->port = port;
    weft_slice_copy_to(added->host, host);
    weft_map_insert(&sessions->origins, &added->node, hash_of(sessions, host, port));
    return added;
}

/* Makes the origin the newest. NULL without memory. */
static origin *touch(weft_sessions *sessions, weft_slice host, uint16_t port)
{
    origin *home = find(sessions, host, port);
    if (!home && !(home = add(sessions, host, port)))
        return NULL;
    weft_link_remove(&home->link);
    weft_list_append(&sessions->by_age, &home->link);
    return home;
}

void weft_sessions_put(weft_sessions *sessions, weft_slice host, uint16_t port,
                       weft_session session)
{
    weft_session dropped = session;
    pthread_mutex_lock(&sessions->mutex);
    origin *home = touch(sessions, host, port);
    if (home) {
        dropped = (weft_session){0};
        if (home->count == SESSIONS_PER_ORIGIN) {
            dropped = home->sessions[0];
            memmove(home->sessions, home->sessions + 1, --home->count * sizeof session);
        }
        home->sessions[home->count++] = session;
    }
    pthread_mutex_unlock(&sessions->mutex);
    weft_session_free(dropped);
}

weft_session weft_sessions_take(weft_sessions *sessions, weft_slice host, uint16_t port)
{
    pthread_mutex_lock(&sessions->mutex);
    origin *home = find(sessions, host, port);
    weft_session session =
        home && home->count > 0 ? home->sessions[--home->count] : (weft_session){0};
    pthread_mutex_unlock(&sessions->mutex);
    return session;
}

void weft_sessions_put_verdict(weft_sessions *sessions, weft_slice host, uint16_t port,
                               const weft_fingerprint *fingerprint, weft_peer *peer)
{
    pthread_mutex_lock(&sessions->mutex);
    origin *home = touch(sessions, host, port);
    if (home) {
        weft_peer_release(home->verdict);
        home->verdict = weft_peer_retain(peer);
        home->fingerprint = *fingerprint;
    }
    pthread_mutex_unlock(&sessions->mutex);
}

weft_peer *weft_sessions_find_verdict(weft_sessions *sessions, weft_slice host, uint16_t port,
                                      const weft_fingerprint *fingerprint)
{
    pthread_mutex_lock(&sessions->mutex);
    origin *home = find(sessions, host, port);
    bool same = home && memcmp(&home->fingerprint, fingerprint, sizeof *fingerprint) == 0;
    weft_peer *peer = same ? weft_peer_retain(home->verdict) : NULL;
    pthread_mutex_unlock(&sessions->mutex);
    return peer;
}
