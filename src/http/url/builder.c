/* The builder keeps each part escaped, and leaves the joined text to the parser. */
#include "http/url/url.h"

/* In the order of the text. Each holds its own delimiter, and is empty if the URL lacks it. */
enum {
    SCHEME,
    USER_INFO,
    HOST,
    PORT,
    PATH,
    QUERY,
    FRAGMENT,
    PART_COUNT
};

struct weft_url_builder {
    weft_buffer parts[PART_COUNT];
    bool open_segment; /* The path still ends in the base's slash. */
    weft_error *error;
};

/* The emptied part. It still remembers a failed allocation. */
static weft_buffer *reset(weft_url_builder *builder, int part)
{
    weft_buffer_consume(&builder->parts[part], SIZE_MAX);
    return &builder->parts[part];
}

static void refuse(weft_url_builder *builder, const char *part, weft_slice text,
                   const char *problem)
{
    weft_error_keep_first(
        &builder->error,
        weft_error_format(WEFT_ERR_URL, "invalid %s \"%.*s\": %s", part, WEFT_SHOW(text), problem));
}

weft_url_builder *weft_url_builder_new(const weft_url *base)
{
    weft_url_builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return NULL;
    if (!base) {
        builder->error = weft_error_format(WEFT_ERR_URL, "a URL builder needs a URL to start from");
        return builder;
    }
    size_t bracket = base->host_kind == WEFT_HOST_IPV6;
    const char *starts[PART_COUNT + 1] = {
        [SCHEME] = base->text.data,
        [USER_INFO] = base->username.data,
        [HOST] = base->authority.data,
        [PORT] = base->host.data + base->host.length + bracket,
        [PATH] = base->path.data,
        [QUERY] = base->path.data + base->path.length,
        [FRAGMENT] = base->target.data + base->target.length,
        [PART_COUNT] = base->text.data + base->text.length,
    };
    for (int part = 0; part < PART_COUNT; part++)
        weft_buffer_append(&builder->parts[part],
                           (weft_slice){starts[part], (size_t)(starts[part + 1] - starts[part])});
    builder->open_segment = base->path.data[base->path.length - 1] == '/';
    return builder;
}

void weft_url_builder_release(weft_url_builder *builder)
{
    if (!builder)
        return;
    for (int part = 0; part < PART_COUNT; part++)
        weft_buffer_free(&builder->parts[part]);
    weft_error_release(builder->error);
    free(builder);
}

void weft_url_builder_set_scheme(weft_url_builder *builder, weft_slice scheme)
{
    if (!builder)
        return;
    if (weft_slice_equal_nocase(scheme, WEFT_TEXT("http")) ||
        weft_slice_equal_nocase(scheme, WEFT_TEXT("https")))
        weft_buffer_printf(reset(builder, SCHEME), "%.*s://", WEFT_SHOW(scheme));
    else
        refuse(builder, "scheme", scheme, "it is not http or https");
}

void weft_url_builder_set_user_info(weft_url_builder *builder, weft_slice username,
                                    weft_slice password)
{
    if (!builder)
        return;
    weft_buffer *out = reset(builder, USER_INFO);
    weft_percent_encode(out, username, WEFT_ESCAPE_COMPONENT);
    weft_buffer_append_byte(out, ':');
    weft_percent_encode(out, password, WEFT_ESCAPE_COMPONENT);
    weft_buffer_append_byte(out, '@');
}

void weft_url_builder_set_host(weft_url_builder *builder, weft_slice host)
{
    if (!builder)
        return;
    weft_host_kind kind;
    weft_buffer *out = reset(builder, HOST);
    const char *problem = weft_host_parse_bare(out, host, &kind);
    if (problem && !out->failed)
        refuse(builder, "host", host, problem);
}

void weft_url_builder_set_port(weft_url_builder *builder, int32_t port)
{
    if (!builder)
        return;
    weft_buffer *out = reset(builder, PORT);
    if (port != -1)
        weft_buffer_printf(out, ":%d", (int)port);
}

void weft_url_builder_add_segment(weft_url_builder *builder, weft_slice segment)
{
    if (!builder)
        return;
    if (weft_slice_equal(segment, WEFT_TEXT(".")) || weft_slice_equal(segment, WEFT_TEXT("..")))
        refuse(builder, "path segment", segment, "a URL cannot hold it as text");
    if (!builder->open_segment)
        weft_buffer_append_byte(&builder->parts[PATH], '/');
    builder->open_segment = false;
    weft_percent_encode(&builder->parts[PATH], segment, WEFT_ESCAPE_COMPONENT);
}

static void start_pair(weft_buffer *query)
{
    if (weft_buffer_length(query) != 1)
        weft_buffer_append_byte(query, weft_buffer_length(query) == 0 ? '?' : '&');
}

void weft_url_builder_add_parameter(weft_url_builder *builder, weft_slice name, weft_slice value)
{
    if (!builder)
        return;
    weft_buffer *query = &builder->parts[QUERY];
    start_pair(query);
    weft_percent_encode(query, name, WEFT_ESCAPE_COMPONENT);
    if (value.data) {
        weft_buffer_append_byte(query, '=');
        weft_percent_encode(query, value, WEFT_ESCAPE_COMPONENT);
    }
}

void weft_url_builder_remove_parameter(weft_url_builder *builder, weft_slice name)
{
    if (!builder)
        return;
    weft_buffer *query = &builder->parts[QUERY];
    weft_buffer kept = {0};
    weft_buffer decoded = {0};
    weft_slice rest = weft_buffer_slice(query);
    weft_slice_take(&rest, 1);
    while (rest.length > 0) {
        weft_slice pair;
        weft_slice encoded;
        weft_slice_cut(&rest, '&', &pair);
        weft_slice value = pair;
        weft_slice_cut(&value, '=', &encoded);
        weft_buffer_consume(&decoded, SIZE_MAX);
        weft_percent_decode_query(&decoded, encoded);
        if (!weft_slice_equal(weft_buffer_slice(&decoded), name)) {
            start_pair(&kept);
            weft_buffer_append(&kept, pair);
        }
    }
    kept.failed |= query->failed || decoded.failed;
    weft_buffer_free(&decoded);
    weft_buffer_free(query);
    *query = kept;
}

void weft_url_builder_set_fragment(weft_url_builder *builder, weft_slice fragment)
{
    if (!builder)
        return;
    weft_buffer *out = reset(builder, FRAGMENT);
    if (fragment.data) {
        weft_buffer_append_byte(out, '#');
        weft_percent_encode(out, fragment, WEFT_ESCAPE_COMPONENT);
    }
}

weft_status weft_url_builder_build(weft_url_builder *builder, weft_url **url, weft_error **error)
{
    *url = NULL;
    if (!builder)
        return weft_error_report(error, weft_error_nomem());
    weft_buffer text = {0};
    for (int part = 0; part < PART_COUNT; part++) {
        weft_buffer_append(&text, weft_buffer_slice(&builder->parts[part]));
        text.failed |= builder->parts[part].failed;
    }
    if (text.failed)
        weft_error_keep_first(&builder->error, weft_error_nomem());
    weft_status status = builder->error
                             ? weft_error_report(error, weft_error_retain(builder->error))
                             : weft_url_parse(weft_buffer_slice(&text), NULL, url, error);
    weft_buffer_free(&text);
    weft_url_builder_release(builder);
    return status;
}
