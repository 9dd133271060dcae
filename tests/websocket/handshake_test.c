#include "websocket/peer.h"

#include "support/notices.h"

#define assert_sent(request, name, value) assert_text(recorded_header(request, name), value)

static void asks_for_an_upgrade_over_http_1_1(void **state)
{
    fixture *f = *state;
    peer_add(f->server, (peer_script){.headers = "Sec-WebSocket-Protocol: v2\r\n"});
    peer_add(f->server, (peer_script){0});
    weft_websocket *first = socket_new(f, "Sec-WebSocket-Protocol: v1, v2");
    weft_websocket *second = socket_new(f, NULL);
    assert_ok(weft_websocket_set_compression(second, false));
    assert_null(weft_websocket_response(first));
    assert_ok(weft_websocket_open(first));
    assert_ok(weft_websocket_open(second));
    assert_status(weft_websocket_set_compression(first, false), WEFT_ERR_STATE);
    weft_response *response = weft_websocket_response(first);
    assert_text(weft_response_header(response, WEFT_TEXT("sec-websocket-protocol")), "v2");
    assert_null(weft_response_body(response));

    const test_request *one = server_request_head(f->server, 0);
    const test_request *two = server_request_head(f->server, 1);
    assert_int_equal(one->stream, 0);
    assert_sent(one, "Connection", "Upgrade");
    assert_sent(one, "Upgrade", "websocket");
    assert_sent(one, "Sec-WebSocket-Version", "13");
    assert_sent(one, "Sec-WebSocket-Extensions", "permessage-deflate; client_max_window_bits");
    assert_sent(one, "Transfer-Encoding", NULL);
    assert_sent(one, "Content-Length", NULL);
    assert_sent(two, "Sec-WebSocket-Extensions", NULL);
    weft_slice key = recorded_header(one, "Sec-WebSocket-Key");
    assert_int_equal(key.length, 24);
    assert_false(weft_slice_equal(key, recorded_header(two, "Sec-WebSocket-Key")));
    weft_websocket_release(first);
    weft_websocket_release(second);
    server_await(f->server, SERVER_CLOSED, 2);
}

static void offer_protocol(weft_chain *chain, void *user)
{
    weft_request_builder *builder = weft_request_builder_new(weft_chain_request(chain));
    weft_request_builder_set_header(builder, WEFT_TEXT("Sec-WebSocket-Protocol"), weft_str(user));
    weft_request *request;
    REQUIRE(weft_request_builder_build(builder, &request, NULL) == WEFT_OK);
    weft_chain_forward(chain, request);
    weft_request_release(request);
}

static void goes_through_interceptors_and_redirects_with_early_messages(void **state)
{
    fixture *f = *state;
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_add_interceptor(builder, offer_protocol, "added", NULL);
    fixture_adopt(f, builder);
    server_add(f->server, (test_reply){.status = 302, .headers = "Location: /a"});
    server_add(f->server, (test_reply){.status = 303, .headers = "Location: /b"});
    server_add(f->server, (test_reply){.status = 307, .headers = "Location: /c"});
    peer_add(f->server,
             (peer_script){.headers = "Sec-WebSocket-Protocol: added\r\n", .echoes = true});
    weft_websocket *socket = socket_new(f, NULL);
    assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("early")));
    assert_string_equal(receive_text(socket), "early");
    assert_string_equal(server_request_head(f->server, 3)->target, "/c");
    weft_websocket_release(socket);
}

static void start_afresh(weft_chain *chain, void *user)
{
    (void)user;
    weft_request *old = weft_chain_request(chain);
    size_t count;
    const weft_header *headers = weft_request_headers(old, &count);
    weft_request_builder *builder =
        request_builder("GET", weft_url_text(weft_request_url(old)).data, NULL, NULL);
    weft_request_builder_add_headers(builder, headers, count);
    weft_request *request = request_build(builder);
    weft_chain_forward(chain, request);
    weft_request_release(request);
}

static void survives_an_interceptor_that_builds_the_request_afresh(void **state)
{
    fixture *f = *state;
    fixture_set(f, add_interceptor, start_afresh, NULL, NULL);
    peer_add(f->server, (peer_script){.echoes = true});
    weft_websocket *socket = socket_open(f);
    assert_ok(weft_websocket_send(socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("still here")));
    assert_string_equal(receive_text(socket), "still here");
    weft_websocket_release(socket);
}

static void tunnels_through_a_proxy_and_is_heard_by_listeners(void **state)
{
    fixture *f = *state;
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_proxy(builder, weft_str(server_url(f->server, "")));
    weft_client_builder_set_no_proxy(builder, WEFT_TEXT(""));
    notice_log *log = notice_log_attach(builder);
    fixture_adopt(f, builder);
    server_add(f->server, (test_reply){.raw = "HTTP/1.1 200 OK\r\n\r\n"});
    peer_add(f->server, (peer_script){.greeting = WEFT_TEXT("\x81\x02hi")});
    weft_websocket *socket = socket_new(f, NULL);
    assert_string_equal(receive_text(socket), "hi");
    assert_string_equal(server_request_head(f->server, 0)->method, "CONNECT");
    assert_string_equal(server_request_head(f->server, 1)->target, "/chat");
    assert_ok(weft_websocket_close(socket, 1000, WEFT_ABSENT));
    await_notice(log, WEFT_NOTICE_CALL_END, 1);
    weft_websocket_release(socket);
}

static void a_refusal_keeps_its_response(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.status = 403, .body = "members only", .body_gate = 1});
    weft_websocket *socket = socket_new(f, NULL);
    assert_status(weft_websocket_open(socket), WEFT_ERR_PROTOCOL);
    assert_status(receive_end(socket), WEFT_ERR_PROTOCOL);
    weft_error *error = weft_websocket_error(socket);
    assert_int_equal(weft_error_cause(error), WEFT_CAUSE_HTTP_STATUS);
    assert_int_equal(weft_error_cause_code(error), 403);
    weft_response *response = weft_response_retain(weft_websocket_response(socket));
    weft_websocket_release(socket);
    server_open_gate(f->server, 1);
    assert_answer(outcome_of_response(response), 403, "members only");
    weft_response_release(response);
}

static void a_failed_call_fails_the_socket(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_CLOSE, .always = true});
    weft_websocket *socket = socket_new(f, NULL);
    assert_status(receive_end(socket), WEFT_ERR_CONNECTION_LOST);
    assert_status(weft_websocket_close(socket, 1000, WEFT_ABSENT), WEFT_ERR_CONNECTION_LOST);
    assert_null(weft_websocket_response(socket));
    weft_websocket_release(socket);
}

static void cancel_ends_the_wait_for_the_answer(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.instead = FAULT_STALL});
    weft_websocket *socket = socket_new(f, NULL);
    assert_status(weft_websocket_try_open(socket, f->queue, 7), WEFT_AGAIN);
    server_await(f->server, SERVER_HELD, 1);
    weft_websocket_cancel(socket);
    expect_event(f->queue, WEFT_EVENT_READABLE, 7);
    assert_status(weft_websocket_try_open(socket, f->queue, 7), WEFT_ERR_CANCELED);
    server_await(f->server, SERVER_CLOSED, 1);
    weft_websocket_release(socket);
}

static void unsuitable_requests_are_refused(void **state)
{
    fixture *f = *state;
    weft_request_builder *builders[] = {
        fixture_request(f, "POST", "/", NULL, "body"),
        fixture_request(f, "GET", "/", "sec-websocket-extensions: other", NULL),
    };
    for (size_t i = 0; i < WEFT_COUNT(builders); i++) {
        weft_request *request;
        weft_websocket *socket;
        assert_ok(weft_request_builder_build(builders[i], &request, NULL));
        assert_status(weft_websocket_new(f->client, request, &socket, NULL), WEFT_ERR_INVALID);
        assert_null(socket);
        weft_request_release(request);
    }
}

static void open_sockets_hold_no_slot_and_have_no_timeout(void **state)
{
    fixture *f = *state;
    weft_client_builder *builder = fixture_derive(f);
    weft_client_builder_set_call_timeout(builder, 60000);
    fixture_adopt(f, builder);
    assert_ok(weft_dispatcher_set_max_calls(weft_client_dispatcher(f->client), 1));
    weft_websocket *sockets[3];
    for (size_t i = 0; i < WEFT_COUNT(sockets); i++) {
        peer_add(f->server, (peer_script){.echoes = true});
        sockets[i] = socket_new(f, NULL);
        while (weft_websocket_try_open(sockets[i], f->queue, i) == WEFT_AGAIN)
            expect_event(f->queue, WEFT_EVENT_READABLE, i);
    }
    for (size_t i = 0; i < WEFT_COUNT(sockets); i++) {
        advance_clock(f->client, 3600000);
        assert_ok(weft_websocket_send(sockets[i], WEFT_MESSAGE_TEXT, WEFT_TEXT("still")));
        assert_string_equal(receive_text(sockets[i]), "still");
        weft_websocket_release(sockets[i]);
    }
}

static const struct answer_case {
    const char *name, *named;
    peer_script script;
    bool told; /* The server is sent 1010. */
} bad_answers[] = {
    {"no Connection", "Connection", {"Upgrade: websocket\r\nSec-WebSocket-Accept: %s\r\n"}},
    {"another Upgrade",
     "Upgrade",
     {"Connection: Upgrade\r\nUpgrade: h2c\r\nSec-WebSocket-Accept: %s\r\n"}},
    {"the wrong hash",
     "Accept",
     {"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: x%s\r\n"}},
    {"a subprotocol not offered", "V1", {.headers = "Sec-WebSocket-Protocol: V1\r\n"}},
    {"two subprotocols", "v2", {.headers = "Sec-WebSocket-Protocol: v1, v2\r\n"}},
    {"an unknown extension",
     "mux",
     {.headers = "Sec-WebSocket-Extensions: permessage-deflate\r\n"
                 "Sec-WebSocket-Extensions: mux\r\n"},
     true},
};

static void check_bad_answer(void **state)
{
    fixture *f = *state;
    const struct answer_case *row = f->row;
    test_peer *peer = peer_add(f->server, row->script);
    weft_websocket *socket = socket_new(f, "Sec-WebSocket-Protocol: v1, v2");
    /* This may already see the failure. Either way the message must not leave. */
    weft_websocket_send(socket, WEFT_MESSAGE_TEXT, WEFT_TEXT("secret"));
    assert_status(weft_websocket_open(socket), WEFT_ERR_PROTOCOL);
    assert_non_null(strstr(weft_error_message(weft_websocket_error(socket)), row->named));
    await_that(peer->gone);
    assert_int_equal(peer->count, row->told);
    if (row->told)
        assert_frame(peer, 0, 0x88, "\x03\xf2");
    weft_websocket_release(socket);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_ALL(asks_for_an_upgrade_over_http_1_1),
        OVER_HTTP1(goes_through_interceptors_and_redirects_with_early_messages),
        OVER_HTTP1(survives_an_interceptor_that_builds_the_request_afresh),
        OVER_HTTP1(tunnels_through_a_proxy_and_is_heard_by_listeners),
        OVER_HTTP1(a_refusal_keeps_its_response),
        OVER_HTTP1(a_failed_call_fails_the_socket),
        OVER_HTTP1(cancel_ends_the_wait_for_the_answer),
        OVER_HTTP1(unsuitable_requests_are_refused),
        OVER_HTTP1(open_sockets_hold_no_slot_and_have_no_timeout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           RUN_ROWS(bad_answers, check_bad_answer, .http2 = false);
}
