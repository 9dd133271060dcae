#include "cli/head.h"

#include <stdlib.h>

/* How lines are written: as on the wire, or safely for a terminal. */
typedef struct style {
    const char *start, *end;
    void (*add)(text *to, weft_slice bytes);
} style;

static const style wire = {"", "\r\n", text_add};
static const style sent = {"> ", "\n", text_add_escaped};
static const style received = {"< ", "\n", text_add_escaped};

const char *head_version(weft_protocol protocol)
{
    return protocol == WEFT_HTTP_2 ? "2" : protocol == WEFT_HTTP_1_0 ? "1.0" : "1.1";
}

/* Ends the first line, and adds the fields and the blank line. */
static void add_fields(text *to, const weft_header *fields, size_t count, const style *lines)
{
    for (size_t i = 0; i < count; i++) {
        text_printf(to, "%s%s%s: ", lines->end, lines->start, fields[i].name.data);
        lines->add(to, fields[i].value);
    }
    text_printf(to, "%s%s%s", lines->end, lines->start, lines->end);
}

static void add_response(text *to, const weft_response *response, const style *lines)
{
    text_printf(to, "%sHTTP/%s %03d ", lines->start, head_version(weft_response_protocol(response)),
                weft_response_status(response));
    lines->add(to, weft_response_reason(response));
    size_t count;
    const weft_header *fields = weft_response_headers(response, &count);
    add_fields(to, fields, count, lines);
}

/* The network's response still has its Content-Encoding, but for a cached one it is a 304. */
static const weft_response *as_sent(weft_response *response)
{
    const weft_response *network = weft_response_network(response);
    return network && weft_response_cache_status(response) <= WEFT_CACHE_MISS ? network : response;
}

void head_add_history(text *to, weft_response *response)
{
    weft_response **hops = NULL;
    size_t count = 0;
    for (size_t capacity = 0; response; response = weft_response_prior(response)) {
        hops = grow(hops, &capacity, count + 1, sizeof *hops);
        hops[count++] = response;
    }
    while (count > 0)
        add_response(to, as_sent(hops[--count]), &wire);
    free(hops);
}

void head_trace_request(text *to, const weft_request *request)
{
    const weft_url *url = weft_request_url(request);
    weft_slice query = weft_url_query(url);
    text_printf(to, "%s%.*s %.*s", sent.start, SLICE_ARGUMENTS(weft_request_method(request)),
                SLICE_ARGUMENTS(weft_url_path(url)));
    if (query.data)
        text_printf(to, "?%.*s", SLICE_ARGUMENTS(query));
    size_t count;
    const weft_header *fields = weft_request_headers(request, &count);
    add_fields(to, fields, count, &sent);
}

void head_trace_response(text *to, const weft_response *response)
{
    add_response(to, response, &received);
}
