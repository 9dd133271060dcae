/* The bounds of the store of TLS sessions. */
#include "net/tls/sessions.h"
#include "support/test.h"

#define HOST WEFT_TEXT("a.test")

/* A session's timeout serves as its number. */
static void put(weft_sessions *sessions, uint16_t port, long number)
{
    SSL_SESSION *ticket = SSL_SESSION_new();
    assert_non_null(ticket);
    SSL_SESSION_set_timeout(ticket, number);
    weft_sessions_put(sessions, HOST, port, (weft_session){ticket});
}

/* 0 if there is none. */
static long take(weft_sessions *sessions, uint16_t port)
{
    weft_session session = weft_sessions_take(sessions, HOST, port);
    long number = session.ticket ? SSL_SESSION_get_timeout(session.ticket) : 0;
    weft_session_free(session);
    return number;
}

static void an_origin_keeps_its_four_newest(void **state)
{
    (void)state;
    weft_sessions sessions;
    weft_sessions_init(&sessions);
    for (long number = 1; number <= 5; number++)
        put(&sessions, 443, number);
    for (long number = 5; number >= 2; number--)
        assert_int_equal(take(&sessions, 443), number);
    assert_int_equal(take(&sessions, 443), 0);
    weft_sessions_free(&sessions);
}

static void the_257th_origin_displaces_the_one_longest_without_news(void **state)
{
    (void)state;
    weft_sessions sessions;
    weft_sessions_init(&sessions);
    for (uint16_t port = 1; port <= 256; port++)
        put(&sessions, port, port);
    put(&sessions, 1, 1);
    put(&sessions, 257, 257);
    for (uint16_t port = 1; port <= 257; port++)
        assert_int_equal(take(&sessions, port), port == 2 ? 0 : port);
    weft_sessions_free(&sessions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_origin_keeps_its_four_newest),
        cmocka_unit_test(the_257th_origin_displaces_the_one_longest_without_news),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
