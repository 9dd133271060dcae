#include "cli/verbose.h"

#include "cli/console.h"
#include "cli/head.h"

#include <inttypes.h>

static void add_note(text *to, const char *words, weft_slice detail)
{
    text_printf(to, "* %s", words);
    text_add_escaped(to, detail);
    text_printf(to, "\n");
}

static void add_route(text *to, const weft_route *route)
{
    if (!route)
        return;
    if (weft_route_proxy(route).data)
        add_note(to, "Through the proxy ", weft_route_proxy(route));
    const weft_certificate *certificate = weft_route_certificate(route, 0);
    if (certificate) {
        add_note(to, "Certificate of ", certificate->subject);
        add_note(to, "  issued by ", certificate->issuer);
        add_note(to, "  with the key ", certificate->pin);
    }
}

static bool dialed(weft_call *call)
{
    weft_attempt last;
    return weft_call_attempt(call, weft_call_attempt_count(call) - 1, &last, sizeof last) ==
               WEFT_OK &&
           last.acquisition == WEFT_ACQUIRED_DIALED;
}

/* The words that introduce a notice's text, for the notices that are no more than that. */
static const char *const notes[] = {
    [WEFT_NOTICE_CACHE_HIT] = "Answered from the cache",
    [WEFT_NOTICE_CACHE_MISS] = "Not in the cache",
    [WEFT_NOTICE_CACHE_CONDITIONAL_HIT] = "Validating the cached response",
    [WEFT_NOTICE_DNS_START] = "Resolving ",
    [WEFT_NOTICE_CONNECT_START] = "Trying ",
    [WEFT_NOTICE_SECURE_CONNECT_END] = "Secured with ",
    [WEFT_NOTICE_CONNECT_END] = "Connected to ",
    [WEFT_NOTICE_CONNECT_FAILED] = "Could not connect: ",
};

static void describe(text *to, const weft_notice *notice)
{
    weft_notice_kind kind = weft_notice_kind_of(notice);
    int64_t value = weft_notice_value(notice);
    if ((size_t)kind < COUNT(notes) && notes[kind]) {
        add_note(to, notes[kind], weft_notice_text(notice));
    } else if (kind == WEFT_NOTICE_CONNECTION_ACQUIRED) {
        text_printf(to, "* Using connection #%" PRId64 "\n", value);
    } else if (kind == WEFT_NOTICE_REQUEST_HEADERS_END) {
        head_trace_request(to, weft_notice_request(notice));
    } else if (kind == WEFT_NOTICE_REQUEST_BODY_END) {
        text_printf(to, "* Sent %" PRId64 " bytes\n", value);
    } else if (kind == WEFT_NOTICE_INTERIM_RESPONSE) {
        head_trace_response(to, weft_notice_response(notice));
    } else if (kind == WEFT_NOTICE_RESPONSE_HEADERS_END) {
        if (dialed(weft_notice_call(notice)))
            add_route(to, weft_response_route(weft_notice_response(notice)));
        head_trace_response(to, weft_notice_response(notice));
    } else if (kind == WEFT_NOTICE_FOLLOW_UP_DECISION && value) {
        add_note(to, "Going on to ", weft_url_text(weft_request_url(weft_notice_request(notice))));
    } else if (kind == WEFT_NOTICE_RETRY_DECISION && value) {
        add_note(to, "Trying again after: ", weft_notice_text(notice));
    }
}

void verbose_show(const weft_notice *notice)
{
    text lines = {0};
    describe(&lines, notice);
    if (lines.length > 0)
        console_write(text_slice(&lines));
    text_free(&lines);
}
