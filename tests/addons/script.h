/* Shorthand for tests that use a mock. */
#ifndef WEFT_TESTS_SCRIPT_H
#define WEFT_TESTS_SCRIPT_H

#include "support/fixture.h"

/* Makes the fixture's client use a new mock, which lasts as long as that client. */
static inline weft_mock *use_mock(fixture *f)
{
    weft_mock *mock;
    assert_ok(weft_mock_new(&mock));
    fixture_set(f, set_mock, mock);
    weft_mock_release(mock);
    return mock;
}

typedef struct scripted {
    int status;
    const char *header, *value, *body;
    uint32_t delay;
} scripted;

#define script(mock, ...) add_to_script(mock, (scripted){__VA_ARGS__})

static inline void add_to_script(weft_mock *mock, scripted answer)
{
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response_builder_set_status(builder, answer.status, WEFT_ABSENT);
    if (answer.header)
        weft_response_builder_set_header(builder, weft_str(answer.header), weft_str(answer.value));
    weft_body *body;
    assert_ok(weft_body_new_bytes(WEFT_ABSENT, weft_str(answer.body), &body));
    weft_response_builder_set_body(builder, body);
    weft_response *response;
    assert_ok(weft_response_builder_build(builder, &response, NULL));
    assert_ok(weft_mock_add_response(mock, response, answer.delay));
    weft_response_release(response);
    weft_body_release(body);
}

/* Takes all the requests that the mock has seen, and counts them. */
static inline int count_requests(weft_mock *mock)
{
    int count = 0;
    for (weft_request *request; weft_mock_take_request(mock, &request) == WEFT_OK; count++)
        weft_request_release(request);
    return count;
}

/* A one-shot body that is not in memory. */
static inline weft_body *streamed_body(weft_slice content)
{
    weft_body *bytes, *body;
    weft_source *source;
    assert_ok(weft_body_new_bytes(WEFT_ABSENT, content, &bytes));
    assert_ok(weft_body_open(bytes, &source, NULL));
    assert_ok(weft_body_new_source(WEFT_TEXT("text/plain"), -1, source, &body));
    weft_source_release(source);
    weft_body_release(bytes);
    return body;
}

/* Takes the call. */
static inline call_outcome finish_call(weft_call *call)
{
    call_outcome outcome = outcome_of_call(call);
    weft_call_release(call);
    return outcome;
}

#define assert_lacks(text, part) assert_null(strstr(text, part))

#endif
