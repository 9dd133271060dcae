/* Racing addresses, remembering failures, and the socket's own options. */
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/un.h>
#include <unistd.h>

#include "dial/dialing.h"
#include "net/endpoint.h"

/* 127.0.0.1 neither accepts nor refuses, and the server has the same port at 127.0.0.2. */
static attempt_log *serve_beside_silence(fixture *f)
{
    fixture_serve(f, (server_options){.address = "127.0.0.2", .port = silent_port()});
    override(f, "a.test", "127.0.0.1, 127.0.0.2");
    return log_attempts(f);
}

static void assert_attempts(attempt_log *log, uint16_t port, const char *expected)
{
    weft_slice list = weft_str(expected), address;
    size_t count = 0;
    for (; weft_slice_next_item(&list, &address); count++) {
        await_that(log->count > count);
        assert_string_equal(log->addresses[count], at_port(scratch_copy(address), port));
    }
    assert_int_equal(log->count, count);
    log->count = 0;
}

static void a_silent_address_loses_the_race_and_then_its_place(void **state)
{
    fixture *f = *state;
    attempt_log *log = serve_beside_silence(f);
    CONFIGURE(f, set_connect_timeout, 0);
    assert_answer(get_at(f, "a.test"), 200, "");
    assert_attempts(log, server_port(f->server), "127.0.0.1, 127.0.0.2");
    drop_connections(f);
    assert_answer(get_at(f, "a.test"), 200, "");
    await_that(log->count > 0);
    assert_string_equal(log->addresses[0], at_port("127.0.0.2", server_port(f->server)));
}

static void without_fast_fallback_each_address_has_its_whole_timeout(void **state)
{
    fixture *f = *state;
    attempt_log *log = serve_beside_silence(f);
    CONFIGURE(f, set_fast_fallback, false);
    CONFIGURE(f, set_connect_timeout, 100000);
    pending_call *pending =
        pending_execute(call_get(f->client, server_url_at(f->server, "a.test", "/")));
    await_that(log->count == 1);
    advance_clock(f->client, 50000);
    assert_int_equal(log->count, 1);
    advance_clock(f->client, 50000);
    assert_answer(pending_finish(pending), 200, "");
    assert_attempts(log, server_port(f->server), "127.0.0.1, 127.0.0.2");
}

static void ip_versions_take_turns(void **state)
{
    fixture *f = *state;
    uint16_t port = refusing_port();
    const char *url = at_port("http://a.test", port);
    override(f, "a.test", "127.0.0.1, 127.0.0.2, 127.0.0.3, ::1, ::ffff:127.0.0.4, 127.0.0.1");
    attempt_log *log = log_attempts(f);
    assert_failure(fetch(f->client, url), WEFT_ERR_CONNECT);
    assert_attempts(log, port, "[::1], 127.0.0.1, [::ffff:127.0.0.4], 127.0.0.2, 127.0.0.3");
    CONFIGURE(f, set_fast_fallback, false);
    assert_failure(fetch(f->client, url), WEFT_ERR_CONNECT);
    assert_attempts(log, port, "127.0.0.1, 127.0.0.2, 127.0.0.3, [::1], [::ffff:127.0.0.4]");
}

static void a_refusing_address_goes_last_for_a_minute(void **state)
{
    fixture *f = *state;
    uint16_t port = server_port(f->server);
    override(f, "a.test", "127.0.0.2, 127.0.0.1");
    CONFIGURE(f, set_fast_fallback, false);
    attempt_log *log = log_attempts(f);
    static const char *const rounds[] = {"127.0.0.2, 127.0.0.1", "127.0.0.1",
                                         "127.0.0.2, 127.0.0.1"};
    for (size_t i = 0; i < WEFT_COUNT(rounds); i++) {
        assert_answer(get_at(f, "a.test"), 200, "");
        assert_attempts(log, port, rounds[i]);
        drop_connections(f);
        advance_clock(f->client, 30000);
    }
}

static void a_failed_handshake_moves_on_to_the_next_address(void **state)
{
    fixture *f = *state;
    const test_certificate *expired =
        certificate_new((certificate_options){.names = "DNS:*.weft.test", .expired = true});
    fixture_serve(f, (server_options){.tls = true});
    fixture_other(f, (server_options){.certificate = expired,
                                      .address = "127.0.0.2",
                                      .port = server_port(f->server)});
    override(f, "a.weft.test", "127.0.0.2, 127.0.0.1");
    assert_answer(get_at(f, "a.weft.test"), 200, "");
    assert_int_equal(server_count(f->other, SERVER_REQUESTS), 0);

    override(f, "b.weft.test", "127.0.0.3, 127.0.0.2, 127.0.0.4");
    assert_dial_failure(get_at(f, "b.weft.test"), WEFT_ERR_CERTIFICATE, WEFT_PHASE_TLS, "expired");
}

static void hang_up_at_the_hello(test_wire *wire, void *how)
{
    wire_read(wire, 4096);
    wire_end(wire, *(const test_fault *)how);
}

static void a_hang_up_in_the_handshake_moves_on_and_tries_no_address_twice(void **state)
{
    fixture *f = *state;
    static const test_fault faults[] = {FAULT_CLOSE, FAULT_TCP_RESET};
    for (size_t i = 0; i < WEFT_COUNT(faults); i++) {
        fixture_serve(f, (server_options){.tls = true});
        test_server *rude = server_start((server_options){.serve = hang_up_at_the_hello,
                                                          .user = (void *)&faults[i],
                                                          .address = "127.0.0.2",
                                                          .port = server_port(f->server)});
        CONFIGURE(f, set_retry_on_failure, false);
        override(f, "a.weft.test", "127.0.0.2, 127.0.0.1");
        assert_answer(get_at(f, "a.weft.test"), 200, "");
        assert_int_equal(server_count(rude, SERVER_CONNECTIONS), 1);

        CONFIGURE(f, set_retry_on_failure, true);
        override(f, "b.weft.test", "127.0.0.2");
        assert_dial_failure(get_at(f, "b.weft.test"), WEFT_ERR_TLS, WEFT_PHASE_TLS, "closed");
        assert_int_equal(server_count(rude, SERVER_CONNECTIONS), 2);
        server_stop(rude);
        advance_clock(f->client, 60000);
    }
}

static void an_address_that_connects_but_never_answers_goes_last(void **state)
{
    fixture *f = *state;
    fixture_other(f, (server_options){.address = "127.0.0.2",
                                      .port = server_port(f->server),
                                      .otherwise.instead = FAULT_TCP_RESET});
    override(f, "a.test", "127.0.0.2, 127.0.0.1");
    CONFIGURE(f, set_fast_fallback, false);
    for (int round = 0; round < 2; round++) {
        assert_answer(get_at(f, "a.test"), 200, "");
        assert_int_equal(server_count(f->other, SERVER_CONNECTIONS), 1);
        drop_connections(f);
    }
}

static void says_who_refused(void **state)
{
    fixture *f = *state;
    override(f, "a.test", "127.0.0.1");
    uint16_t port = refusing_port();
    call_outcome outcome = fetch(f->client, at_port("http://a.test", port));
    assert_dial_failure(outcome, WEFT_ERR_CONNECT, WEFT_PHASE_CONNECT,
                        at_port("a.test at 127.0.0.1", port));
    assert_int_equal(outcome.cause, WEFT_CAUSE_ERRNO);
    assert_int_equal(outcome.cause_code, ECONNREFUSED);
}

static void the_connect_timeout_spans_tcp_and_tls(void **state)
{
    fixture *f = *state;
    CONFIGURE(f, set_connect_timeout, 30);
    assert_dial_failure(fetch(f->client, scratch_printf("http://127.0.0.1:%u/", silent_port())),
                        WEFT_ERR_TIMEOUT, WEFT_PHASE_CONNECT, "connecting to 127.0.0.1");

    CONFIGURE(f, set_connect_timeout, 100000);
    fixture_serve(f, (server_options){.tls = true, .accept_gate = 1});
    weft_call *call = fixture_call(f, "/");
    pending_call *pending = pending_execute(call);
    weft_attempt attempt;
    await_that(weft_call_attempt(call, 0, &attempt, sizeof attempt) == WEFT_OK &&
               attempt.tls_start >= 0);
    advance_clock(f->client, 100000);
    assert_dial_failure(pending_finish(pending), WEFT_ERR_TIMEOUT, WEFT_PHASE_TLS, "TLS handshake");
}

static void speaks_over_a_unix_socket(void **state)
{
    fixture *f = *state;
    const char *path = scratch_printf("%s/socket", scratch_folder());
    fixture_serve(f, (server_options){.unix_path = path, .tls = true, .http2 = true});
    CONFIGURE(f, set_unix_socket, weft_str(path));
    CONFIGURE(f, set_proxy, weft_str(at_port("127.0.0.1", refusing_port())));
    call_outcome outcome = fetch(f->client, "https://localhost/");
    assert_answer(outcome, 200, "");
    assert_int_equal(outcome.protocol, WEFT_HTTP_2);
    assert_string_equal(server_request(f->server, 0)->authority, "localhost");

    path = scratch_printf("%s.missing", path);
    CONFIGURE(f, set_unix_socket, weft_str(path));
    assert_dial_failure(fetch(f->client, "https://localhost/"), WEFT_ERR_CONNECT,
                        WEFT_PHASE_CONNECT, path);
}

static void waits_for_room_in_a_unix_sockets_backlog(void **state)
{
    fixture *f = *state;
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", scratch_folder());
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    int blocker = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), accepted;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 0), 0);
    assert_int_equal(connect(blocker, (struct sockaddr *)&address, sizeof address), 0);
    CONFIGURE(f, set_unix_socket, weft_str(address.sun_path));
    CONFIGURE(f, set_connect_timeout, 100000);
    notice_log *log = fixture_listen(f);
    pending_call *pending = pending_execute(call_get(f->client, "http://localhost/"));
    assert_dial_failure(pending_time_out(pending, f->client, 100000), WEFT_ERR_TIMEOUT,
                        WEFT_PHASE_CONNECT, address.sun_path);

    pending = pending_execute(call_get(f->client, "http://localhost/"));
    await_notice(log, WEFT_NOTICE_CONNECT_START, 2);
    close(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
    await_that((accepted = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0);
    await_notice(log, WEFT_NOTICE_REQUEST_HEADERS_END, 1);
    weft_slice answer = WEFT_TEXT("HTTP/1.1 204 No Content\r\n\r\n");
    assert_int_equal(write(accepted, answer.data, answer.length), answer.length);
    assert_answer(pending_finish(pending), 204, "");
    close(accepted);
    close(blocker);
    close(listener);
}

static void binds_to_an_address_or_interface(void **state)
{
    fixture *f = *state;
    CONFIGURE(f, set_interface, WEFT_TEXT("127.0.0.9"));
    weft_route *route = route_to(f, "localhost");
    assert_contains(weft_route_local_address(route).data, "127.0.0.9:");
    assert_text(weft_route_remote_address(route), at_port("127.0.0.1", server_port(f->server)));
    assert_text(weft_route_proxy(route), NULL);
    assert_int_equal(weft_route_tls_version(route), WEFT_TLS_NONE);
    assert_null(weft_route_certificate(route, 0));
    weft_route_release(route);

    CONFIGURE(f, set_interface, WEFT_TEXT("lo"));
    assert_answer(fixture_get(f, "/"), 200, "");
    CONFIGURE(f, set_interface, WEFT_TEXT("no-such-device"));
    assert_dial_failure(fixture_get(f, "/"), WEFT_ERR_CONNECT, WEFT_PHASE_CONNECT,
                        "from no-such-device");
}

static int option_of(int fd, int level, int name)
{
    int value = 0;
    assert_int_equal(getsockopt(fd, level, name, &value, &(socklen_t){sizeof value}), 0);
    return value;
}

static void tunes_its_sockets(void **state)
{
    fixture *f = *state;
    weft_route *route = route_to(f, "127.0.0.1");
    int found = 0;
    for (int fd = 0; fd < 1024; fd++) {
        weft_endpoint local = {0};
        if (getsockname(fd, &local.any, &(socklen_t){sizeof local}) != 0 ||
            local.any.sa_family != AF_INET ||
            strcmp(weft_endpoint_show(&local).text, weft_route_local_address(route).data) != 0)
            continue;
        found++;
        assert_true(option_of(fd, IPPROTO_TCP, TCP_NODELAY));
        assert_true(option_of(fd, SOL_SOCKET, SO_KEEPALIVE));
        assert_true(fcntl(fd, F_GETFD) & FD_CLOEXEC);
    }
    assert_int_equal(found, 1);
    weft_route_release(route);
}

static void only_equal_networks_share_a_connection(void **state)
{
    fixture *f = *state;
    uint64_t first = fixture_get(f, "/").connection;
    CONFIGURE(f, set_fast_fallback, true);
    assert_int_equal(fixture_get(f, "/").connection, first);
    CONFIGURE(f, set_ip_version, WEFT_IP_V4);
    assert_int_not_equal(fixture_get(f, "/").connection, first);
}

static void rejects_bad_options(void **state)
{
    (void)state;
    assert_rejected(WEFT_ERR_INVALID, "interface", set_interface, WEFT_TEXT(""));
    assert_rejected(WEFT_ERR_INVALID, "interface", set_interface, scratch_pattern(16));
    assert_rejected(WEFT_ERR_INVALID, "107 bytes", set_unix_socket, scratch_pattern(108));
    assert_rejected(WEFT_ERR_INVALID, "NUL", set_unix_socket, WEFT_TEXT("a\0b"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP1(a_silent_address_loses_the_race_and_then_its_place),
        OVER_HTTP1(without_fast_fallback_each_address_has_its_whole_timeout),
        OVER_HTTP1(ip_versions_take_turns),
        OVER_HTTP1(a_refusing_address_goes_last_for_a_minute),
        OVER_HTTP1(a_failed_handshake_moves_on_to_the_next_address),
        OVER_HTTP1(a_hang_up_in_the_handshake_moves_on_and_tries_no_address_twice),
        OVER_HTTP1(an_address_that_connects_but_never_answers_goes_last),
        OVER_HTTP1(says_who_refused),
        OVER_HTTP1(the_connect_timeout_spans_tcp_and_tls),
        OVER_HTTP1(speaks_over_a_unix_socket),
        OVER_HTTP1(waits_for_room_in_a_unix_sockets_backlog),
        OVER_HTTP1(binds_to_an_address_or_interface),
        OVER_HTTP1(tunes_its_sockets),
        OVER_HTTP1(only_equal_networks_share_a_connection),
        OVER_HTTP1(rejects_bad_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
