/* Each socket, descriptor and thread that a client asks the system for is refused in turn. */
#include <errno.h>
#include <sys/epoll.h>

#include "reliability/usage.h"
#include "support/fixture.h"
#include "support/service.h"

static _Atomic long grants_left = -1;
static _Atomic int refusals;
static _Atomic bool shortage_lasts;

static bool is_refused(int code)
{
    long left = grants_left;
    while (left > 0 && !atomic_compare_exchange_weak(&grants_left, &left, left - 1))
        continue;
    if (left != 0)
        return false;
    if (!shortage_lasts)
        grants_left = -1;
    refusals++;
    errno = code;
    return true;
}

/* The linker chooses these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
 */
#define WRAP(name, parameters, arguments, refused, failure)                                        \
    int __real_##name parameters, __wrap_##name parameters;                                        \
    int __wrap_##name parameters                                                                   \
    {                                                                                              \
        return (refused) ? (failure) : __real_##name arguments;                                    \
    }

WRAP(socket, (int family, int type, int protocol), (family, type, protocol), is_refused(EMFILE), -1)
WRAP(epoll_create1, (int flags), (flags), is_refused(EMFILE), -1)
WRAP(eventfd, (unsigned count, int flags), (count, flags), is_refused(EMFILE), -1)
WRAP(epoll_ctl, (int poller, int operation, int fd, struct epoll_event *event),
     (poller, operation, fd, event), operation == EPOLL_CTL_ADD && is_refused(ENOSPC), -1)
WRAP(pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument), is_refused(EAGAIN), EAGAIN)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

static const char *url;

static void pass_on(weft_chain *chain, void *user)
{
    (void)user;
    weft_chain_forward(chain, weft_chain_request(chain));
}

static void produce(weft_sink *sink, void *user)
{
    (void)user;
    if (weft_sink_write(sink, WEFT_TEXT("upload")) == WEFT_OK)
        weft_sink_finish(sink, NULL, 0);
}

static call_outcome by_execute(weft_client *client)
{
    return fetch(client, url);
}

static call_outcome by_upload(weft_client *client)
{
    weft_request_builder *builder = request_builder("POST", url, NULL, NULL);
    weft_body *body;
    assert_ok(weft_body_new_producer(client, WEFT_ABSENT, -1, produce, NULL, NULL, &body));
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
    return perform(client, builder);
}

static void keep_outcome(weft_call *call, weft_response *response, void *user)
{
    pending_call *pending = user;
    pending->outcome =
        response ? outcome_of_response(response) : outcome_of_error(weft_call_error(call));
    pending->done = true;
}

static call_outcome refusal(weft_status status)
{
    return (call_outcome){.result = status, .message = weft_status_name(status)};
}

static call_outcome by_enqueue(weft_client *client)
{
    pending_call *pending = scratch_alloc(sizeof *pending);
    pending->call = call_get(client, url);
    weft_status status = weft_call_enqueue(pending->call, keep_outcome, pending);
    if (status == WEFT_OK)
        return pending_finish(pending);
    weft_call_release(pending->call);
    return refusal(status);
}

static call_outcome by_submit(weft_client *client)
{
    weft_queue *queue;
    assert_ok(weft_queue_new(client, &queue));
    int32_t fd = weft_queue_fd(queue);
    if (fd >= 0)
        submit(call_get(client, url), queue, 1);
    call_outcome outcome = fd >= 0 ? outcome_of_event(next_event(queue)) : refusal(fd);
    weft_queue_release(queue);
    return outcome;
}

static const struct way {
    const char *name;
    call_outcome (*run)(weft_client *client);
} ways[] = {
    {"execute", by_execute}, {"upload", by_upload}, {"enqueue", by_enqueue}, {"submit", by_submit}};

static void try_with_grants(const struct way *way, long grants)
{
    grants_left = grants;
    weft_client_builder *builder = client_builder();
    weft_client_builder_add_interceptor(builder, pass_on, NULL, NULL);
    weft_client *client;
    weft_status status = weft_client_builder_build(builder, &client, NULL);
    call_outcome outcome = status == WEFT_OK ? way->run(client) : refusal(status);
    grants_left = -1;
    if (outcome.result == WEFT_OK)
        assert_answer(outcome, 200, "fine");
    else if (outcome.result != WEFT_ERR_REJECTED)
        assert_failure(outcome, WEFT_ERR_SYSTEM);
    assert_true(outcome.result == WEFT_OK || refusals > 0);
    if (client)
        assert_answer(way->run(client), 200, "fine");
    weft_client_release(client);
}

/* The server is another process, and so is spared. */
static void a_refusal_is_a_clear_error_and_passes(void **state)
{
    fixture *f = *state;
    test_service *nginx = service_start_nginx(true, f->http2, "return 200 fine;");
    url = scratch_printf("https://localhost:%u/", nginx->port);
    size_t descriptors = descriptor_count();
    for (int lasting = 0; lasting < 2; lasting++) {
        shortage_lasts = lasting;
        long grants = 0;
        do {
            refusals = 0;
            try_with_grants(f->row, grants++);
            await_that(descriptor_count() <= descriptors);
        } while (refusals > 0);
        assert_true(grants > 5);
    }
    service_stop(nginx);
}

int main(void)
{
    return RUN_ROWS_OVER_BOTH(ways, a_refusal_is_a_clear_error_and_passes);
}
