#include "support/client.h"

#include "client/client.h"
#include "support/certificate.h"
#include "support/fields.h"

weft_client_builder *client_builder(void)
{
    weft_client_builder *builder = weft_client_builder_new(NULL);
    weft_client_builder_set_ca_file(builder, weft_str(test_authority()->file));
    return builder;
}

weft_client *client_build(weft_client_builder *builder)
{
    weft_client *client;
    weft_error *error;
    if (weft_client_builder_build(builder, &client, &error) != WEFT_OK)
        fail_msg("%s", weft_error_message(error));
    return client;
}

void advance_clock(weft_client *client, int64_t milliseconds)
{
    weft_loop_advance_clock(client->config.loop, milliseconds * WEFT_MILLISECOND);
}

weft_request_builder *request_builder(const char *method, const char *url, const char *headers,
                                      const char *body)
{
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_method(builder, weft_str(method));
    weft_request_builder_set_url(builder, weft_str(url));
    weft_header header = {0};
    for (weft_slice rest = weft_str(headers); next_field(&rest, &header.name, &header.value);)
        weft_request_builder_add_headers(builder, &header, 1);
    if (body) {
        weft_body *content;
        REQUIRE(weft_body_new_bytes(WEFT_ABSENT, weft_str(body), &content) == WEFT_OK);
        weft_request_builder_set_body(builder, content);
        weft_body_release(content);
    }
    return builder;
}

weft_request *request_build(weft_request_builder *builder)
{
    weft_request *request;
    weft_error *error;
    if (weft_request_builder_build(builder, &request, &error) != WEFT_OK)
        give_up(weft_error_message(error), __FILE__, __LINE__);
    return request;
}

weft_call *call_build(weft_client *client, weft_request_builder *builder)
{
    weft_request *request = request_build(builder);
    weft_call *call;
    REQUIRE(weft_call_new(client, request, &call) == WEFT_OK);
    weft_request_release(request);
    return call;
}

static const char *lines_of(const weft_header *headers, size_t count)
{
    weft_buffer lines = {0};
    for (size_t i = 0; i < count; i++)
        weft_buffer_printf(&lines, "%s: %s\n", headers[i].name.data, headers[i].value.data);
    return scratch_keep(&lines).data;
}

call_outcome outcome_of_error(const weft_error *error)
{
    REQUIRE(error);
    return (call_outcome){.result = weft_error_kind(error),
                          .phase = weft_error_phase(error),
                          .delivery = weft_error_delivery(error),
                          .cause = weft_error_cause(error),
                          .cause_code = weft_error_cause_code(error),
                          .message = scratch_copy(weft_str(weft_error_message(error)))};
}

call_outcome outcome_of_response(weft_response *response)
{
    weft_source *source = weft_response_body(response);
    weft_buffer body = {0};
    weft_status result;
    for (weft_slice piece; (result = weft_source_read(source, &piece)) == WEFT_OK;)
        weft_buffer_append(&body, piece);

    call_outcome outcome = {.message = ""};
    if (result != WEFT_END)
        outcome = outcome_of_error(weft_source_error(source));
    outcome.body = scratch_keep(&body);
    outcome.status = weft_response_status(response);
    outcome.protocol = weft_response_protocol(response);
    if (weft_response_route(response))
        outcome.connection = weft_route_connection_id(weft_response_route(response));
    outcome.url = scratch_copy(weft_url_text(weft_request_url(weft_response_request(response))));
    size_t count;
    const weft_header *fields = weft_response_headers(response, &count);
    outcome.headers = lines_of(fields, count);
    fields = weft_source_trailers(source, &count);
    outcome.trailers = lines_of(fields, count);
    return outcome;
}

static call_outcome execute(weft_call *call, _Atomic bool *responded)
{
    weft_response *response;
    weft_status result = weft_call_execute(call, &response);
    if (result != WEFT_OK) {
        weft_error *error = weft_call_error(call);
        return error && weft_error_kind(error) == result
                   ? outcome_of_error(error)
                   : (call_outcome){.result = result, .message = "(the call has no such error)"};
    }
    *responded = true;
    call_outcome outcome = outcome_of_response(response);
    weft_response_release(response);
    return outcome;
}

call_outcome outcome_of_call(weft_call *call)
{
    _Atomic bool responded = false;
    return execute(call, &responded);
}

weft_slice outcome_header(call_outcome outcome, const char *name)
{
    return find_field(outcome.headers, name);
}

call_outcome perform(weft_client *client, weft_request_builder *builder)
{
    weft_call *call = call_build(client, builder);
    call_outcome outcome = outcome_of_call(call);
    weft_call_release(call);
    return outcome;
}

void check_failure(call_outcome outcome, weft_status kind, const char *file, int line)
{
    if (outcome.result != kind)
        print_error("status %d, \"%s\"\n", outcome.status, outcome.message);
    check_status(outcome.result, kind, file, line);
}

void check_answer(call_outcome outcome, int status, const char *body, const char *file, int line)
{
    check_failure(outcome, WEFT_OK, file, line);
    _assert_string_equal(scratch_printf("%d", outcome.status), scratch_printf("%d", status), file,
                         line);
    if (body)
        check_text(outcome.body, body, file, line);
}

static pending_call *pending_new(weft_call *call)
{
    pending_call *pending = scratch_alloc(sizeof *pending);
    pending->call = call;
    return pending;
}

static void *execute_pending(void *argument)
{
    pending_call *pending = argument;
    pending->outcome = execute(pending->call, &pending->responded);
    pending->done = true;
    return NULL;
}

pending_call *pending_execute(weft_call *call)
{
    pending_call *pending = pending_new(call);
    pending->has_thread = true;
    pending->thread = thread_start(execute_pending, pending);
    return pending;
}

static void on_pending_result(weft_call *call, weft_response *response, void *user)
{
    pending_call *pending = user;
    pending->responded = response != NULL;
    pending->outcome =
        response ? outcome_of_response(response) : outcome_of_error(weft_call_error(call));
    pending->done = true;
}

pending_call *pending_enqueue(weft_call *call)
{
    pending_call *pending = pending_new(call);
    REQUIRE(weft_call_enqueue(call, on_pending_result, pending) == WEFT_OK);
    return pending;
}

call_outcome pending_finish(pending_call *pending)
{
    await_that(pending->done);
    if (pending->has_thread)
        thread_join(pending->thread);
    weft_call_release(pending->call);
    pending->call = NULL;
    return pending->outcome;
}

call_outcome pending_time_out(pending_call *pending, weft_client *client, int64_t step)
{
    await_that((advance_clock(client, step), pending->done));
    return pending_finish(pending);
}

void submit(weft_call *call, weft_queue *queue, uint64_t tag)
{
    assert_ok(weft_call_submit(call, queue, tag));
    weft_call_release(call);
}

void proceed_plainly(weft_chain *chain, void *user)
{
    (void)user;
    weft_call *call;
    weft_response *response = NULL;
    if (weft_chain_proceed(chain, weft_chain_request(chain), &call) == WEFT_OK &&
        weft_call_execute(call, &response) == WEFT_OK)
        weft_chain_finish(chain, response);
    weft_response_release(response);
    weft_call_release(call);
}

void count_up(void *user)
{
    ++*(_Atomic int *)user;
}

weft_event next_event(weft_queue *queue)
{
    weft_event event = {0};
    if (weft_queue_poll(queue, &event, 1, PATIENCE_MS) != 1)
        fail_msg("%s", "no event came");
    return event;
}

void *check_event(weft_queue *queue, weft_event_kind kind, uint64_t tag, const char *file, int line)
{
    weft_event event = {0};
    if (weft_queue_poll(queue, &event, 1, PATIENCE_MS) != 1 || event.kind != kind ||
        event.tag != tag) {
        print_error("got event %d with tag %ju (%s), wanted %d with tag %ju\n", event.kind,
                    (uintmax_t)event.tag,
                    weft_error_message(event.kind == WEFT_EVENT_FAILURE ? event.handle : NULL),
                    kind, (uintmax_t)tag);
        _fail(file, line);
    }
    return event.handle;
}

call_outcome outcome_of_event(weft_event event)
{
    assert_in_range(event.kind, WEFT_EVENT_RESPONSE, WEFT_EVENT_FAILURE);
    call_outcome outcome = event.kind == WEFT_EVENT_RESPONSE ? outcome_of_response(event.handle)
                                                             : outcome_of_error(event.handle);
    weft_event_release(&event);
    return outcome;
}
