#include "addons/secrets.h"

#include "http/url/percent.h"

#define REDACTED WEFT_TEXT("REDACTED")

typedef struct weft_secret_name {
    struct weft_secret_name *next;
    weft_slice name;
    char text[];
} weft_secret_name;

static bool is_named(weft_redaction rules, weft_slice name)
{
    for (const weft_secret_name *each = rules.names; each; each = each->next)
        if (weft_slice_equal_nocase(each->name, name))
            return true;
    return false;
}

weft_status weft_secrets_add(weft_secrets *secrets, weft_slice name)
{
    if (is_named(weft_secrets_now(secrets), name))
        return WEFT_OK;
    weft_secret_name *added = malloc(sizeof *added + name.length + 1);
    if (!added)
        return WEFT_ERR_NOMEM;
    added->name = weft_slice_copy_to(added->text, name);
    added->next = secrets->names;
    while (!atomic_compare_exchange_weak(&secrets->names, &added->next, added))
        continue;
    return WEFT_OK;
}

void weft_secrets_free(weft_secrets *secrets)
{
    for (weft_secret_name *each = secrets->names, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}

void weft_redact_form(weft_buffer *out, weft_redaction rules, weft_slice pairs)
{
    if (rules.off || !rules.names) {
        weft_buffer_append(out, pairs);
        return;
    }
    weft_buffer decoded = {0};
    for (bool more = true; more;) {
        weft_slice value, name;
        more = weft_slice_cut(&pairs, '&', &value);
        bool has_value = weft_slice_cut(&value, '=', &name);
        weft_buffer_append(out, name);
        if (has_value) {
            weft_buffer_clear(&decoded);
            bool hidden = !weft_percent_decode_query(&decoded, name) ||
                          is_named(rules, weft_buffer_slice(&decoded));
            weft_buffer_append_byte(out, '=');
            weft_buffer_append(out, hidden ? REDACTED : value);
        }
        if (more)
            weft_buffer_append_byte(out, '&');
    }
    weft_buffer_free(&decoded);
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/*
 * In a URL without query and fragment. After a scheme, the URL Standard takes any number of slashes
 * of either kind.
 */
static weft_slice find_user_info(weft_slice url)
{
    size_t start = 0, slashes = 0;
    while (start < url.length && url.data[start] != ':' && !is_slash(url.data[start]))
        start++;
    bool has_scheme = start < url.length && url.data[start] == ':';
    for (start = has_scheme ? start + 1 : 0; start < url.length && is_slash(url.data[start]);
         start++)
        slashes++;
    weft_slice found = WEFT_ABSENT;
    if (has_scheme || slashes >= 2)
        for (size_t at = start; at < url.length && !is_slash(url.data[at]); at++)
            if (url.data[at] == '@')
                found = (weft_slice){url.data + start, at - start};
    return found;
}

void weft_redact_url(weft_buffer *out, weft_redaction rules, weft_slice url)
{
    weft_slice query, front;
    bool has_fragment = weft_slice_cut(&url, '#', &query);
    bool has_query = weft_slice_cut(&query, '?', &front);
    weft_slice user_info = rules.off ? WEFT_ABSENT : find_user_info(front);
    if (user_info.data) {
        weft_buffer_append(out, weft_slice_take(&front, (size_t)(user_info.data - front.data)));
        weft_buffer_append(out, REDACTED);
        weft_slice_take(&front, user_info.length);
    }
    weft_buffer_append(out, front);
    if (has_query) {
        weft_buffer_append_byte(out, '?');
        weft_redact_form(out, rules, query);
    }
    /* OAuth servers put tokens in the fragment of a redirect. */
    if (has_fragment) {
        weft_buffer_append_byte(out, '#');
        weft_redact_form(out, rules, url);
    }
}

void weft_redact_header(weft_buffer *out, weft_redaction rules, const weft_header *header)
{
    if (!rules.off && (weft_header_is_secret(header) || is_named(rules, header->name)))
        weft_buffer_append(out, REDACTED);
    else if (weft_header_in(header, WEFT_BIT(LOCATION) | WEFT_BIT(CONTENT_LOCATION)) ||
             weft_slice_equal_nocase(header->name, WEFT_TEXT("referer")))
        weft_redact_url(out, rules, header->value);
    else
        weft_buffer_append(out, header->value);
}

bool weft_is_form(weft_slice media_type)
{
    return weft_slice_starts_with_nocase(media_type,
                                         WEFT_TEXT("application/x-www-form-urlencoded"));
}
