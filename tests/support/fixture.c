#include "support/fixture.h"

static test_server *replace(const fixture *f, test_server **place, server_options options)
{
    server_stop(*place);
    options.http2 |= f->http2;
    options.tls |= f->tls;
    return *place = server_start(options);
}

test_server *fixture_serve(fixture *f, server_options options)
{
    return replace(f, &f->server, options);
}

test_server *fixture_other(fixture *f, server_options options)
{
    return replace(f, &f->other, options);
}

int fixture_set_up(void **state)
{
    fixture *f = *state;
    fixture_serve(f, (server_options){0});
    weft_client_builder *builder = client_builder();
    if (f->http2 && !f->tls)
        weft_client_builder_set_protocols(builder, WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE);
    f->client = client_build(builder);
    return weft_queue_new(f->client, &f->queue);
}

int fixture_tear_down(void **state)
{
    fixture *f = *state;
    weft_queue_release(f->queue);
    weft_client_release(f->client);
    server_stop(f->server);
    server_stop(f->other);
    *f = (fixture){0}; /* Else the leak checker would take what they hold for reachable. */
    return 0;
}

int fixture_run_rows(const char *group, const void *rows, size_t count, size_t size,
                     CMUnitTestFunction test, fixture model)
{
    struct CMUnitTest *tests = scratch_alloc(count * sizeof *tests);
    fixture *fixtures = scratch_alloc(count * sizeof *fixtures);
    const char *suffix = model.http2 ? (model.tls ? " (h2)" : " (h2c)") : model.tls ? " (TLS)" : "";
    for (size_t i = 0; i < count; i++) {
        fixtures[i] = model;
        fixtures[i].row = (const char *)rows + i * size;
        const char *name =
            scratch_printf("%s: %s%s", group, *(const char *const *)fixtures[i].row, suffix);
        tests[i] = (struct CMUnitTest){name, test, fixture_set_up, fixture_tear_down, &fixtures[i]};
    }
    return _cmocka_run_group_tests(group, tests, count, NULL, NULL);
}

weft_client_builder *fixture_derive(fixture *f)
{
    return weft_client_builder_new(f->client);
}

void fixture_adopt(fixture *f, weft_client_builder *builder)
{
    weft_client *derived = client_build(builder);
    weft_client_release(f->client);
    f->client = derived;
}

void fixture_resolve_all(fixture *f)
{
    fixture_set(f, add_dns_override, WEFT_TEXT("*"), 0, WEFT_TEXT("127.0.0.1"));
}

notice_log *fixture_listen(fixture *f)
{
    weft_client_builder *builder = fixture_derive(f);
    notice_log *log = notice_log_attach(builder);
    fixture_adopt(f, builder);
    return log;
}

weft_request_builder *fixture_request(fixture *f, const char *method, const char *target,
                                      const char *headers, const char *body)
{
    return request_builder(method, server_url(f->server, target), headers, body);
}

call_outcome fixture_get(fixture *f, const char *target)
{
    return fetch(f->client, server_url(f->server, target));
}

weft_call *fixture_call(fixture *f, const char *target)
{
    return call_get(f->client, server_url(f->server, target));
}

weft_call *fixture_post(fixture *f, const char *target, weft_body *body, uint32_t flags)
{
    weft_request_builder *builder = fixture_request(f, "POST", target, NULL, NULL);
    weft_request_builder_set_body(builder, body);
    weft_request_builder_set_flags(builder, flags);
    weft_body_release(body);
    return call_build(f->client, builder);
}

void fixture_submit(fixture *f, const char *target, uint64_t tag)
{
    submit(fixture_call(f, target), f->queue, tag);
}
