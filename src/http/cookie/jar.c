#include "http/cookie/jar.h"

#include <time.h>

/* The text of the items follows them. */
struct weft_cookie_list {
    size_t count;
    weft_cookie items[];
};

static int64_t system_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / WEFT_MILLISECOND;
}

weft_status weft_cookie_jar_new(weft_cookie_jar **jar, weft_error **error)
{
    *jar = NULL;
    weft_cookie_jar *made = malloc(sizeof *made);
    if (!made)
        return weft_error_report(error, weft_error_nomem());
    *made = (weft_cookie_jar){.refs = 1,
                              .clock = system_clock,
                              .suffixes = psl_latest(NULL),
                              .mutex = PTHREAD_MUTEX_INITIALIZER};
    weft_cookie_store_init(&made->store);
    if (!made->suffixes) {
        weft_cookie_jar_release(made);
        return weft_error_report(
            error, weft_error_format(WEFT_ERR_FILE, "libpsl found no public suffix list"));
    }
    *jar = made;
    return weft_error_none(error);
}

weft_cookie_jar *weft_cookie_jar_retain(weft_cookie_jar *jar)
{
    if (jar)
        weft_refs_add(&jar->refs);
    return jar;
}

void weft_cookie_jar_release(weft_cookie_jar *jar)
{
    if (!jar || !weft_refs_drop(&jar->refs))
        return;
    weft_cookie_store_clear(&jar->store);
    pthread_mutex_destroy(&jar->mutex);
    psl_free(jar->suffixes);
    free(jar);
}

/* Takes the mutex and gives the time. Nothing in the store has expired by then. */
static int64_t open_store(weft_cookie_jar *jar)
{
    int64_t now = jar->clock();
    pthread_mutex_lock(&jar->mutex);
    weft_cookie_store_expire(&jar->store, now);
    return now;
}

static void close_store(weft_cookie_jar *jar)
{
    pthread_mutex_unlock(&jar->mutex);
}

/* Stores and frees `draft`, unless there is a `problem`. `insecure` says that http sent it. */
static weft_status commit(weft_cookie_jar *jar, weft_cookie_draft *draft, const char *problem,
                          bool insecure, weft_error **error)
{
    bool enough_memory = !draft->domain.failed;
    if (!problem) {
        int64_t now = open_store(jar);
        if (insecure && weft_cookie_store_shadows_secure(&jar->store, &draft->cookie))
            problem = "http may not replace a Secure cookie";
        else if (weft_cookie_expired(&draft->cookie, now))
            weft_cookie_store_remove(&jar->store, &draft->cookie);
        else
            enough_memory = weft_cookie_store_put(&jar->store, &draft->cookie, true);
        close_store(jar);
    }
    weft_buffer_free(&draft->domain);
    if (!enough_memory)
        return weft_error_report(error, weft_error_nomem());
    if (problem)
        return weft_error_report(
            error, weft_error_format(WEFT_ERR_INVALID, "the cookie is refused: %s", problem));
    return weft_error_none(error);
}

weft_status weft_cookie_jar_receive(weft_cookie_jar *jar, const weft_url *url,
                                    weft_slice set_cookie, weft_error **error)
{
    weft_cookie_draft draft = {0};
    const char *problem =
        weft_cookie_draft_parse(&draft, jar->suffixes, set_cookie, url, jar->clock());
    return commit(jar, &draft, problem, !url->secure, error);
}

weft_status weft_cookie_jar_set(weft_cookie_jar *jar, const weft_cookie *cookie, weft_error **error)
{
    weft_cookie_draft draft = {0};
    const char *problem = weft_cookie_draft_adopt(&draft, jar->suffixes, cookie);
    return commit(jar, &draft, problem, false, error);
}

weft_status weft_cookie_jar_remove(weft_cookie_jar *jar, const weft_cookie *cookie,
                                   weft_error **error)
{
    weft_cookie expired = *cookie;
    expired.value = WEFT_TEXT("-"); /* A nameless cookie needs one. */
    expired.value.length = cookie->name.length == 0;
    expired.expires_at = WEFT_COOKIE_EXPIRED;
    return weft_cookie_jar_set(jar, &expired, error);
}

bool weft_cookie_jar_restore(weft_cookie_jar *jar, const weft_cookie *cookie)
{
    int64_t now = open_store(jar);
    bool enough_memory =
        weft_cookie_expired(cookie, now) || weft_cookie_store_put(&jar->store, cookie, false);
    close_store(jar);
    return enough_memory;
}

void weft_cookie_jar_clear(weft_cookie_jar *jar)
{
    open_store(jar);
    weft_cookie_store_clear(&jar->store);
    close_store(jar);
}

void weft_cookie_jar_write_header(weft_cookie_jar *jar, const weft_url *url, weft_buffer *out)
{
    weft_cookie_selection selection;
    open_store(jar);
    out->failed |= !weft_cookie_store_select(&jar->store, url, &selection);
    for (size_t i = 0; i < selection.count; i++) {
        const weft_cookie *cookie = selection.items[i];
        if (i > 0)
            weft_buffer_append(out, WEFT_TEXT("; "));
        weft_buffer_append(out, cookie->name);
        if (cookie->name.length > 0)
            weft_buffer_append_byte(out, '=');
        weft_buffer_append(out, cookie->value);
    }
    close_store(jar);
    weft_buffer_free(&selection.memory);
}

static weft_cookie_list *copy_selection(const weft_cookie_selection *selection)
{
    size_t size = sizeof(weft_cookie_list);
    for (size_t i = 0; i < selection->count; i++)
        size += sizeof(weft_cookie) + weft_cookie_text_size(selection->items[i]);
    weft_cookie_list *list = malloc(size);
    if (!list)
        return NULL;
    list->count = selection->count;
    char *text = (char *)(list->items + list->count);
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = weft_cookie_copy(selection->items[i], text);
        text += weft_cookie_text_size(selection->items[i]);
    }
    return list;
}

weft_status weft_cookie_jar_list(weft_cookie_jar *jar, const weft_url *url, weft_cookie_list **list)
{
    weft_cookie_selection selection;
    open_store(jar);
    bool selected = weft_cookie_store_select(&jar->store, url, &selection);
    *list = selected ? copy_selection(&selection) : NULL;
    close_store(jar);
    weft_buffer_free(&selection.memory);
    return *list ? WEFT_OK : WEFT_ERR_NOMEM;
}

const weft_cookie *weft_cookie_list_items(const weft_cookie_list *list, size_t *count)
{
    *count = list->count;
    return list->items;
}

void weft_cookie_list_release(weft_cookie_list *list)
{
    free(list);
}
