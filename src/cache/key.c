#include "cache/key.h"

#include "cache/content.h"

weft_url *weft_cache_url_of(weft_url *url)
{
    if (url->username.length == 0 && url->password.length == 0 && !url->fragment.data)
        return weft_url_retain(url);
    weft_buffer text = {0};
    weft_buffer_append(&text, url->secure ? WEFT_TEXT("https://") : WEFT_TEXT("http://"));
    weft_buffer_append(&text, url->authority);
    weft_url *bare = NULL;
    if (weft_buffer_append(&text, url->target))
        weft_url_parse(weft_buffer_slice(&text), NULL, &bare, NULL);
    weft_buffer_free(&text);
    return bare;
}

/* The length keeps one part from passing for two. */
static void append_part(weft_buffer *owner, char kind, weft_slice value)
{
    weft_buffer_reserve(owner, value.length + 5);
    weft_buffer_append_byte(owner, kind);
    weft_number_append(owner, value.length, 4);
    weft_buffer_append(owner, value);
}

static void append_owner(weft_buffer *owner, const weft_request *request, weft_slice realm)
{
    const weft_fields *fields = &request->fields;
    if (realm.length > 0)
        append_part(owner, 'r', realm);
    weft_slice host = weft_fields_get(fields, WEFT_FIELD_HOST);
    if (host.data && !weft_slice_equal(host, request->url->authority))
        append_part(owner, 'h', host);
    if (request->cache_partition.data)
        append_part(owner, 'p', request->cache_partition);
    else if (fields->present & WEFT_BIT(AUTHORIZATION))
        for (uint32_t i = 0; i < fields->count; i++)
            if (fields->items[i].reserved == WEFT_FIELD_AUTHORIZATION)
                append_part(owner, 'a', fields->items[i].value);
}

static bool complete(weft_cache_key *key)
{
    if (key->url && !key->owner.failed)
        return true;
    weft_cache_key_free(key);
    return false;
}

bool weft_cache_key_init(weft_cache_key *key, weft_request *request, weft_slice realm)
{
    *key = (weft_cache_key){
        .url = weft_cache_url_of(request->cache_url ? request->cache_url : request->url),
        .request = weft_request_retain(request),
    };
    append_owner(&key->owner, request, realm);
    return complete(key);
}

bool weft_cache_key_copy(weft_cache_key *copy, const weft_cache_key *key)
{
    *copy = (weft_cache_key){.url = weft_url_retain(key->url),
                             .request = weft_request_retain(key->request)};
    if (weft_buffer_length(&key->owner) > 0)
        weft_buffer_append(&copy->owner, weft_buffer_slice(&key->owner));
    return complete(copy);
}

void weft_cache_key_free(weft_cache_key *key)
{
    weft_url_release(key->url);
    weft_request_release(key->request);
    weft_buffer_free(&key->owner);
    *key = (weft_cache_key){0};
}

/* One walk both writes a variant and, without allocating, compares against one. */
typedef struct variant_walk {
    weft_buffer *out;
    weft_slice expected;
    bool differs;
} variant_walk;

static void emit(variant_walk *walk, weft_slice text, bool fold_case)
{
    if (!walk->out) {
        weft_slice next = weft_slice_take(&walk->expected, text.length);
        walk->differs |=
            !weft_slice_equal(next, text) && !(fold_case && weft_slice_equal_nocase(next, text));
    } else if (fold_case) {
        for (size_t i = 0; i < text.length; i++)
            weft_buffer_append_byte(walk->out, weft_to_lower(text.data[i]));
    } else {
        weft_buffer_append(walk->out, text);
    }
}

/* The separators are bytes that no field holds. An empty field differs from an absent one. */
static void emit_field(variant_walk *walk, weft_slice name, const weft_fields *request)
{
    bool caseless = weft_slice_equal_nocase(name, WEFT_TEXT("accept-encoding")) ||
                    weft_slice_equal_nocase(name, WEFT_TEXT("accept-language"));
    bool present = false;
    emit(walk, name, true);
    for (uint32_t i = 0; i < request->count; i++) {
        if (!weft_slice_equal_nocase(request->items[i].name, name))
            continue;
        present = true;
        for (weft_slice list = request->items[i].value, item; weft_slice_next_item(&list, &item);) {
            emit(walk, WEFT_TEXT("\r"), false);
            emit(walk, item, caseless);
        }
    }
    emit(walk, present ? WEFT_TEXT("\n") : WEFT_TEXT("\f"), false);
}

static void emit_variant(variant_walk *walk, const weft_fields *response,
                         const weft_fields *request)
{
    weft_fields_cursor cursor = {0};
    for (weft_slice name; weft_fields_next_item(response, WEFT_FIELD_VARY, &cursor, &name);)
        emit_field(walk, name, request);
}

bool weft_variant_append(weft_buffer *out, const weft_fields *response, const weft_fields *request)
{
    emit_variant(&(variant_walk){.out = out}, response, request);
    return !out->failed;
}

bool weft_variant_matches(weft_slice variant, const weft_fields *response,
                          const weft_fields *request)
{
    if (variant.length == 0)
        return true;
    variant_walk walk = {.expected = variant};
    emit_variant(&walk, response, request);
    return !walk.differs && walk.expected.length == 0;
}
