#include "addons/har_entry.h"

#include <inttypes.h>
#include <time.h>

#include "addons/escape.h"
#include "http/route.h"

#define MICROSECOND ((int64_t)1000)

weft_har_entry *weft_har_entry_new(weft_redaction rules, size_t max_body_bytes)
{
    weft_har_entry *entry = malloc(sizeof *entry);
    if (!entry)
        return NULL;
    *entry = (weft_har_entry){.refs = 1,
                              .rules = rules,
                              .upload = weft_sample_new(max_body_bytes),
                              .download = weft_sample_new(max_body_bytes)};
    if (entry->upload && entry->download)
        return entry;
    weft_har_entry_release(entry);
    return NULL;
}

void weft_har_entry_release(weft_har_entry *entry)
{
    if (!entry || !weft_refs_drop(&entry->refs))
        return;
    weft_buffer_free(&entry->request);
    weft_buffer_free(&entry->response);
    weft_buffer_free(&entry->upload_type);
    weft_buffer_free(&entry->download_type);
    weft_buffer_free(&entry->extras);
    weft_sample_release(entry->upload);
    weft_sample_release(entry->download);
    weft_error_release(entry->error);
    free(entry);
}

size_t weft_har_entry_seal(weft_har_entry *entry)
{
    weft_sample_seal(entry->upload);
    weft_sample_seal(entry->download);
    const weft_buffer *parts[] = {&entry->request,        &entry->response, &entry->upload_type,
                                  &entry->download_type,  &entry->extras,   &entry->upload->bytes,
                                  &entry->download->bytes};
    size_t size = sizeof *entry + 2 * sizeof(weft_sample);
    for (size_t i = 0; i < WEFT_COUNT(parts); i++) {
        if (parts[i]->failed)
            return SIZE_MAX;
        size += parts[i]->capacity;
    }
    return size + (entry->error ? sizeof *entry->error + strlen(entry->error->message) : 0);
}

/* ---- Heads */

static void put_string(weft_buffer *out, const char *key, weft_slice value)
{
    weft_buffer_printf(out, "\"%s\":", key);
    weft_escape_json(out, value);
    weft_buffer_append_byte(out, ',');
}

/* Frees `value`. */
static void put_built(weft_buffer *out, const char *key, weft_buffer *value)
{
    put_string(out, key, weft_buffer_slice(value));
    out->failed |= value->failed;
    weft_buffer_free(value);
}

/* Ends an object or array whose members each end in a comma, as a member itself. */
static void close_with(weft_buffer *out, char bracket)
{
    if (!out->failed && out->memory[out->end - 1] == ',')
        out->end--;
    weft_buffer_printf(out, "%c,", bracket);
}

static void put_headers(weft_buffer *out, weft_redaction rules, const weft_fields *fields,
                        uint64_t except)
{
    /* Viewers find the cookies in the headers. */
    weft_buffer_append(out, WEFT_TEXT("\"cookies\":[],\"headersSize\":-1,\"headers\":["));
    for (uint32_t i = 0; i < fields->count; i++) {
        if (weft_header_in(&fields->items[i], except))
            continue;
        weft_buffer value = {0};
        weft_redact_header(&value, rules, &fields->items[i]);
        weft_buffer_append_byte(out, '{');
        put_string(out, "name", fields->items[i].name);
        put_built(out, "value", &value);
        close_with(out, '}');
    }
    close_with(out, ']');
}

static void put_url(weft_buffer *out, weft_redaction rules, const weft_url *url)
{
    weft_slice text = url->text, absolute;
    weft_slice_cut(&text, '#', &absolute);
    weft_buffer redacted = {0}, part = {0};
    weft_redact_url(&redacted, rules, absolute);
    weft_slice query = weft_buffer_slice(&redacted), value, name;
    weft_slice_cut(&query, '?', &absolute);
    weft_buffer_append(out, WEFT_TEXT("\"queryString\":["));
    while (query.length > 0) {
        weft_slice_cut(&query, '&', &value);
        weft_slice_cut(&value, '=', &name);
        weft_buffer_append_byte(out, '{');
        weft_percent_decode_query(&part, name);
        put_built(out, "name", &part);
        weft_percent_decode_query(&part, value);
        put_built(out, "value", &part);
        close_with(out, '}');
    }
    close_with(out, ']');
    put_built(out, "url", &redacted);
}

static void put_version(weft_buffer *out, const weft_response *response)
{
    const char *version = !response                             ? ""
                          : response->protocol == WEFT_HTTP_2   ? "HTTP/2.0"
                          : response->protocol == WEFT_HTTP_1_0 ? "HTTP/1.0"
                                                                : "HTTP/1.1";
    put_string(out, "httpVersion", weft_str(version));
}

static void describe_request(weft_har_entry *entry, const weft_request *request,
                             const weft_response *response)
{
    weft_buffer *out = &entry->request;
    bool http2 = response && response->protocol == WEFT_HTTP_2;
    put_string(out, "method", request->method);
    put_url(out, entry->rules, request->url);
    put_version(out, response);
    put_headers(out, entry->rules, &request->fields,
                http2 ? WEFT_HOP_BY_HOP_FIELDS & ~WEFT_BIT(TE) : 0);
    if (request->body && !(request->flags & WEFT_REQUEST_UPGRADE)) {
        weft_slice type = weft_fields_get(&request->fields, WEFT_FIELD_CONTENT_TYPE);
        put_string(&entry->upload_type, "mimeType", type);
        entry->upload_is_form = weft_is_form(type);
    }
}

static void describe_response(weft_har_entry *entry, const weft_response *response)
{
    weft_buffer *out = &entry->response;
    const weft_fields *fields = response ? &response->fields : &(weft_fields){0};
    weft_buffer_printf(out, "\"status\":%d,", response ? response->status : 0);
    put_string(out, "statusText", response ? response->reason : WEFT_ABSENT);
    put_version(out, response);
    put_headers(out, entry->rules, fields, 0);
    weft_buffer location = {0};
    for (uint32_t i = 0; i < fields->count; i++) {
        if (weft_header_in(&fields->items[i], WEFT_BIT(LOCATION))) {
            weft_buffer_clear(&location);
            weft_redact_header(&location, entry->rules, &fields->items[i]);
        }
    }
    put_built(out, "redirectURL", &location);
}

static void describe_route(weft_buffer *out, const weft_route *route)
{
    weft_buffer_printf(out, "\"connection\":\"%" PRIu64 "\",", route->connection_id);
    weft_slice address = route->remote_address;
    const char *port = route->local_address.data ? strrchr(address.data, ':') : NULL;
    if (!port)
        return;
    size_t brackets = address.data[0] == '[';
    put_string(out, "serverIPAddress",
               (weft_slice){address.data + brackets, (size_t)(port - address.data) - 2 * brackets});
}

void weft_har_entry_describe(weft_har_entry *entry, const weft_request *request,
                             weft_response *response)
{
    /* What the server sent still has its Content-Encoding, and is a 304 if the cache validated. */
    const weft_response *wire = response ? weft_response_network(response) : NULL;
    describe_request(entry, wire && wire->network_request ? wire->network_request : request,
                     response);
    describe_response(entry, wire ? wire : response);
    weft_slice type =
        response ? weft_fields_get(&response->fields, WEFT_FIELD_CONTENT_TYPE) : WEFT_ABSENT;
    put_string(&entry->download_type, "mimeType", type);
    entry->download_is_form = weft_is_form(type);
    if (wire && wire->route)
        describe_route(&entry->extras, wire->route);
    if (response && response->cached && !wire)
        put_string(&entry->extras, "_fromCache", WEFT_TEXT("disk"));
}

/* ---- Times */

/* The first attempt answers for the time in the queue. */
static int64_t beginning(const weft_attempt *attempt)
{
    return attempt->reason == WEFT_ATTEMPT_FIRST ? 0 : attempt->start;
}

int64_t weft_har_entry_start(const weft_har_entry *entry)
{
    return entry->call_started_at + beginning(&entry->attempt) / WEFT_MILLISECOND;
}

static void put_date(weft_buffer *out, int64_t milliseconds)
{
    struct tm date = {0};
    gmtime_r(&(time_t){milliseconds / 1000}, &date);
    weft_buffer_printf(out, "\"startedDateTime\":\"%04d-%02d-%02dT%02d:%02d:%02d.%03dZ\",",
                       date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, date.tm_hour,
                       date.tm_min, date.tm_sec, (int)(milliseconds % 1000));
}

static int64_t or_else(int64_t time, int64_t otherwise)
{
    return time >= 0 ? time : otherwise;
}

/* In microseconds, or -1 if it never started. */
static int64_t span(int64_t start, int64_t end)
{
    return start < 0 ? -1 : WEFT_MAX(end - start, 0) / MICROSECOND;
}

/* Without floating point, whose decimal mark is the locale's. Gives what it adds to the total. */
static int64_t put_span(weft_buffer *out, const char *key, int64_t microseconds)
{
    if (microseconds < 0)
        weft_buffer_printf(out, "\"%s\":-1,", key);
    else
        weft_buffer_printf(out, "\"%s\":%" PRId64 ".%03d,", key, microseconds / 1000,
                           (int)(microseconds % 1000));
    return WEFT_MAX(microseconds, 0);
}

static void put_timings(weft_buffer *out, const weft_har_entry *entry)
{
    const weft_attempt *at = &entry->attempt;
    int64_t sending = or_else(at->request_start, entry->error ? entry->result_at : at->start);
    int64_t answered = or_else(at->response_start, entry->result_at);
    int64_t sent = at->request_start < 0 ? sending : or_else(at->request_end, answered);
    int64_t ended = at->response_start < 0 ? answered : or_else(at->response_end, entry->closed_at);
    sent = WEFT_MIN(sent, answered);

    weft_buffer_append(out, WEFT_TEXT("\"timings\":{"));
    int64_t total = put_span(out, "dns", span(at->dns_start, or_else(at->dns_end, sending)));
    total += put_span(out, "connect", span(at->connect_start, or_else(at->connect_end, sending)));
    /* HAR counts this one inside connect. */
    put_span(out, "ssl", span(at->tls_start, or_else(at->tls_end, sending)));
    total += put_span(out, "blocked", WEFT_MAX(span(beginning(at), sending) - total, 0));
    total += put_span(out, "send", span(sending, sent));
    total += put_span(out, "wait", span(sent, answered));
    total += put_span(out, "receive", span(answered, ended));
    close_with(out, '}');
    put_span(out, "time", total);
}

/* ---- Bodies */

static void put_content(weft_buffer *out, const weft_sample *sample, const weft_redaction *form,
                        const char *encoding_key)
{
    weft_slice bytes = weft_buffer_slice(&sample->bytes);
    bool partial = bytes.length < sample->total || !sample->whole;
    weft_slice text = partial ? weft_whole_characters(bytes) : bytes;
    weft_buffer built = {0};
    if (form) {
        weft_redact_form(&built, *form, text);
        put_built(out, "text", &built);
    } else if (!weft_is_text(text)) {
        weft_buffer_append_base64(&built, bytes);
        put_built(out, "text", &built);
        put_string(out, encoding_key, WEFT_TEXT("base64"));
    } else if (text.length > 0) {
        put_string(out, "text", text);
    }
    if (partial)
        put_string(out, "comment",
                   sample->whole ? WEFT_TEXT("The body is longer than what was kept.")
                                 : WEFT_TEXT("The body was not read to its end."));
}

void weft_har_entry_write(weft_buffer *out, const weft_har_entry *entry)
{
    weft_buffer_append_byte(out, '{');
    put_date(out, weft_har_entry_start(entry));
    weft_buffer_append(out, WEFT_TEXT("\"request\":{"));
    weft_buffer_append(out, weft_buffer_slice(&entry->request));
    if (entry->upload_type.memory) {
        weft_buffer_append(out, WEFT_TEXT("\"postData\":{"));
        weft_buffer_append(out, weft_buffer_slice(&entry->upload_type));
        /* HAR has no encoding for a request's body, and asks that additions start with "_". */
        put_content(out, entry->upload, entry->upload_is_form ? &entry->rules : NULL, "_encoding");
        close_with(out, '}');
    }
    weft_buffer_printf(out, "\"bodySize\":%" PRIu64 "},\"response\":{", entry->upload->total);
    weft_buffer_append(out, weft_buffer_slice(&entry->response));
    if (entry->error)
        put_string(out, "_error", weft_str(entry->error->message));
    weft_buffer_printf(out, "\"content\":{\"size\":%" PRIu64 ",", entry->download->total);
    weft_buffer_append(out, weft_buffer_slice(&entry->download_type));
    put_content(out, entry->download, entry->download_is_form ? &entry->rules : NULL, "encoding");
    close_with(out, '}');
    weft_buffer_printf(out, "\"bodySize\":%" PRId64 "},", entry->wire_bytes);
    weft_buffer_append(out, weft_buffer_slice(&entry->extras));
    put_timings(out, entry);
    weft_buffer_append(out, WEFT_TEXT("\"cache\":{}}"));
}
