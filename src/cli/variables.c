#include "cli/variables.h"

#include "cli/clock.h"
#include "cli/head.h"

#include <inttypes.h>

/* The attempts of a call in sum: the latest of each time, and 0 for what never happened. */
typedef struct summary {
    weft_url *url;
    int32_t status;
    uint32_t connects, redirects;
    int64_t redirected, resolved, connected, secured, requested, answered;
} summary;

static void advance(int64_t *time, int64_t to)
{
    if (to > *time)
        *time = to;
}

static summary summarise(const transfer *job)
{
    summary sum = {.url = job->call ? weft_request_url(weft_call_request(job->call)) : NULL};
    weft_attempt attempt;
    for (uint32_t i = 0;
         job->call && weft_call_attempt(job->call, i, &attempt, sizeof attempt) == WEFT_OK; i++) {
        sum.url = attempt.url;
        sum.status = attempt.status ? attempt.status : sum.status;
        sum.connects += attempt.acquisition == WEFT_ACQUIRED_DIALED;
        if (attempt.reason == WEFT_ATTEMPT_REDIRECT) {
            sum.redirects++;
            sum.redirected = attempt.start;
        }
        advance(&sum.resolved, attempt.dns_end >= 0 ? attempt.dns_end : attempt.connect_start);
        advance(&sum.connected, attempt.tls_start >= 0 ? attempt.tls_start : attempt.connect_end);
        advance(&sum.secured, attempt.tls_end);
        advance(&sum.requested, attempt.request_start);
        advance(&sum.answered, attempt.response_start);
    }
    return sum;
}

static void add_count(text *to, uint64_t count)
{
    text_printf(to, "%" PRIu64, count);
}

static void add_seconds(text *to, int64_t time)
{
    text_printf(to, "%" PRId64 ".%06" PRId64, time / SECOND, time % SECOND / 1000);
}

static void http_code(text *to, const transfer *job)
{
    text_printf(to, "%03d",
                job->response ? weft_response_status(job->response) : summarise(job).status);
}

static void http_version(text *to, const transfer *job)
{
    text_add(to,
             weft_str(job->response ? head_version(weft_response_protocol(job->response)) : "0"));
}

static void content_type(text *to, const transfer *job)
{
    if (job->response)
        text_add(to, weft_response_header(job->response, weft_str("Content-Type")));
}

static void cache(text *to, const transfer *job)
{
    weft_cache_status status = job->response ? weft_response_cache_status(job->response) : 0;
    text_add(to, weft_str(weft_cache_status_name(status ? status : WEFT_CACHE_MISS)));
}

static void url(text *to, const transfer *job)
{
    text_add(to, weft_str(job->typed_url));
}

static void url_effective(text *to, const transfer *job)
{
    const weft_url *last =
        job->response ? weft_request_url(weft_response_request(job->response)) : summarise(job).url;
    text_add(to, last ? weft_url_text(last) : weft_str(job->typed_url));
}

static void exitcode(text *to, const transfer *job)
{
    add_count(to, job->result.code);
}

static void errormsg(text *to, const transfer *job)
{
    text_add_escaped(to, weft_str(job->result.message));
}

static void num_connects(text *to, const transfer *job)
{
    add_count(to, summarise(job).connects);
}

static void num_redirects(text *to, const transfer *job)
{
    add_count(to, summarise(job).redirects);
}

static void size_download(text *to, const transfer *job)
{
    add_count(to, job->body_bytes > 0 ? transfer_received(job) : 0);
}

static void size_upload(text *to, const transfer *job)
{
    uint64_t sent = 0;
    if (job->call)
        weft_call_progress(job->call, &sent, NULL);
    add_count(to, sent);
}

static void time_namelookup(text *to, const transfer *job)
{
    add_seconds(to, summarise(job).resolved);
}

static void time_connect(text *to, const transfer *job)
{
    add_seconds(to, summarise(job).connected);
}

static void time_appconnect(text *to, const transfer *job)
{
    add_seconds(to, summarise(job).secured);
}

static void time_pretransfer(text *to, const transfer *job)
{
    add_seconds(to, summarise(job).requested);
}

static void time_starttransfer(text *to, const transfer *job)
{
    add_seconds(to, summarise(job).answered);
}

static void time_redirect(text *to, const transfer *job)
{
    add_seconds(to, summarise(job).redirected);
}

static void time_total(text *to, const transfer *job)
{
    add_seconds(to, clock_now() - job->started_at);
}

static const struct {
    const char *name;
    variable_fn *add;
} variables[] = {
    {"cache", cache},
    {"content_type", content_type},
    {"errormsg", errormsg},
    {"exitcode", exitcode},
    {"http_code", http_code},
    {"http_version", http_version},
    {"num_connects", num_connects},
    {"num_redirects", num_redirects},
    {"response_code", http_code},
    {"size_download", size_download},
    {"size_upload", size_upload},
    {"time_appconnect", time_appconnect},
    {"time_connect", time_connect},
    {"time_namelookup", time_namelookup},
    {"time_pretransfer", time_pretransfer},
    {"time_redirect", time_redirect},
    {"time_starttransfer", time_starttransfer},
    {"time_total", time_total},
    {"url", url},
    {"url_effective", url_effective},
};

variable_fn *variable_named(weft_slice name)
{
    for (size_t i = 0; i < COUNT(variables); i++) {
        if (slice_is(name, variables[i].name))
            return variables[i].add;
    }
    return NULL;
}
