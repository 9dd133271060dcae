/* The built-in cookie jar, by RFC 6265bis, and its file. */
#ifndef WEFT_COOKIE_JAR_H
#define WEFT_COOKIE_JAR_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_cookie_jar weft_cookie_jar;
typedef struct weft_cookie_list weft_cookie_list;

enum {
    WEFT_COOKIE_SUBDOMAINS = 1, /**< Also goes to hosts below its domain. */
    WEFT_COOKIE_SECURE = 2,     /**< Goes to https URLs alone. */
    /* These are recorded, and change nothing outside a browser. */
    WEFT_COOKIE_HTTP_ONLY = 4,
    WEFT_COOKIE_SAME_SITE_STRICT = 8,
    WEFT_COOKIE_SAME_SITE_LAX = 16,
    WEFT_COOKIE_SAME_SITE_NONE = 32
};

/**
 * A jar holds one cookie for each name, domain, path and WEFT_COOKIE_SUBDOMAINS bit. In those that
 * weft gives you, a NUL follows each slice.
 */
typedef struct weft_cookie {
    weft_slice name;
    weft_slice value;
    weft_slice domain;  /**< A host. An IPv6 address has no brackets. */
    weft_slice path;    /**< Empty means "/". */
    int64_t expires_at; /**< Milliseconds since 1970, or 0 for a session cookie. */
    uint32_t flags;     /**< WEFT_COOKIE_ bits. */
    uint32_t reserved;  /**< Ignored. */
} weft_cookie;

/**
 * Makes an empty jar, which any number of clients may share.
 * Errors: WEFT_ERR_FILE if the system has no public suffix list.
 */
WEFT_API weft_status weft_cookie_jar_new(weft_cookie_jar **jar, weft_error **error);

WEFT_API weft_cookie_jar *weft_cookie_jar_retain(weft_cookie_jar *jar);
WEFT_API void weft_cookie_jar_release(weft_cookie_jar *jar);

/** Keeps cookies in `jar`, in place of any cookie hook. NULL, the default, keeps none. */
WEFT_API void weft_client_builder_set_cookie_jar(weft_client_builder *builder,
                                                 weft_cookie_jar *jar);

/**
 * Takes a Set-Cookie value as if `url` had sent it.
 * Errors: WEFT_ERR_INVALID, with the reason, for one that would be ignored in a response.
 */
WEFT_API weft_status weft_cookie_jar_receive(weft_cookie_jar *jar, const weft_url *url,
                                             weft_slice set_cookie, weft_error **error);

/**
 * Adds or replaces a cookie, such as one from a list.
 * Errors: WEFT_ERR_INVALID if it is malformed or too large.
 */
WEFT_API weft_status weft_cookie_jar_set(weft_cookie_jar *jar, const weft_cookie *cookie,
                                         weft_error **error);

/** Removes the cookie that `cookie` would replace, if any. Errors: those of the setter. */
WEFT_API weft_status weft_cookie_jar_remove(weft_cookie_jar *jar, const weft_cookie *cookie,
                                            weft_error **error);

WEFT_API void weft_cookie_jar_clear(weft_cookie_jar *jar);

/** Copies the cookies for `url` in the order they are sent, or with NULL all, oldest first. */
WEFT_API weft_status weft_cookie_jar_list(weft_cookie_jar *jar, const weft_url *url,
                                          weft_cookie_list **list);

WEFT_API const weft_cookie *weft_cookie_list_items(const weft_cookie_list *list, size_t *count);
WEFT_API void weft_cookie_list_release(weft_cookie_list *list);

/**
 * Adds the cookies of a Netscape cookie file, as curl and browser extensions write it. Waits for
 * the disk.
 * Errors: WEFT_ERR_INVALID names the first bad line, and every good line has been loaded;
 *   WEFT_ERR_FILE (with ENOENT as the cause if it is missing); WEFT_ERR_LIMIT above 32 MiB.
 */
WEFT_API weft_status weft_cookie_jar_load(weft_cookie_jar *jar, weft_slice path,
                                          weft_error **error);

/**
 * Replaces the file in one step with one that only its owner can read. It gets all the jar's
 * cookies, and keeps its comments and bad lines. Waits for the disk.
 * Errors: WEFT_ERR_FILE, also if the file holds something else; WEFT_ERR_LIMIT. It is unchanged.
 */
WEFT_API weft_status weft_cookie_jar_save(weft_cookie_jar *jar, weft_slice path,
                                          weft_error **error);

WEFT_END_DECLS

#endif
