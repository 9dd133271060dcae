#include "http1/writer.h"

#include "http/wire.h"

static void write_field(weft_buffer *out, weft_slice name, weft_slice value)
{
    weft_buffer_append(out, name);
    weft_buffer_append(out, WEFT_TEXT(": "));
    weft_buffer_append(out, value);
    weft_buffer_append(out, WEFT_TEXT("\r\n"));
}

static void write_fields(weft_buffer *out, const weft_header *headers, size_t count,
                         uint64_t except)
{
    for (size_t i = 0; i < count; i++)
        if (!weft_header_in(&headers[i], except))
            write_field(out, headers[i].name, headers[i].value);
}

void weft_http1_write_head(weft_buffer *out, const weft_request *request, const weft_route *route)
{
    const weft_url *url = request->url;
    const weft_fields *fields = &request->fields;
    weft_buffer_append(out, request->method);
    weft_buffer_append(out, route->forwarded ? WEFT_TEXT(" http://") : WEFT_TEXT(" "));
    if (route->forwarded)
        weft_buffer_append(out, url->authority);
    weft_buffer_append(out, url->target);
    weft_buffer_append(out, WEFT_TEXT(" HTTP/1.1\r\n"));

    write_field(out, WEFT_TEXT("Host"), weft_wire_authority(request));
    uint64_t except = WEFT_BIT(HOST) | WEFT_FRAMING_FIELDS;
    if (!route->forwarded)
        except |= WEFT_BIT(PROXY_AUTHORIZATION);
    else if (route->proxy_authorization.length > 0 &&
             !(fields->present & WEFT_BIT(PROXY_AUTHORIZATION)))
        write_field(out, WEFT_TEXT("Proxy-Authorization"), route->proxy_authorization);
    write_fields(out, fields->items, fields->count, except);

    char digits[WEFT_DIGITS_SIZE];
    weft_slice length = weft_wire_content_length(request, digits);
    if (length.data)
        write_field(out, WEFT_TEXT("Content-Length"), length);
    else if (weft_http1_is_chunked(request))
        write_field(out, WEFT_TEXT("Transfer-Encoding"), WEFT_TEXT("chunked"));
    weft_buffer_append(out, WEFT_TEXT("\r\n"));
}

void weft_http1_write_chunk(weft_buffer *out, weft_slice data)
{
    weft_buffer_printf(out, "%zx\r\n", data.length);
    weft_buffer_append(out, data);
    weft_buffer_append(out, WEFT_TEXT("\r\n"));
}

void weft_http1_write_last_chunk(weft_buffer *out, const weft_header *trailers, size_t count)
{
    weft_buffer_append(out, WEFT_TEXT("0\r\n"));
    write_fields(out, trailers, count, WEFT_TRANSPORT_FIELDS);
    weft_buffer_append(out, WEFT_TEXT("\r\n"));
}
