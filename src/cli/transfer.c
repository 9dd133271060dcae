#include "cli/transfer.h"

#include "cli/address.h"
#include "cli/clock.h"
#include "cli/head.h"
#include "cli/session.h"

#include <stdlib.h>

enum {
    /* A source that never runs dry must not starve the other transfers or the progress bar. */
    PIECES_PER_TURN = 64
};

static bool submit(transfer *job, session *run, weft_request *request)
{
    weft_status status = weft_call_new(run->client, request, &job->call);
    if (status == WEFT_OK)
        status = weft_call_submit(job->call, run->queue, job->tag);
    return status == WEFT_OK || outcome_fail_with(&job->result, status, NULL);
}

weft_request *transfer_prepare(transfer *job, session *run, size_t url_index)
{
    const options *given = run->given;
    job->typed_url = given->urls.items[url_index].value;
    if (given->write_out || given->waterfall)
        job->started_at = clock_now();

    weft_request *request = NULL;
    weft_url *url = address_parse(job->typed_url, &job->result);
    if (url && given->user) /* The library would prefer the URL's. */
        url = address_without_login(url, &job->result);
    if (url && output_choose(&job->destination, item_list_at(&given->outputs, url_index), url,
                             &job->result))
        request =
            request_for(&run->common, url, item_list_at(&given->uploads, url_index), &job->result);
    weft_url_release(url);
    return request;
}

bool transfer_start(transfer *job, session *run, size_t url_index, uint64_t tag)
{
    job->tag = tag;
    weft_request *request = transfer_prepare(job, run, url_index);
    bool started = request && submit(job, run, request);
    weft_request_release(request);
    return started;
}

bool transfer_write_heads(transfer *job)
{
    text heads = {0};
    head_add_history(&heads, job->response);
    bool written = output_write(&job->destination, text_slice(&heads), &job->result);
    text_free(&heads);
    return written;
}

/* The library hands over a redirect that it cannot follow, but that is not what -L asked for. */
static bool check_redirect(transfer *job, int32_t status)
{
    if (status < 301 || status > 308 || (status > 303 && status < 307))
        return true;
    weft_slice location = weft_response_header(job->response, weft_str("Location"));
    if (location.length == 0)
        return true;
    const weft_url *base = weft_request_url(weft_response_request(job->response));
    weft_url_release(address_resolve(location, base, &job->result));
    return outcome_fail(&job->result, EXIT_REWIND,
                        "cannot follow the redirect: the request's body cannot be sent again");
}

static bool accept_response(transfer *job, const options *given)
{
    int32_t status = weft_response_status(job->response);
    if ((given->include || given->head) && !transfer_write_heads(job))
        return false;
    if (given->fail && status >= 400)
        return outcome_fail(&job->result, EXIT_HTTP_STATUS, "the server answered with status %d",
                            status);
    if (given->follow && !check_redirect(job, status))
        return false;
    return output_open(&job->destination, &job->result);
}

static bool copy_body(transfer *job, weft_queue *queue)
{
    weft_source *body = weft_response_body(job->response);
    for (int turn = 0; turn < PIECES_PER_TURN; turn++) {
        weft_slice piece;
        weft_status status = weft_source_try_read(body, queue, job->tag, &piece);
        if (status < 0)
            return outcome_fail_with(&job->result, status, weft_source_error(body));
        if (status != WEFT_OK)
            return status == WEFT_AGAIN;
        job->body_bytes += piece.length;
        if (!output_write_body(&job->destination, piece, &job->result) ||
            weft_source_exhausted(body))
            return false;
    }
    weft_status status = weft_queue_post(queue, job->tag);
    return status == WEFT_OK || outcome_fail_with(&job->result, status, NULL);
}

bool transfer_continue(transfer *job, session *run, const weft_event *event)
{
    if (event->kind == WEFT_EVENT_FAILURE) {
        outcome_fail_with(&job->result, weft_error_kind(event->handle), event->handle);
        weft_error_release(event->handle);
        return false;
    }
    if (event->kind == WEFT_EVENT_RESPONSE) {
        job->response = event->handle;
        if (!accept_response(job, run->given))
            return false;
    }
    return copy_body(job, run->queue);
}

void transfer_finish(transfer *job, session *run)
{
    output_close(&job->destination, &job->result);
    if (job->result.code != EXIT_OK)
        stdout_flush(); /* The message comes after the output that it is about. */
    write_out_print(&run->format, job);
    if (run->given->waterfall)
        waterfall_add(&run->chart, job);
    session_report(run, &job->result);
    transfer_drop(job);
}

void transfer_drop(transfer *job)
{
    output_close(&job->destination, &job->result);
    free(job->result.message);
    weft_response_release(job->response);
    weft_call_release(job->call);
    *job = (transfer){0};
}

uint64_t transfer_received(const transfer *job)
{
    uint64_t received = 0;
    if (job->response && weft_response_cache_status(job->response) > WEFT_CACHE_MISS)
        return job->body_bytes;
    if (job->response)
        weft_call_progress(job->call, NULL, &received);
    return received;
}
