/* TLS options, and what a handshake reports. */
#include <fcntl.h>
#include <openssl/pem.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "dial/dialing.h"

static const char *hashed_directory(const test_certificate *authority)
{
    const char *folder = scratch_folder();
    scratch_file(folder, scratch_printf("%08lx.0", X509_subject_name_hash(authority->x509)),
                 weft_str(authority->pem));
    return folder;
}

static const test_certificate *other_authority(void)
{
    return certificate_new((certificate_options){.self_signed = true, .authority = true});
}

/* Takes the builder. */
static call_outcome get_with(fixture *f, weft_client_builder *builder)
{
    weft_client *client = client_build(builder);
    call_outcome outcome = fetch(client, server_url(f->server, "/"));
    weft_client_release(client);
    return outcome;
}

static weft_client_builder *builder_under(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    weft_client_builder *builder = weft_client_builder_new(NULL);
    unsetenv(variable);
    return builder;
}

static void trusts_the_system_as_the_environment_describes_it(void **state)
{
    fixture *f = *state;
    assert_failure(get_with(f, weft_client_builder_new(NULL)), WEFT_ERR_CERTIFICATE);
    assert_answer(get_with(f, builder_under("SSL_CERT_FILE", test_authority()->file)), 200, "");
    assert_answer(get_with(f, builder_under("SSL_CERT_DIR", hashed_directory(test_authority()))),
                  200, "");
    assert_dial_failure(get_with(f, builder_under("SSL_CERT_FILE", "missing.pem")), WEFT_ERR_FILE,
                        WEFT_PHASE_TLS, "SSL_CERT_FILE missing.pem");
}

static void own_authorities_replace_the_systems_unless_it_is_kept(void **state)
{
    fixture *f = *state;
    for (int keep = 0; keep < 2; keep++) {
        weft_client_builder *builder = builder_under("SSL_CERT_FILE", test_authority()->file);
        weft_client_builder_set_ca_pem(builder, weft_str(other_authority()->pem));
        weft_client_builder_set_keep_system_cas(builder, keep);
        assert_status(get_with(f, builder).result, keep ? WEFT_OK : WEFT_ERR_CERTIFICATE);
    }
}

static void trusts_a_directory_or_memory(void **state)
{
    fixture *f = *state;
    CONFIGURE(f, set_ca_file, weft_str(other_authority()->file));
    CONFIGURE(f, set_ca_directory, weft_str(hashed_directory(test_authority())));
    assert_answer(fixture_get(f, "/"), 200, "");
    CONFIGURE(f, set_ca_directory, WEFT_ABSENT);
    assert_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE);
    CONFIGURE(f, set_ca_pem,
              weft_str(scratch_printf("%s%s", other_authority()->pem, test_authority()->pem)));
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void a_relative_directory_stays_where_it_was(void **state)
{
    fixture *f = *state;
    int home = open(".", O_PATH | O_CLOEXEC);
    assert_int_equal(chdir(hashed_directory(test_authority())), 0);
    CONFIGURE(f, set_ca_file, WEFT_ABSENT);
    CONFIGURE(f, set_ca_pem, WEFT_ABSENT);
    CONFIGURE(f, set_ca_directory, WEFT_TEXT("."));
    assert_int_equal(fchdir(home), 0);
    close(home);
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void trusts_an_intermediate_without_its_root(void **state)
{
    fixture *f = *state;
    const test_certificate *middle = certificate_new((certificate_options){.authority = true});
    CONFIGURE(f, set_ca_file, weft_str(middle->file));
    assert_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE);
    certificate_options leaf = {.names = "IP:127.0.0.1", .issuer = middle};
    fixture_serve(f, (server_options){.certificate = certificate_new(leaf)});
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void trusts_a_file_as_windows_saves_it(void **state)
{
    fixture *f = *state;
    weft_buffer text = {0};
    weft_buffer_append(&text, WEFT_TEXT("\xef\xbb\xbf"));
    weft_slice line;
    for (weft_slice rest = weft_str(test_authority()->pem); weft_slice_cut(&rest, '\n', &line);)
        weft_buffer_printf(&text, "%.*s%s", WEFT_SHOW(line), rest.length > 0 ? "\r\n" : "");
    CONFIGURE(f, set_ca_file, weft_str(scratch_file(NULL, "ca.pem", scratch_keep(&text))));
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void describes_the_handshake_also_when_resumed(void **state)
{
    fixture *f = *state;
    const test_certificate *middle =
        certificate_new((certificate_options){.common_name = "Zürich", .authority = true});
    const test_certificate *leaf = certificate_new(
        (certificate_options){.common_name = "leaf", .names = "DNS:localhost", .issuer = middle});
    fixture_serve(f, (server_options){.certificate = leaf});
    for (int resumed = 0; resumed < 2; resumed++) {
        weft_route *route = route_to(f, "localhost");
        assert_int_equal(weft_route_tls_version(route), WEFT_TLS_1_3);
        assert_text(weft_route_tls_cipher(route), "TLS_AES_128_GCM_SHA256");
        assert_int_equal(weft_route_tls_resumed(route), resumed);
        const weft_certificate *first = weft_route_certificate(route, 0);
        assert_text(first->subject, "CN=leaf");
        assert_text(first->issuer, "CN=Zürich");
        assert_text(first->pin, scratch_printf("sha256/%s", leaf->pin));
        assert_int_equal(first->der.length, i2d_X509(leaf->x509, NULL));
        assert_in_range(time(NULL) * 1000, first->not_before, first->not_after);
        assert_text(weft_route_certificate(route, 2)->subject, "CN=weft test authority");
        assert_null(weft_route_certificate(route, 3));
        weft_route_release(route);
        drop_connections(f);
    }
}

static void names_the_server_unless_by_address(void **state)
{
    fixture *f = *state;
    assert_answer(get_at(f, "localhost."), 200, "");
    assert_string_equal(server_request(f->server, 0)->server_name, "localhost");
    drop_connections(f);
    assert_answer(get_at(f, "127.0.0.1"), 200, "");
    assert_null(server_request(f->server, 1)->server_name);
}

static void negotiates_the_protocol(void **state)
{
    fixture *f = *state;
    assert_int_equal(fixture_get(f, "/").protocol, WEFT_HTTP_2);
    CONFIGURE(f, set_protocols, WEFT_PROTOCOLS_HTTP_1_1);
    assert_int_equal(fixture_get(f, "/").protocol, WEFT_HTTP_1_1);
    CONFIGURE(f, set_protocols, WEFT_PROTOCOLS_NEGOTIATE);
    fixture_serve(f, (server_options){.no_alpn = true});
    assert_int_equal(fixture_get(f, "/").protocol, WEFT_HTTP_1_1);
}

static void resumes_again_and_again_unless_told_not_to(void **state)
{
    fixture *f = *state;
    size_t request = 0;
    for (weft_tls_version version = WEFT_TLS_1_2; version <= WEFT_TLS_1_3; version++) {
        for (int resume = 0; resume < 2; resume++) {
            CONFIGURE(f, set_tls_versions, version, version);
            CONFIGURE(f, set_tls_resumption, resume);
            for (int round = 0; round < 6; round++) {
                assert_answer(fixture_get(f, "/"), 200, "");
                assert_int_equal(server_request(f->server, request++)->resumed,
                                 resume && round > 0);
                server_drop_connections(f->server, round % 2 ? FAULT_CUT : FAULT_CLOSE);
                await_that(weft_pool_connections(weft_client_pool(f->client)) == 0);
            }
        }
    }
}

static void only_tls_1_1(SSL_CTX *context)
{
    SSL_CTX_set_security_level(context, 0);
    SSL_CTX_set_min_proto_version(context, TLS1_VERSION);
    SSL_CTX_set_max_proto_version(context, TLS1_1_VERSION);
}

static void only_cbc(SSL_CTX *context)
{
    SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context, "ECDHE-ECDSA-AES128-SHA");
}

static void only_anonymous(SSL_CTX *context)
{
    SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context, "aNULL:@SECLEVEL=0");
}

static void keeps_to_its_versions_and_ciphers(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.configure_tls = only_tls_1_1});
    assert_dial_failure(fixture_get(f, "/"), WEFT_ERR_TLS, WEFT_PHASE_TLS, "TLS versions");
    assert_int_equal(server_count(f->server, SERVER_CONNECTIONS), 1);

    fixture_serve(f, (server_options){.configure_tls = only_cbc});
    call_outcome outcome = fixture_get(f, "/");
    assert_dial_failure(outcome, WEFT_ERR_TLS, WEFT_PHASE_TLS, "none of the ciphers");
    assert_int_equal(outcome.cause, WEFT_CAUSE_TLS);
    CONFIGURE(f, set_tls_ciphers, WEFT_TEXT("ECDHE+SHA1"),
              WEFT_TEXT("TLS_CHACHA20_POLY1305_SHA256"));
    assert_answer(fixture_get(f, "/"), 200, "");
    CONFIGURE(f, set_tls_versions, WEFT_TLS_1_3, WEFT_TLS_1_3);
    assert_dial_failure(fixture_get(f, "/"), WEFT_ERR_TLS, WEFT_PHASE_TLS, "TLS versions");

    fixture_serve(f, (server_options){0});
    weft_route *route = route_to(f, "127.0.0.1");
    assert_text(weft_route_tls_cipher(route), "TLS_CHACHA20_POLY1305_SHA256");
    weft_route_release(route);
}

static void no_cipher_list_does_away_with_the_certificate(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){.configure_tls = only_anonymous});
    CONFIGURE(f, set_tls_ciphers, WEFT_TEXT("aNULL:@SECLEVEL=0"), WEFT_ABSENT);
    assert_dial_failure(fixture_get(f, "/"), WEFT_ERR_CERTIFICATE, WEFT_PHASE_TLS,
                        "no certificate");
}

static void shows_a_client_certificate(void **state)
{
    fixture *f = *state;
    const test_certificate *middle = certificate_new((certificate_options){.authority = true});
    const test_certificate *ann = certificate_new(
        (certificate_options){.common_name = "ann", .issuer = middle, .key_password = "sesame"});
    const test_certificate *bob = certificate_new((certificate_options){.common_name = "bob"});
    fixture_serve(f, (server_options){.client_authority = test_authority()});

    CONFIGURE(f, set_client_certificate_file, weft_str(ann->file), weft_str(ann->key_file),
              WEFT_TEXT("sesame"));
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_string_equal(server_request(f->server, 0)->client_name, "ann");
    CONFIGURE(f, set_client_certificate_pem,
              weft_str(scratch_printf("%s%s", bob->key_pem, bob->pem)), WEFT_ABSENT, WEFT_ABSENT);
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_string_equal(server_request(f->server, 1)->client_name, "bob");

    CONFIGURE(f, set_client_certificate_pem, WEFT_ABSENT, WEFT_ABSENT, WEFT_ABSENT);
    call_outcome outcome = fixture_get(f, "/");
    assert_failure(outcome, WEFT_ERR_TLS);
    assert_contains(outcome.message, "requires a client certificate");
}

static void pins_the_key_in_a_file_or_in_curls_spelling(void **state)
{
    fixture *f = *state;
    const test_certificate *leaf = default_certificate();
    const char *folder = scratch_folder();
    const char *paths[] = {leaf->file, scratch_printf("%s/key.pem", folder),
                           scratch_printf("%s/key.der", folder),
                           scratch_printf("%s/leaf.der", folder)};
    for (size_t i = 0; i < WEFT_COUNT(paths); i++) {
        FILE *file = fopen(paths[i], "ae");
        assert_true(i == 0 || (i == 1   ? PEM_write_PUBKEY(file, leaf->key)
                               : i == 2 ? i2d_PUBKEY_fp(file, leaf->key)
                                        : i2d_X509_fp(file, leaf->x509)));
        fclose(file);
        weft_client_builder *builder = client_builder();
        weft_client_builder_add_pin_file(builder, WEFT_TEXT("**"), weft_str(paths[i]));
        assert_answer(get_with(f, builder), 200, "");
    }
    CONFIGURE(f, add_pin_file, WEFT_TEXT("**"), weft_str(other_authority()->file));
    assert_failure(fixture_get(f, "/"), WEFT_ERR_PIN);
    CONFIGURE(f, add_pin, WEFT_TEXT("**"), weft_str(scratch_printf("sha256//%s", leaf->pin)));
    assert_answer(fixture_get(f, "/"), 200, "");
}

static void logs_keys_only_when_asked(void **state)
{
    fixture *f = *state;
    const char *path = scratch_printf("%s/keys", scratch_folder());
    struct stat facts;
    setenv("SSLKEYLOGFILE", path, 1);
    assert_answer(get_with(f, client_builder()), 200, "");
    unsetenv("SSLKEYLOGFILE");
    assert_int_not_equal(stat(path, &facts), 0);

    CONFIGURE(f, set_key_log_file, weft_str(path));
    assert_answer(fixture_get(f, "/"), 200, "");
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);
    char text[2048] = "";
    FILE *file = fopen(path, "re");
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_contains(text, "\nCLIENT_TRAFFIC_SECRET_0 ");
}

static void answer_in_cleartext(test_wire *wire, void *user)
{
    wire_read(wire, 4096);
    wire_write(wire, weft_str(user));
}

static void says_when_the_server_speaks_no_tls(void **state)
{
    fixture *f = *state;
    static const char *const cases[][2] = {{"HTTP/1.1 400 Bad Request\r\n\r\n", "is not TLS"},
                                           {"", "closed the connection during the TLS handshake"}};
    f->tls = false;
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        fixture_serve(f,
                      (server_options){.serve = answer_in_cleartext, .user = (void *)cases[i][0]});
        assert_dial_failure(fetch(f->client, at_port("https://127.0.0.1", server_port(f->server))),
                            WEFT_ERR_TLS, WEFT_PHASE_TLS, cases[i][1]);
    }
}

static void rejects_bad_options(void **state)
{
    (void)state;
    const weft_status invalid = WEFT_ERR_INVALID;
    const test_certificate *locked =
        certificate_new((certificate_options){.key_password = "sesame"});
    weft_slice missing = WEFT_TEXT("missing.pem"), folder = weft_str(scratch_folder());
    weft_slice none = WEFT_ABSENT, pem = weft_str(locked->pem), key = weft_str(locked->key_pem);
    assert_rejected(WEFT_ERR_FILE, "CA file missing.pem: No such file", set_ca_file, missing);
    assert_rejected(WEFT_ERR_FILE, "Is a directory", set_ca_file, folder);
    assert_rejected(WEFT_ERR_FILE, "missing.pem", set_proxy_ca_file, missing);
    assert_rejected(WEFT_ERR_FILE, "missing.pem", set_ca_directory, missing);
    assert_rejected(WEFT_ERR_FILE, "key log", set_key_log_file, folder);
    assert_rejected(invalid, "openssl rehash", set_ca_directory, folder);
    const char *two_places = scratch_printf("%s/a:b", folder.data);
    assert_int_equal(symlink(hashed_directory(test_authority()), two_places), 0);
    assert_rejected(invalid, "colon", set_ca_directory, weft_str(two_places));
    assert_rejected(invalid, "no PEM certificate", set_ca_file, weft_str(locked->key_file));
    assert_rejected(invalid, "no PEM certificate", set_ca_pem, WEFT_TEXT(""));
    assert_rejected(invalid, "could not use", set_ca_pem,
                    weft_str(scratch_printf("%s%.200s", pem.data, pem.data)));
    assert_rejected(invalid, "NUL", set_ca_file, WEFT_TEXT("a\0b"));

    assert_rejected(invalid, "needs a password", set_client_certificate_pem, pem, key, none);
    assert_rejected(invalid, "that password", set_client_certificate_pem, pem, key,
                    WEFT_TEXT("no"));
    assert_rejected(invalid, "no PEM private key", set_client_certificate_pem, pem, none, none);
    assert_rejected(invalid, "needs its certificate", set_client_certificate_pem, none, key, none);
    assert_rejected(invalid, "does not match", set_client_certificate_pem, pem,
                    weft_str(test_authority()->key_pem), none);

    weft_slice all = WEFT_TEXT("**"), pin = weft_str(scratch_printf("sha256/%s", locked->pin));
    assert_rejected(invalid, "not a pin", add_pin, all, weft_str(locked->pin));
    assert_rejected(invalid, "not a pin", add_pin, all,
                    weft_str(scratch_printf("%.50sA", pin.data)));
    assert_rejected(invalid, "host name", add_pin, WEFT_TEXT("a.*.test"), pin);
    assert_rejected(invalid, "host name", add_pin, WEFT_TEXT("https://a.test"), pin);
    assert_rejected(invalid, "no public key", add_pin_file, all,
                    weft_str(scratch_file(NULL, "pin", pin)));
    assert_rejected(WEFT_ERR_FILE, "missing.pem", add_pin_file, all, missing);

    assert_rejected(invalid, "TLS versions", set_tls_versions, 11, WEFT_TLS_1_3);
    assert_rejected(invalid, "TLS versions", set_tls_versions, WEFT_TLS_1_3, WEFT_TLS_1_2);
    assert_rejected(invalid, "1.2 ciphers", set_tls_ciphers, missing, none);
    assert_rejected(invalid, "1.3 ciphers", set_tls_ciphers, none, missing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OVER_HTTP2_TLS(trusts_the_system_as_the_environment_describes_it),
        OVER_HTTP2_TLS(own_authorities_replace_the_systems_unless_it_is_kept),
        OVER_HTTP2_TLS(trusts_a_directory_or_memory),
        OVER_HTTP2_TLS(a_relative_directory_stays_where_it_was),
        OVER_HTTP2_TLS(trusts_an_intermediate_without_its_root),
        OVER_HTTP2_TLS(trusts_a_file_as_windows_saves_it),
        OVER_HTTP2_TLS(describes_the_handshake_also_when_resumed),
        OVER_HTTP2_TLS(names_the_server_unless_by_address),
        OVER_HTTP2_TLS(negotiates_the_protocol),
        OVER_HTTP2_TLS(resumes_again_and_again_unless_told_not_to),
        OVER_HTTP2_TLS(keeps_to_its_versions_and_ciphers),
        OVER_HTTP2_TLS(no_cipher_list_does_away_with_the_certificate),
        OVER_HTTP2_TLS(shows_a_client_certificate),
        OVER_HTTP2_TLS(pins_the_key_in_a_file_or_in_curls_spelling),
        OVER_HTTP2_TLS(logs_keys_only_when_asked),
        OVER_HTTP2_TLS(says_when_the_server_speaks_no_tls),
        OVER_HTTP2_TLS(rejects_bad_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
