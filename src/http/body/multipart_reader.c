/* Reading a multipart body as a stream (RFC 2046 section 5.1.1). */
#include "call/queue.h"
#include "http/source.h"
#include "http/syntax/field_block.h"

enum {
    MAX_BOUNDARY = 256, /* The RFC's limit is 70, and not every sender keeps to it. */
    MAX_PART_HEADERS = 64 * 1024,
    REFILL = 64 * 1024
};

typedef enum reader_state {
    IN_CONTENT, /* Of a part, or of the preamble. */
    IN_PADDING, /* The rest of a boundary's line. */
    IN_HEADERS,
    IN_EPILOGUE
} reader_state;

struct weft_multipart_reader {
    weft_refs refs;      /* The user's, and one for each part. */
    weft_source *source; /* Keeps the reader's own failures too. */
    reader_state state;
    bool content_begun;
    uint64_t turn; /* Only the part that has this number may read. */

    weft_slice input;   /* What is left of the source's piece. */
    weft_buffer window; /* Where a boundary that straddles two pieces comes together. */

    weft_field_block block;
    size_t budget;
    weft_fields headers;

    weft_slice delimiter; /* LF, two dashes and the boundary. A CR before it belongs to it. */
    char delimiter_text[MAX_BOUNDARY + 4];
};

typedef struct part_source {
    weft_source source;
    weft_multipart_reader *reader;
    uint64_t turn;
    weft_buffer lent; /* A copy, since a piece must outlast the reader's moving on. */
} part_source;

static weft_status fail(weft_multipart_reader *reader, weft_error *error)
{
    return weft_source_fail(reader->source, error);
}

static weft_status refill(weft_multipart_reader *reader, weft_wait *wait)
{
    weft_status status =
        reader->input.length > 0 ? WEFT_OK : weft_source_pull(reader->source, wait, &reader->input);
    if (status == WEFT_END)
        return fail(reader,
                    weft_error_format(WEFT_ERR_TRUNCATED,
                                      "the multipart body ends before its closing boundary"));
    if (status == WEFT_OK &&
        !weft_buffer_append(&reader->window, weft_slice_take(&reader->input, REFILL)))
        return fail(reader, weft_error_nomem());
    return status;
}

typedef enum match {
    MATCH_NONE,
    MATCH_UNDECIDED,
    MATCH_NEXT,
    MATCH_CLOSE
} match;

/* A line that only starts with the boundary is content, as the boundary of a nested body may be. */
static match match_delimiter(weft_slice text, weft_slice delimiter)
{
    if (text.length <= delimiter.length)
        return weft_slice_starts_with(delimiter, text) ? MATCH_UNDECIDED : MATCH_NONE;
    if (!weft_slice_equal(weft_slice_take(&text, delimiter.length), delimiter))
        return MATCH_NONE;
    char c = text.data[0];
    if (c == '-')
        return text.length == 1 ? MATCH_UNDECIDED : text.data[1] == '-' ? MATCH_CLOSE : MATCH_NONE;
    return weft_is_blank(c) || c == '\r' || c == '\n' ? MATCH_NEXT : MATCH_NONE;
}

/* Finds how much of the window is surely content, and what follows that up to `*end`. */
static match scan(const weft_multipart_reader *reader, size_t *content, size_t *end)
{
    weft_slice text = weft_buffer_slice(&reader->window), delimiter = reader->delimiter;
    if (!reader->content_begun) {
        /* Before the first part, and in one without content, the line has ended already. */
        *content = 0;
        *end = delimiter.length - 1;
        match found = match_delimiter(text, (weft_slice){delimiter.data + 1, *end});
        if (found != MATCH_NONE)
            return found;
    }
    size_t at = 0;
    match found;
    for (;; at++) {
        const char *newline = memchr(text.data + at, '\n', text.length - at);
        at = newline ? (size_t)(newline - text.data) : text.length;
        found = match_delimiter((weft_slice){text.data + at, text.length - at}, delimiter);
        if (found != MATCH_NONE)
            break;
    }
    *content = at - (at > 0 && text.data[at - 1] == '\r');
    *end = at + delimiter.length;
    return found;
}

/* Lends content, which may be empty, from the window. Moves on at the boundary. */
static weft_status take_content(weft_multipart_reader *reader, weft_wait *wait, weft_slice *piece)
{
    size_t content, end;
    match found = scan(reader, &content, &end);
    *piece = (weft_slice){weft_buffer_slice(&reader->window).data, content};
    reader->content_begun |= content > 0;
    if (found == MATCH_UNDECIDED) {
        weft_buffer_consume(&reader->window, content);
        return content > 0 ? WEFT_OK : refill(reader, wait);
    }
    weft_buffer_consume(&reader->window, end);
    reader->state = found == MATCH_CLOSE ? IN_EPILOGUE : IN_PADDING;
    return WEFT_OK;
}

static weft_status take_padding(weft_multipart_reader *reader, weft_wait *wait)
{
    if (weft_buffer_length(&reader->window) == 0)
        return refill(reader, wait);
    char c = weft_buffer_slice(&reader->window).data[0];
    weft_buffer_consume(&reader->window, 1);
    if (c == '\n') {
        reader->state = IN_HEADERS;
        reader->budget = MAX_PART_HEADERS;
    } else if (c != '\r' && !weft_is_blank(c)) {
        return fail(reader, weft_error_format(WEFT_ERR_PROTOCOL,
                                              "text follows a multipart boundary on its line"));
    }
    return WEFT_OK;
}

static weft_status take_headers(weft_multipart_reader *reader, weft_wait *wait)
{
    weft_slice text = weft_buffer_slice(&reader->window), rest = text;
    weft_error *error;
    weft_status status = weft_field_block_parse(&reader->block, &rest, &reader->budget,
                                                "part's headers", NULL, &reader->headers, &error);
    weft_buffer_consume(&reader->window, text.length - rest.length);
    if (status != WEFT_OK)
        return status < 0 ? fail(reader, error) : refill(reader, wait);
    reader->state = IN_CONTENT;
    reader->content_begun = false;
    return WEFT_OK;
}

static weft_status part_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    part_source *self = WEFT_OWNER(source, part_source, source);
    weft_multipart_reader *reader = self->reader;
    if (self->turn != reader->turn)
        return weft_source_fail(
            source,
            weft_error_format(WEFT_ERR_STATE, "the multipart reader has moved past this part"));
    weft_slice content;
    weft_status status = take_content(reader, wait, &content);
    weft_buffer_clear(&self->lent);
    if (status == WEFT_OK && !weft_buffer_append(&self->lent, content))
        status = fail(reader, weft_error_nomem());
    if (status != WEFT_OK)
        return status < 0 ? weft_source_fail(source, weft_source_failure(reader->source, status))
                          : status;
    *piece = weft_buffer_text(&self->lent);
    source->exhausted = source->terminated = reader->state != IN_CONTENT;
    return WEFT_OK;
}

static void part_destroy(weft_source *source)
{
    part_source *self = WEFT_OWNER(source, part_source, source);
    weft_multipart_reader_release(self->reader);
    weft_buffer_free(&self->lent);
    weft_source_deinit(source);
    free(self);
}

static weft_status new_part(weft_multipart_reader *reader, weft_source **part)
{
    static const weft_source_ops ops = {part_pull, part_destroy};
    part_source *self = malloc(sizeof *self);
    if (!self)
        return fail(reader, weft_error_nomem());
    weft_refs_add(&reader->refs);
    *self = (part_source){.reader = reader, .turn = reader->turn};
    weft_source_init(&self->source, &ops, NULL, -1);
    *part = &self->source;
    return WEFT_OK;
}

/* The epilogue is read too, since only the source knows that the message is whole. */
static weft_status advance(weft_multipart_reader *reader, weft_wait *wait, weft_source **part)
{
    weft_slice skipped;
    weft_status status;
    switch (reader->state) {
    case IN_CONTENT:
        return take_content(reader, wait, &skipped);
    case IN_PADDING:
        return take_padding(reader, wait);
    case IN_HEADERS:
        status = take_headers(reader, wait);
        return reader->state == IN_CONTENT ? new_part(reader, part) : status;
    case IN_EPILOGUE:
        break;
    }
    return weft_source_pull(reader->source, wait, &reader->input);
}

static void drop_headers(weft_multipart_reader *reader)
{
    weft_fields_free(&reader->headers);
    reader->headers = (weft_fields){0};
}

static weft_status next_part(weft_multipart_reader *reader, weft_wait *wait, weft_source **part,
                             weft_error **error)
{
    *part = NULL;
    reader->turn++;
    drop_headers(reader);
    weft_status status = reader->source->error ? reader->source->error->kind : WEFT_OK;
    while (status == WEFT_OK && !*part)
        status = advance(reader, wait, part);
    if (status < 0)
        return weft_error_report(error, weft_source_failure(reader->source, status));
    weft_error_none(error);
    return status;
}

weft_status weft_multipart_reader_next(weft_multipart_reader *reader, weft_source **part,
                                       weft_error **error)
{
    return next_part(reader, NULL, part, error);
}

weft_status weft_multipart_reader_try_next(weft_multipart_reader *reader, weft_queue *queue,
                                           uint64_t tag, weft_source **part, weft_error **error)
{
    weft_queue_wait wait = weft_queue_wait_for(queue, tag, WEFT_EVENT_READABLE);
    return next_part(reader, &wait.wait, part, error);
}

const weft_header *weft_multipart_reader_headers(const weft_multipart_reader *reader, size_t *count)
{
    *count = reader->headers.count;
    return reader->headers.items;
}

static weft_error *new_reader(weft_source *source, weft_slice boundary, weft_multipart_reader **out)
{
    if (boundary.length > MAX_BOUNDARY)
        return weft_error_format(WEFT_ERR_LIMIT, "the multipart boundary is longer than %d bytes",
                                 MAX_BOUNDARY);
    if (!source)
        return weft_error_format(WEFT_ERR_STATE, "there is no body to read");
    weft_multipart_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return weft_error_nomem();
    *reader = (weft_multipart_reader){
        .refs = 1, .source = weft_source_retain(source), .delimiter_text = "\n--"};
    weft_slice_copy_to(reader->delimiter_text + 3, boundary);
    reader->delimiter = weft_str(reader->delimiter_text);
    *out = reader;
    return NULL;
}

weft_status weft_multipart_reader_new(weft_source *source, weft_slice content_type,
                                      weft_multipart_reader **reader, weft_error **error)
{
    *reader = NULL;
    weft_media_type *type;
    if (weft_media_type_parse(content_type, &type, NULL) == WEFT_ERR_NOMEM)
        return weft_error_report(error, weft_error_nomem());
    weft_slice boundary = WEFT_ABSENT;
    if (type && weft_slice_starts_with(weft_media_type_essence(type), WEFT_TEXT("multipart/")))
        boundary = weft_media_type_parameter(type, WEFT_TEXT("boundary"));
    weft_error *failure =
        boundary.length > 0 ? new_reader(source, boundary, reader)
                            : weft_error_format(WEFT_ERR_PROTOCOL,
                                                "\"%.*s\" is not a multipart type with a boundary",
                                                WEFT_SHOW(content_type));
    weft_media_type_release(type);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}

void weft_multipart_reader_release(weft_multipart_reader *reader)
{
    if (!reader || !weft_refs_drop(&reader->refs))
        return;
    drop_headers(reader);
    weft_field_block_free(&reader->block);
    weft_buffer_free(&reader->window);
    weft_source_release(reader->source);
    free(reader);
}
