#include "cli/stream.h"

#include "cli/clock.h"

#include <limits.h>
#include <poll.h>
#include <unistd.h>

enum {
    EVENTS_PER_POLL = 64
};

weft_request *stream_begin(stream *link, session *run)
{
    *link = (stream){.run = run};
    if (run->given->max_time > 0)
        link->deadline = clock_now() + (int64_t)run->given->max_time * MILLISECOND;
    return transfer_prepare(&link->job, run, 0);
}

/* Gives the number of events, or a negative status. */
static int32_t take_events(stream *link)
{
    weft_event events[EVENTS_PER_POLL];
    int32_t count = weft_queue_poll(link->run->queue, events, EVENTS_PER_POLL, 0);
    for (int32_t i = 0; i < count; i++) {
        if (events[i].kind == WEFT_EVENT_NOTICE) {
            /* A stream keeps its call to itself, and -w and --waterfall need it. */
            if (!link->job.call)
                link->job.call = weft_call_retain(weft_notice_call(events[i].handle));
            session_notice(link->run, events[i].handle);
        } else if (events[i].tag <= STREAM_WRITABLE) {
            link->waiting &= ~(unsigned)events[i].tag;
        }
        weft_event_release(&events[i]);
    }
    return count;
}

bool stream_wait(stream *link, bool busy, bool *input_ready)
{
    outcome *result = &link->job.result;
    int32_t fd = weft_queue_fd(link->run->queue);
    int32_t count = fd < 0 ? fd : take_events(link);
    if (count < 0)
        return outcome_fail_with(result, count, NULL);
    if (!stdout_check(result))
        return false;
    int64_t left = link->deadline ? (link->deadline - clock_now()) / MILLISECOND + 1 : INT_MAX;
    if (left <= 0)
        return outcome_fail(result, EXIT_TIMEOUT, "the stream reached its time limit of %u ms",
                            link->run->given->max_time);
    struct pollfd watched[] = {{.fd = fd, .events = POLLIN},
                               {.fd = input_ready ? STDIN_FILENO : -1, .events = POLLIN}};
    poll(watched, COUNT(watched), busy || count > 0 ? 0 : left < INT_MAX ? (int)left : INT_MAX);
    if (input_ready)
        *input_ready = watched[1].revents != 0;
    return true;
}

bool stream_accept(stream *link, weft_response *response, const weft_error *error)
{
    transfer *job = &link->job;
    while (take_events(link) == EVENTS_PER_POLL)
        continue;
    job->response = weft_response_retain(response);
    if (response && link->run->given->include && !transfer_write_heads(job))
        return false;
    if (error && response && weft_response_status(response) >= 400)
        return outcome_fail(&job->result, EXIT_HTTP_STATUS, "%s", weft_error_message(error));
    if (error)
        return outcome_fail_with(&job->result, weft_error_kind(error), error);
    return output_open(&job->destination, &job->result);
}

bool stream_write(stream *link, weft_slice line)
{
    transfer *job = &link->job;
    job->body_bytes += line.length + 1;
    return output_write(&job->destination, line, &job->result) &&
           output_write(&job->destination, weft_str("\n"), &job->result);
}

void stream_end(stream *link)
{
    transfer_finish(&link->job, link->run);
    outcome result = {0};
    if (link->run->status == EXIT_OK)
        stdout_check(&result);
    stdout_flush();
    session_report(link->run, &result);
}
