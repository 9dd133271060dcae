#include "cli/headers.h"

#include "cli/console.h"
#include "cli/cookies.h"
#include "cli/data.h"

/* `value` is absent for "Name:", which removes the header, and empty for "Name;". */
typedef void header_fn(weft_request_builder *builder, weft_slice name, weft_slice value);

static void visit_line(weft_slice line, header_fn *visit, weft_request_builder *builder)
{
    weft_slice value = line;
    weft_slice name = slice_split(&value, ':');
    if (value.data) {
        visit(builder, name, slice_trim(value).length > 0 ? value : (weft_slice){0});
        return;
    }
    value = slice_trim(line);
    name = slice_split(&value, ';');
    if (value.data && value.length == 0)
        visit(builder, name, value);
    else if (name.length > 0) /* Scripts pass -H "" for a header that they do not need. */
        die(EXIT_USAGE, "-H needs 'Name: value', not \"%.*s\"", SLICE_ARGUMENTS(line));
}

static void forget(weft_request_builder *builder, weft_slice name, weft_slice value)
{
    if (value.data)
        weft_request_builder_set_header(builder, name, (weft_slice){0});
    else
        weft_request_builder_suppress_header(builder, name);
}

static void add(weft_request_builder *builder, weft_slice name, weft_slice value)
{
    if (value.data)
        weft_request_builder_add_headers(builder, &(weft_header){name, value}, 1);
}

/* `files` holds the lines of every -H @FILE, and stands where the first of them did. */
static void visit_all(const item_list *headers, weft_slice files, header_fn *visit,
                      weft_request_builder *builder)
{
    for (const item *header = headers->items; header < headers->items + headers->count; header++) {
        weft_slice line = weft_str(header->value);
        if (header->value[0] != '@')
            visit_line(line, visit, builder);
        while (header->value[0] == '@' && slice_next_line(&files, &line))
            visit_line(line, visit, builder);
    }
}

static void set(weft_request_builder *builder, const char *name, const char *value)
{
    weft_request_builder_set_header(builder, weft_str(name), weft_str(value));
}

static void add_defaults(const options *given, weft_request_builder *builder)
{
    bool json = data_is_json(&given->data);
    if (given->user_agent && given->user_agent[0])
        set(builder, "User-Agent", given->user_agent);
    else if (given->user_agent)
        weft_request_builder_suppress_header(builder, weft_str("User-Agent"));
    weft_request_builder_suppress_header(builder, weft_str("Connection"));
    set(builder, "Accept",
        given->server_events ? "text/event-stream"
        : json               ? "application/json"
                             : "*/*");
    if (!given->compressed)
        weft_request_builder_suppress_header(builder, weft_str("Accept-Encoding"));
    if (given->data.count > 0)
        set(builder, "Content-Type",
            json ? "application/json" : "application/x-www-form-urlencoded");
    text cookies = cookies_typed(&given->cookies);
    set(builder, "Cookie", cookies.data);
    text_free(&cookies);
}

void headers_apply(const options *given, weft_request_builder *builder)
{
    add_defaults(given, builder);
    if (given->headers.count == 0)
        return;
    text files = {0};
    for (size_t i = 0; i < given->headers.count; i++) {
        if (given->headers.items[i].value[0] == '@') {
            text_add_file(&files, given->headers.items[i].value + 1);
            text_add(&files, weft_str("\n"));
        }
    }
    visit_all(&given->headers, text_slice(&files), forget, builder);
    visit_all(&given->headers, text_slice(&files), add, builder);
    text_free(&files);
}
