/* The client's side of a test. Unless a comment says otherwise, for the test's own thread. */
#ifndef WEFT_TESTS_CLIENT_H
#define WEFT_TESTS_CLIENT_H

#include <pthread.h>

#include "support/wait.h"

/* A builder that trusts test_authority() alone. */
weft_client_builder *client_builder(void);
weft_client *client_build(weft_client_builder *builder);

/* Moves the clocks of the client and its relatives, and fires the timers that fall due. */
void advance_clock(weft_client *client, int64_t milliseconds);

/* `headers` is lines of "Name: value". It and `body` may be NULL. This and the next two: any
 * thread. */
weft_request_builder *request_builder(const char *method, const char *url, const char *headers,
                                      const char *body);

weft_request *request_build(weft_request_builder *builder);

/* A call that has not started. Takes the builder. */
weft_call *call_build(weft_client *client, weft_request_builder *builder);

#define call_get(client, url) call_build(client, request_builder("GET", url, NULL, NULL))

/* How a call ended, as plain data that lasts. */
typedef struct call_outcome {
    weft_status result; /* WEFT_OK if there was a response and its body was whole. */
    int status;         /* 0 without a response. */
    weft_protocol protocol;
    uint64_t connection;
    const char *url;     /* After redirects. */
    const char *headers; /* "Name: value\n" for each. */
    weft_slice body;     /* As much as arrived, followed by a NUL. */
    const char *trailers;

    weft_phase phase;
    weft_delivery delivery;
    weft_cause cause;
    int64_t cause_code;
    const char *message;
} call_outcome;

/* These four work on any thread. The first reads the body, and none releases its argument. */
call_outcome outcome_of_response(weft_response *response);
call_outcome outcome_of_error(const weft_error *error);
call_outcome outcome_of_call(weft_call *call); /* Executes it. */
weft_slice outcome_header(call_outcome outcome, const char *name);

/* Executes a request and reads its body. Takes the builder. Any thread. */
call_outcome perform(weft_client *client, weft_request_builder *builder);

#define fetch(client, url) perform(client, request_builder("GET", url, NULL, NULL))

/* A whole response with this status and body. A NULL `body` is not compared. */
#define assert_answer(outcome, status, body) check_answer(outcome, status, body, __FILE__, __LINE__)
#define assert_failure(outcome, kind) check_failure(outcome, kind, __FILE__, __LINE__)
void check_answer(call_outcome outcome, int status, const char *body, const char *file, int line);
void check_failure(call_outcome outcome, weft_status kind, const char *file, int line);

/* A call that runs, body and all, while the test does something else. */
typedef struct pending_call {
    weft_call *call; /* Until pending_finish(). */
    _Atomic bool responded, done;
    call_outcome outcome;
    pthread_t thread;
    bool has_thread;
} pending_call;

/* Each takes the call. The first executes it on a new thread. */
pending_call *pending_execute(weft_call *call);
pending_call *pending_enqueue(weft_call *call);

/* Waits for the end, and releases the call. */
call_outcome pending_finish(pending_call *pending);

/* Advances the clock by `step` again and again until the call has ended, and finishes it. */
call_outcome pending_time_out(pending_call *pending, weft_client *client, int64_t step);

/* Takes the call. */
void submit(weft_call *call, weft_queue *queue, uint64_t tag);

/* Waits for the queue's next event. */
weft_event next_event(weft_queue *queue);

/* The same for an event that must have this kind and tag. Gives its handle. */
#define expect_event(queue, kind, tag) check_event(queue, kind, tag, __FILE__, __LINE__)
void *check_event(weft_queue *queue, weft_event_kind kind, uint64_t tag, const char *file,
                  int line);

/* Polls without waiting, and fails if there is an event. */
#define assert_no_event(queue) assert_int_equal(weft_queue_poll(queue, &(weft_event){0}, 1, 0), 0)

/* An interceptor that executes the rest of the chain, and passes on what comes back. */
void proceed_plainly(weft_chain *chain, void *user);

/* A weft_destroy_fn or weft_idle_fn that adds 1 to the _Atomic int at `user`. */
void count_up(void *user);

/* Of a WEFT_EVENT_RESPONSE or WEFT_EVENT_FAILURE, which it releases. */
call_outcome outcome_of_event(weft_event event);

#endif
