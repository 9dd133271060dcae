/* Each way for a certificate to pass or fail: afresh, beside a session, and beside a connection. */
#include "dial/dialing.h"

static const struct name_case {
    const char *name, *names, *host;
    long code; /* X509_V_OK if it passes. */
} names[] = {
    {"an exact name", "DNS:a.b.test", "a.b.test"},
    {"letter case", "DNS:A.B.Test", "a.b.test"},
    {"a final dot", "DNS:a.b.test", "a.b.test."},
    {"a wrong name", "DNS:a.b.test", "c.b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"the common name alone", "email:me@b.test", "common.b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"a wildcard", "DNS:*.b.test", "a.b.test"},
    {"a wildcard for two labels", "DNS:*.b.test", "x.a.b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"a wildcard for no label", "DNS:*.b.test", "b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"a partial wildcard", "DNS:a*.b.test", "ax.b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"an inner wildcard", "DNS:a.*.b.test", "a.x.b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"a wildcard before one label", "DNS:*.test", "b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"a bare wildcard", "DNS:*", "test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"a leading dot", "DNS:a.b.test", ".b.test", X509_V_ERR_HOSTNAME_MISMATCH},
    {"an address", "IP:127.0.0.1", "127.0.0.1"},
    {"an IPv6 address", "IP:0:0:0:0:0:0:0:1", "::1"},
    {"a wrong address", "IP:127.0.0.2", "127.0.0.1", X509_V_ERR_IP_ADDRESS_MISMATCH},
    {"an address as a name", "DNS:127.0.0.1", "127.0.0.1", X509_V_ERR_IP_ADDRESS_MISMATCH},
    {"a wildcard for an address", "DNS:*.0.0.1", "127.0.0.1", X509_V_ERR_IP_ADDRESS_MISMATCH},
};

static void serve(fixture *f, certificate_options options)
{
    fixture_serve(f, (server_options){.certificate = certificate_new(options)});
    override(f, "*", "127.0.0.1");
}

/* Leaves a session that is known to resume, and an open connection. */
static void warm_up(fixture *f, const char *host)
{
    assert_answer(get_at(f, host), 200, "");
    drop_connections(f);
    weft_route *route = route_to(f, host);
    assert_true(weft_route_tls_resumed(route));
    weft_route_release(route);
}

static void assert_verdict(fixture *f, const char *host, long code, const char *words)
{
    size_t requests = server_count(f->server, SERVER_REQUESTS);
    call_outcome outcome = get_at(f, host);
    if (code == X509_V_OK) {
        assert_answer(outcome, 200, "");
        return;
    }
    assert_dial_failure(outcome, WEFT_ERR_CERTIFICATE, WEFT_PHASE_TLS, words);
    assert_contains(outcome.message, host);
    assert_int_equal(outcome.cause, WEFT_CAUSE_X509);
    assert_int_equal(outcome.cause_code, code);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), requests);
}

static void check_name(void **state)
{
    fixture *f = *state;
    const struct name_case *c = f->row;
    serve(f, (certificate_options){.names = scratch_printf("DNS:good.test,%s", c->names),
                                   .common_name = "common.b.test"});
    assert_verdict(f, c->host, c->code, "it is for good.test");
    drop_connections(f);

    warm_up(f, "good.test");
    size_t connections = server_count(f->server, SERVER_CONNECTIONS);
    assert_verdict(f, c->host, c->code, "\"CN=common.b.test\"");
    if (c->code == X509_V_OK && f->http2)
        assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), connections);
    drop_connections(f);
    assert_verdict(f, c->host, c->code, "does not cover that host");
}

static const struct chain_case {
    const char *name;
    certificate_options leaf, intermediate; /* There is an intermediate if it has a name. */
    long code;
    const char *words;
} chains[] = {
    {"an intermediate", {0}, {.common_name = "middle", .authority = true}},
    {"expired",
     {.expired = true},
     {0},
     X509_V_ERR_CERT_HAS_EXPIRED,
     "\"CN=leaf\" of a.test expired on 2"},
    {"not yet valid",
     {.not_yet_valid = true},
     {0},
     X509_V_ERR_CERT_NOT_YET_VALID,
     "not valid until 2"},
    {"self-signed",
     {.self_signed = true},
     {0},
     X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT,
     "self-signed"},
    {"for clients only",
     {.extended_usage = "clientAuth"},
     {0},
     X509_V_ERR_INVALID_PURPOSE,
     "purpose"},
    {"an unknown issuer",
     {0},
     {.common_name = "stranger", .authority = true, .self_signed = true},
     X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY,
     "unknown issuer \"CN=stranger\""},
    {"a missing intermediate",
     {.omit_chain = true},
     {.common_name = "middle", .authority = true},
     X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY,
     "unknown issuer \"CN=middle\""},
    {"an expired intermediate",
     {0},
     {.common_name = "middle", .authority = true, .expired = true},
     X509_V_ERR_CERT_HAS_EXPIRED,
     "\"CN=middle\" in the chain of a.test expired"},
    {"an issuer that is no authority",
     {0},
     {.common_name = "middle"},
     X509_V_ERR_INVALID_CA,
     "\"CN=middle\" in the chain"},
};

static void check_chain(void **state)
{
    fixture *f = *state;
    const struct chain_case *c = f->row;
    certificate_options leaf = c->leaf;
    leaf.common_name = "leaf";
    leaf.names = "DNS:a.test,DNS:b.test";
    if (c->intermediate.common_name)
        leaf.issuer = certificate_new(c->intermediate);
    serve(f, leaf);
    assert_verdict(f, "a.test", c->code, c->words);

    /* What a careless relative has accepted must not carry over. */
    CONFIGURE(f, set_insecure_skip_verify, true);
    warm_up(f, "a.test");
    CONFIGURE(f, set_insecure_skip_verify, false);
    assert_verdict(f, "a.test", c->code, c->words);
    assert_verdict(f, "b.test", c->code, "");
}

static void add_pin(fixture *f, const char *pattern, const test_certificate *certificate)
{
    CONFIGURE(f, add_pin, weft_str(pattern),
              weft_str(scratch_printf("sha256/%s", certificate->pin)));
}

static const test_certificate *stranger(void)
{
    return certificate_new((certificate_options){.self_signed = true, .authority = true});
}

static const struct pattern_case {
    const char *name, *pattern, *host;
    bool applies;
} patterns[] = {
    {"a pin for the host", "A.weft.test", "a.weft.test", true},
    {"a pin and a final dot", "a.weft.test", "a.weft.test.", true},
    {"a pin for another host", "b.weft.test", "a.weft.test", false},
    {"a pin for the parent", "weft.test", "a.weft.test", false},
    {"a pin for an address", "127.0.0.1", "127.0.0.1", true},
    {"one star", "*.weft.test", "a.weft.test", true},
    {"one star and two labels", "*.test", "a.weft.test", false},
    {"one star and no label", "*.a.weft.test", "a.weft.test", false},
    {"two stars and two labels", "**.test", "a.weft.test", true},
    {"two stars and no label", "**.a.weft.test", "a.weft.test", true},
    {"two stars and half a label", "**.eft.test", "a.weft.test", false},
    {"a pin for all", "**", "a.weft.test", true},
};

static void check_pattern(void **state)
{
    fixture *f = *state;
    const struct pattern_case *c = f->row;
    override(f, "*", "127.0.0.1");
    warm_up(f, c->host);
    add_pin(f, c->pattern, stranger());
    call_outcome outcome = get_at(f, c->host);
    if (c->applies)
        assert_dial_failure(outcome, WEFT_ERR_PIN, WEFT_PHASE_TLS, default_certificate()->pin);
    else
        assert_answer(outcome, 200, "");
}

static void any_pinned_key_in_the_verified_chain_passes(void **state)
{
    fixture *f = *state;
    add_pin(f, "localhost", stranger());
    add_pin(f, "**", test_authority());
    warm_up(f, "localhost");
}

static void a_key_that_is_only_presented_does_not_pass(void **state)
{
    fixture *f = *state;
    const test_certificate *pinned = stranger();
    test_certificate padded = *default_certificate();
    padded.pem = scratch_printf("%s%s", padded.pem, pinned->pem);
    padded.file = scratch_file(NULL, "padded.pem", weft_str(padded.pem));
    fixture_serve(f, (server_options){.certificate = &padded});
    add_pin(f, "**", pinned);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_PIN);
    CONFIGURE(f, set_insecure_skip_verify, true);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_PIN);
    add_pin(f, "**", default_certificate());
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void a_pin_does_not_replace_trust(void **state)
{
    fixture *f = *state;
    const test_certificate *own =
        certificate_new((certificate_options){.names = "IP:127.0.0.1", .self_signed = true});
    fixture_serve(f, (server_options){.certificate = own});
    add_pin(f, "**", own);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE);
}

static void a_shared_connection_must_pass_the_new_hosts_pins(void **state)
{
    fixture *f = *state;
    override(f, "*", "127.0.0.1");
    add_pin(f, "b.weft.test", stranger());
    add_pin(f, "c.weft.test", test_authority());
    warm_up(f, "a.weft.test");
    assert_failure(get_at(f, "b.weft.test"), WEFT_ERR_PIN);
    assert_int_equal(get_at(f, "c.weft.test").connection, get_at(f, "a.weft.test").connection);
}

static void an_unverified_connection_is_not_shared(void **state)
{
    fixture *f = *state;
    override(f, "*", "127.0.0.1");
    CONFIGURE(f, set_insecure_skip_verify, true);
    assert_int_not_equal(get_at(f, "a.weft.test").connection, get_at(f, "b.weft.test").connection);
}

static void a_session_does_not_outlast_a_change_of_trust(void **state)
{
    fixture *f = *state;
    warm_up(f, "localhost");
    CONFIGURE(f, set_ca_file, weft_str(stranger()->file));
    assert_failure(get_at(f, "localhost"), WEFT_ERR_CERTIFICATE);
}

static void a_session_does_not_outlast_its_certificate(void **state)
{
    fixture *f = *state;
    warm_up(f, "localhost");
    drop_connections(f);
    advance_clock(f->client, 31LL * 24 * 60 * 60 * 1000);
    assert_verdict(f, "localhost", X509_V_ERR_CERT_HAS_EXPIRED, "expired on");
}

static void a_verdict_holds_only_for_the_very_same_certificates(void **state)
{
    fixture *f = *state;
    const test_certificate *middle = certificate_new((certificate_options){.authority = true});
    test_certificate bare = *certificate_new(
        (certificate_options){.names = "DNS:localhost", .issuer = middle, .omit_chain = true});
    test_certificate whole = bare;
    whole.pem = scratch_printf("%s%s", bare.pem, middle->pem);
    whole.file = scratch_file(NULL, "whole.pem", weft_str(whole.pem));
    fixture_serve(f, (server_options){.certificate = &whole, .no_resumption = true});

    weft_route *first = route_to(f, "localhost");
    drop_connections(f);
    weft_route *second = route_to(f, "localhost");
    assert_false(weft_route_tls_resumed(second));
    assert_ptr_equal(weft_route_certificate(first, 0), weft_route_certificate(second, 0));
    weft_route_release(first);
    weft_route_release(second);

    drop_connections(f);
    fixture_serve(f, (server_options){.certificate = &bare, .port = server_port(f->server)});
    assert_verdict(f, "localhost", X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY, "unknown issuer");
}

static void a_connection_is_not_shared_once_its_certificate_has_expired(void **state)
{
    fixture *f = *state;
    override(f, "*", "127.0.0.1");
    weft_pool_set_keep_alive(weft_client_pool(f->client), UINT32_MAX);
    warm_up(f, "a.weft.test");
    advance_clock(f->client, 31LL * 24 * 60 * 60 * 1000);
    assert_verdict(f, "b.weft.test", X509_V_ERR_CERT_HAS_EXPIRED, "expired on");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP2_TLS(any_pinned_key_in_the_verified_chain_passes),
        OVER_HTTP2_TLS(a_key_that_is_only_presented_does_not_pass),
        OVER_HTTP2_TLS(a_pin_does_not_replace_trust),
        OVER_HTTP2_TLS(a_shared_connection_must_pass_the_new_hosts_pins),
        OVER_HTTP2_TLS(an_unverified_connection_is_not_shared),
        OVER_HTTP2_TLS(a_session_does_not_outlast_a_change_of_trust),
        OVER_HTTP2_TLS(a_session_does_not_outlast_its_certificate),
        OVER_HTTP2_TLS(a_verdict_holds_only_for_the_very_same_certificates),
        OVER_HTTP2_TLS(a_connection_is_not_shared_once_its_certificate_has_expired),
    };
    return RUN_ROWS(names, check_name, .tls = true) +
           RUN_ROWS(names, check_name, .tls = true, .http2 = true) +
           RUN_ROWS(chains, check_chain, .tls = true, .http2 = true) +
           RUN_ROWS(patterns, check_pattern, .tls = true, .http2 = true) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
