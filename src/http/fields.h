/* A list of header fields and the memory that they live in. */
#ifndef WEFT_HTTP_FIELDS_H
#define WEFT_HTTP_FIELDS_H

#include "base/arena.h"
#include "base/error.h"

/* The names that weft itself looks for. At most 63. */
#define WEFT_KNOWN_FIELDS(X)                                                                       \
    X(ACCEPT_ENCODING, "accept-encoding")                                                          \
    X(AGE, "age")                                                                                  \
    X(AUTHORIZATION, "authorization")                                                              \
    X(CACHE_CONTROL, "cache-control")                                                              \
    X(CONNECTION, "connection")                                                                    \
    X(CONTENT_ENCODING, "content-encoding")                                                        \
    X(CONTENT_LENGTH, "content-length")                                                            \
    X(CONTENT_LOCATION, "content-location")                                                        \
    X(CONTENT_RANGE, "content-range")                                                              \
    X(CONTENT_TYPE, "content-type")                                                                \
    X(COOKIE, "cookie")                                                                            \
    X(DATE, "date")                                                                                \
    X(ETAG, "etag")                                                                                \
    X(EXPECT, "expect")                                                                            \
    X(EXPIRES, "expires")                                                                          \
    X(HOST, "host")                                                                                \
    X(IF_MATCH, "if-match")                                                                        \
    X(IF_MODIFIED_SINCE, "if-modified-since")                                                      \
    X(IF_NONE_MATCH, "if-none-match")                                                              \
    X(IF_RANGE, "if-range")                                                                        \
    X(IF_UNMODIFIED_SINCE, "if-unmodified-since")                                                  \
    X(KEEP_ALIVE, "keep-alive")                                                                    \
    X(LAST_MODIFIED, "last-modified")                                                              \
    X(LOCATION, "location")                                                                        \
    X(PRAGMA, "pragma")                                                                            \
    X(PROXY_AUTHENTICATE, "proxy-authenticate")                                                    \
    X(PROXY_AUTHORIZATION, "proxy-authorization")                                                  \
    X(PROXY_CONNECTION, "proxy-connection")                                                        \
    X(RANGE, "range")                                                                              \
    X(RETRY_AFTER, "retry-after")                                                                  \
    X(SET_COOKIE, "set-cookie")                                                                    \
    X(TE, "te")                                                                                    \
    X(TRANSFER_ENCODING, "transfer-encoding")                                                      \
    X(UPGRADE, "upgrade")                                                                          \
    X(USER_AGENT, "user-agent")                                                                    \
    X(VARY, "vary")                                                                                \
    X(WWW_AUTHENTICATE, "www-authenticate")

/* Kept in each header's `reserved`. */
typedef enum weft_field {
    WEFT_FIELD_OTHER,
#define WEFT_FIELD_ENUMERATOR(id, name) WEFT_FIELD_##id,
    WEFT_KNOWN_FIELDS(WEFT_FIELD_ENUMERATOR)
#undef WEFT_FIELD_ENUMERATOR
} weft_field;

/* A set of known fields is a mask of these. */
#define WEFT_BIT(id) ((uint64_t)1 << WEFT_FIELD_##id)

/* Never forwarded, stored or sent on HTTP/2 (RFC 9110 section 7.6.1). */
#define WEFT_HOP_BY_HOP_FIELDS                                                                     \
    (WEFT_BIT(CONNECTION) | WEFT_BIT(KEEP_ALIVE) | WEFT_BIT(PROXY_CONNECTION) | WEFT_BIT(TE) |     \
     WEFT_BIT(TRANSFER_ENCODING) | WEFT_BIT(UPGRADE))

/* All zeroes is empty. Functions that return bool give false without memory. */
typedef struct weft_fields {
    weft_header *items;
    uint32_t count, capacity;
    uint64_t present; /* The known fields among them. */
    weft_arena arena;
} weft_fields;

/* `name` is a token. */
weft_field weft_field_identify(weft_slice name);

/* In lower case, and static. Absent for WEFT_FIELD_OTHER. */
weft_slice weft_field_name(weft_field field);

static inline bool weft_header_in(const weft_header *header, uint64_t set)
{
    return set >> header->reserved & 1;
}

/* Authorization, Proxy-Authorization, Cookie, Set-Cookie, and any that the user flagged. */
static inline bool weft_header_is_secret(const weft_header *header)
{
    return header->flags & WEFT_HEADER_SENSITIVE ||
           weft_header_in(header, WEFT_BIT(AUTHORIZATION) | WEFT_BIT(PROXY_AUTHORIZATION) |
                                      WEFT_BIT(COOKIE) | WEFT_BIT(SET_COOKIE));
}

/* Makes room for `count` more. */
bool weft_fields_reserve(weft_fields *fields, size_t count);

/* Adds a copy of a field that is known to be well formed. */
bool weft_fields_add(weft_fields *fields, weft_slice name, weft_slice value);

/* The same for a name in lower case, which needs no copy if it is a known one. */
bool weft_fields_add_lower_case(weft_fields *fields, weft_slice name, weft_slice value);

/* Adds a field whose NUL-terminated text outlives the list. */
bool weft_fields_add_shared(weft_fields *fields, weft_field field, weft_slice name,
                            weft_slice value);

/* Adds every field of `from`, which outlives the list, but for those in `except`. */
bool weft_fields_share_all(weft_fields *fields, const weft_fields *from, uint64_t except);

/* Checks, trims and copies a user's headers. Gives NULL or the error. */
weft_error *weft_fields_add_checked(weft_fields *fields, const weft_header *headers, size_t count);

/* Removes `name`, then adds it again with a user's `value` unless that is absent. */
weft_error *weft_fields_set_checked(weft_fields *fields, weft_slice name, weft_slice value);

void weft_fields_remove(weft_fields *fields, uint64_t set);
void weft_fields_remove_if(weft_fields *fields, bool (*matches)(const weft_header *, const void *),
                           const void *context);

/* The last value, or absent. */
weft_slice weft_fields_get(const weft_fields *fields, weft_field field);
weft_slice weft_fields_get_named(const weft_fields *fields, weft_slice name);

/* Walks the items of a list field across all its lines. Start from all zeroes. */
typedef struct weft_fields_cursor {
    uint32_t index;
    weft_slice rest;
} weft_fields_cursor;

bool weft_fields_next_item(const weft_fields *fields, weft_field field, weft_fields_cursor *cursor,
                           weft_slice *item);

/* Whether a list field has `token` among its items, in any letter case. */
bool weft_fields_find_token(const weft_fields *fields, weft_field field, weft_slice token);

static inline bool weft_fields_has_token(const weft_fields *fields, weft_field field,
                                         weft_slice token)
{
    return fields->present >> field & 1 && weft_fields_find_token(fields, field, token);
}

/* -1 if absent. WEFT_ERR_PROTOCOL unless every value is the same number (RFC 9112 section 6.3). */
weft_status weft_fields_content_length(const weft_fields *fields, int64_t *length);

static inline void weft_fields_free(weft_fields *fields)
{
    weft_arena_free(&fields->arena);
}

#endif
