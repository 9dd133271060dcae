/* --sse: a line of JSON for each event. */
#include "cli/console.h"
#include "cli/stream.h"

/* `value` is valid UTF-8. C1 controls are escaped too, since a terminal may obey them. */
static void add_member(text *to, const char *before, weft_slice value)
{
    text_printf(to, "%s\"", before);
    for (size_t i = 0; i < value.length; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        if (byte == 0xc2 && (unsigned char)value.data[i + 1] < 0xa0)
            text_printf(to, "\\u%04x", (unsigned char)value.data[++i]);
        else if (byte == '"' || byte == '\\' || byte == '\n')
            text_printf(to, "\\%c", byte == '\n' ? 'n' : byte);
        else if (byte < ' ' || byte == 0x7f)
            text_printf(to, "\\u%04x", byte);
        else
            text_add(to, (weft_slice){value.data + i, 1});
    }
    text_add(to, weft_str("\""));
}

static bool write_event(stream *link, const weft_server_event *event)
{
    text line = {0};
    add_member(&line, "{\"event\":", event->type);
    add_member(&line, ",\"data\":", event->data);
    add_member(&line, ",\"id\":", event->id);
    text_add(&line, weft_str("}"));
    bool written = stream_write(link, text_slice(&line));
    text_free(&line);
    return written;
}

static bool open_source(stream *link, weft_event_source *source)
{
    while (weft_event_source_try_open(source, link->run->queue, STREAM_READABLE) == WEFT_AGAIN) {
        for (link->waiting = STREAM_READABLE; link->waiting;)
            if (!stream_wait(link, false, NULL))
                return false;
    }
    return stream_accept(link, weft_event_source_response(source), weft_event_source_error(source));
}

/* Returns false once the stream is over. */
static bool copy_events(stream *link, weft_event_source *source)
{
    for (int turn = 0; turn < STREAM_MESSAGES_PER_TURN && !link->waiting; turn++) {
        weft_server_event event;
        weft_status status =
            weft_event_source_try_receive(source, link->run->queue, STREAM_READABLE, &event);
        if (status < 0)
            return outcome_fail_with(&link->job.result, status, weft_event_source_error(source));
        if (status == WEFT_AGAIN)
            link->waiting = STREAM_READABLE;
        else if (status == WEFT_END || !write_event(link, &event))
            return false;
    }
    return true;
}

void server_events_run(session *run)
{
    stream link;
    weft_event_source *source = NULL;
    weft_request *request = stream_begin(&link, run);
    if (request)
        require(weft_event_source_new(run->client, request, &source), NULL);
    if (source && run->given->max_body_bytes > 0)
        require(weft_event_source_set_max_event_bytes(source, (uint64_t)run->given->max_body_bytes),
                NULL);
    if (source && open_source(&link, source))
        while (copy_events(&link, source) && stream_wait(&link, !link.waiting, NULL))
            continue;
    weft_event_source_release(source);
    weft_request_release(request);
    stream_end(&link);
}
