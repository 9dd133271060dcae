/* A URL's path segments and query parameters. Most URLs are never asked, so they come late. */
#include "http/url/url.h"

/* The two arrays and then their text follow it. */
typedef struct weft_url_decoded {
    weft_slice *segments;
    weft_url_parameter *parameters;
    size_t segment_count, parameter_count;
} weft_url_decoded;

static size_t count_byte(weft_slice text, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == byte;
    return count;
}

static weft_slice store(weft_buffer *out, weft_slice text,
                        bool (*decode)(weft_buffer *, weft_slice))
{
    size_t start = out->end;
    decode(out, text);
    weft_slice decoded = {out->memory + start, out->end - start};
    weft_buffer_append_byte(out, '\0');
    return decoded;
}

static void decode_query(weft_url_decoded *decoded, weft_buffer *out, weft_slice query)
{
    while (query.length > 0) {
        weft_slice pair;
        weft_slice name;
        weft_slice_cut(&query, '&', &pair);
        if (pair.length == 0)
            continue;
        bool has_value = weft_slice_cut(&pair, '=', &name);
        weft_url_parameter *parameter = &decoded->parameters[decoded->parameter_count++];
        parameter->name = store(out, name, weft_percent_decode_query);
        parameter->value = has_value ? store(out, pair, weft_percent_decode_query) : WEFT_ABSENT;
    }
}

static weft_url_decoded *decode(const weft_url *url)
{
    size_t segments = count_byte(url->path, '/');
    size_t pairs = count_byte(url->query, '&') + 1;
    /* Decoding never lengthens, and each NUL replaces a delimiter, so `out` never has to grow. */
    size_t capacity = url->target.length + 1;
    weft_url_decoded *decoded = malloc(sizeof *decoded + segments * sizeof(weft_slice) +
                                       pairs * sizeof(weft_url_parameter) + capacity);
    if (!decoded)
        return NULL;
    *decoded = (weft_url_decoded){.segments = (void *)(decoded + 1), .segment_count = segments};
    decoded->parameters = (void *)(decoded->segments + segments);
    weft_buffer out = {.memory = (char *)(decoded->parameters + pairs), .capacity = capacity};

    weft_slice path = {url->path.data + 1, url->path.length - 1};
    for (size_t i = 0; i < segments; i++) {
        weft_slice segment;
        weft_slice_cut(&path, '/', &segment);
        decoded->segments[i] = store(&out, segment, weft_percent_decode);
    }
    decode_query(decoded, &out, url->query);
    return decoded;
}

static const weft_url_decoded *decoded_of(const weft_url *url)
{
    weft_url *shared = (weft_url *)url;
    weft_url_decoded *known = atomic_load(&shared->decoded);
    if (known)
        return known;
    weft_url_decoded *made = decode(url);
    if (atomic_compare_exchange_strong(&shared->decoded, &known, made))
        return made;
    free(made);
    return known;
}

weft_status weft_url_segments(const weft_url *url, const weft_slice **segments, size_t *count)
{
    const weft_url_decoded *decoded = decoded_of(url);
    *segments = decoded ? decoded->segments : NULL;
    *count = decoded ? decoded->segment_count : 0;
    return decoded ? WEFT_OK : WEFT_ERR_NOMEM;
}

weft_status weft_url_parameters(const weft_url *url, const weft_url_parameter **parameters,
                                size_t *count)
{
    const weft_url_decoded *decoded = decoded_of(url);
    *parameters = decoded ? decoded->parameters : NULL;
    *count = decoded ? decoded->parameter_count : 0;
    return decoded ? WEFT_OK : WEFT_ERR_NOMEM;
}
