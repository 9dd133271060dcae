#include "http/source.h"

#include <inttypes.h>

#include "call/queue.h"

#define MOST_RESERVED (4 * WEFT_MIB)

void weft_source_init(weft_source *source, const weft_source_ops *ops, weft_source *upstream,
                      int64_t length)
{
    *source = (weft_source){
        .refs = 1, .ops = ops, .upstream = upstream, .length = length, .limit = UINT64_MAX};
}

void weft_source_deinit(weft_source *source)
{
    weft_source_release(source->upstream);
    weft_error_release(source->error);
    if (source->trailers) {
        weft_fields_free(source->trailers);
        free(source->trailers);
    }
    weft_buffer_free(&source->whole);
}

weft_source *weft_source_retain(weft_source *source)
{
    if (source)
        weft_refs_add(&source->refs);
    return source;
}

void weft_source_release(weft_source *source)
{
    if (source && weft_refs_drop(&source->refs))
        source->ops->destroy(source);
}

weft_status weft_source_fail(weft_source *source, weft_error *error)
{
    if (source->of_response) {
        if (error->phase == WEFT_PHASE_NONE)
            error = weft_error_with_phase(error, WEFT_PHASE_RESPONSE_BODY);
        error = weft_error_with_delivery(error, WEFT_DELIVERY_MAYBE_PROCESSED);
    }
    weft_error_keep_first(&source->error, error);
    source->exhausted = false;
    return source->error->kind;
}

static weft_status fail_for_size(weft_source *source, uint64_t limit)
{
    return weft_source_fail(
        source, weft_error_format(WEFT_ERR_LIMIT,
                                  "the body is larger than the limit of %" PRIu64 " bytes", limit));
}

/* Whatever kind of source it is, a body of the wrong length never ends as a success. */
static weft_status check_position(weft_source *source)
{
    if (source->position > source->limit)
        return fail_for_size(source, source->limit);
    uint64_t length = (uint64_t)source->length;
    if (source->length < 0 ||
        (source->exhausted ? source->position == length : source->position <= length))
        return WEFT_OK;
    return weft_source_fail(
        source,
        weft_error_format(WEFT_ERR_BODY, "the body is %s than its declared %" PRIu64 " bytes",
                          source->position < length ? "shorter" : "longer", length));
}

static weft_status pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    for (*piece = WEFT_ABSENT; piece->length == 0;) {
        if (source->error)
            return source->error->kind;
        if (source->exhausted)
            return WEFT_END;
        weft_status status = source->ops->pull(source, wait, piece);
        if (status != WEFT_OK)
            *piece = WEFT_ABSENT;
        if (status == WEFT_AGAIN)
            return status;
        if (status < 0)
            return source->error ? source->error->kind
                                 : weft_source_fail(source, weft_error_from_status(status));
        source->exhausted |= status == WEFT_END;
        source->position += piece->length;
        if (check_position(source) != WEFT_OK)
            *piece = WEFT_ABSENT;
    }
    return WEFT_OK;
}

static weft_status pull_all(weft_source *source, uint64_t max_bytes, weft_wait *wait,
                            weft_slice *content)
{
    weft_buffer *whole = &source->whole;
    if (!source->error && source->length >= 0 &&
        (uint64_t)source->length - source->position + weft_buffer_length(whole) > max_bytes)
        return fail_for_size(source, max_bytes);
    weft_slice piece;
    weft_status status;
    while ((status = pull(source, wait, &piece)) == WEFT_OK) {
        if (weft_buffer_length(whole) + piece.length > max_bytes)
            return fail_for_size(source, max_bytes);
        if (source->exhausted && source->terminated && !whole->memory) {
            *content = piece;
            return WEFT_OK;
        }
        /* This spares the copies of growing, and pages cost nothing until they are written. */
        if (!whole->memory && source->length > 0)
            weft_buffer_reserve(
                whole, (size_t)WEFT_MIN((uint64_t)source->length - source->position + piece.length,
                                        MOST_RESERVED));
        if (!weft_buffer_append(whole, piece))
            return weft_source_fail(source, weft_error_nomem());
    }
    if (status != WEFT_END)
        return status;
    *content = weft_buffer_text(whole);
    return WEFT_OK;
}

static bool claim(weft_source *source, weft_slice *out)
{
    *out = WEFT_ABSENT;
    return source && !atomic_exchange_explicit(&source->reading, true, memory_order_acquire);
}

static weft_status unclaim(weft_source *source, weft_status status)
{
    atomic_store_explicit(&source->reading, false, memory_order_release);
    return status;
}

weft_status weft_source_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    return claim(source, piece) ? unclaim(source, pull(source, wait, piece)) : WEFT_ERR_STATE;
}

weft_status weft_source_pull_upstream(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    weft_status status = weft_source_pull(source->upstream, wait, piece);
    if (status >= 0)
        return status;
    return weft_source_fail(source, weft_source_failure(source->upstream, status));
}

weft_error *weft_source_failure(weft_source *source, weft_status status)
{
    if (status == WEFT_ERR_STATE)
        return weft_error_format(status, "the body is being read by another thread");
    return weft_error_retain(source->error);
}

weft_status weft_source_read(weft_source *source, weft_slice *piece)
{
    return weft_source_pull(source, NULL, piece);
}

weft_status weft_source_try_read(weft_source *source, weft_queue *queue, uint64_t tag,
                                 weft_slice *piece)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return weft_source_pull(source, &wait.wait, piece);
}

weft_status weft_source_read_all(weft_source *source, uint64_t max_bytes, weft_slice *content)
{
    return claim(source, content) ? unclaim(source, pull_all(source, max_bytes, NULL, content))
                                  : WEFT_ERR_STATE;
}

weft_status weft_source_try_read_all(weft_source *source, uint64_t max_bytes, weft_queue *queue,
                                     uint64_t tag, weft_slice *content)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return claim(source, content)
               ? unclaim(source, pull_all(source, max_bytes, &wait.wait, content))
               : WEFT_ERR_STATE;
}

bool weft_source_exhausted(const weft_source *source)
{
    return source && source->exhausted;
}

int64_t weft_source_length(const weft_source *source)
{
    return source ? source->length : -1;
}

const weft_header *weft_source_trailers(const weft_source *source, size_t *count)
{
    *count = 0;
    for (source = weft_source_exhausted(source) ? source : NULL; source;
         source = source->upstream) {
        if (source->trailers) {
            *count = source->trailers->count;
            return source->trailers->items;
        }
    }
    return NULL;
}

weft_error *weft_source_error(const weft_source *source)
{
    return source ? source->error : NULL;
}

typedef struct memory_source {
    weft_source source;
    weft_slice bytes;
    void *owner;
    void (*release)(void *owner);
} memory_source;

static weft_status pull_memory(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    (void)wait;
    *piece = WEFT_OWNER(source, memory_source, source)->bytes;
    source->exhausted = true;
    return WEFT_OK;
}

static void destroy_memory(weft_source *source)
{
    memory_source *self = WEFT_OWNER(source, memory_source, source);
    if (self->release)
        self->release(self->owner);
    weft_source_deinit(source);
    free(self);
}

weft_source *weft_source_new_memory(weft_slice bytes, void *owner, void (*release)(void *owner))
{
    static const weft_source_ops ops = {pull_memory, destroy_memory};
    memory_source *self = malloc(sizeof *self);
    if (!self) {
        if (release)
            release(owner);
        return NULL;
    }
    weft_source_init(&self->source, &ops, NULL, (int64_t)bytes.length);
    self->bytes = bytes;
    self->owner = owner;
    self->release = release;
    return &self->source;
}
