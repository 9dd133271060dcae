/* Each allocation of URLs, media types and the jar fails in turn. */
#include "cookie/jars.h"
#include "engine/allocator.h"

static void sweep(weft_status (*attempt)(void *), void *argument)
{
    for (int failing = 0;; failing++) {
        countdown = failing;
        in_scenario = true;
        weft_status status = attempt(argument);
        in_scenario = false;
        bool failed = atomic_exchange(&countdown, INT64_MAX) < 0;
        assert_status(status, failed ? WEFT_ERR_NOMEM : WEFT_OK);
        if (!failed) {
            assert_int_not_equal(failing, 0);
            return;
        }
    }
}

static weft_status build_url(void *unused)
{
    (void)unused;
    weft_url *base;
    weft_url *url;
    const weft_slice *segments;
    size_t count;
    weft_status status =
        weft_url_parse(weft_str(u8"http://\u00fc.example/ \t{}{}{}{}?a&b"), NULL, &base, NULL);
    if (status != WEFT_OK)
        return status;
    weft_url_builder *builder = weft_url_builder_new(base);
    weft_url_builder_remove_parameter(builder, WEFT_TEXT("a"));
    weft_url_builder_add_segment(builder, WEFT_TEXT("a b"));
    status = weft_url_builder_build(builder, &url, NULL);
    if (status == WEFT_OK)
        status = weft_url_segments(url, &segments, &count);
    weft_url_release(url);
    weft_url_release(base);
    return status;
}

static weft_status parse_media_type(void *unused)
{
    (void)unused;
    weft_media_type *type;
    weft_status status = weft_media_type_parse(WEFT_TEXT("a/b; c=d"), &type, NULL);
    weft_media_type_release(type);
    return status;
}

static weft_status load_and_save(void *path)
{
    weft_cookie cookie = {WEFT_TEXT("b"), WEFT_TEXT("2"), WEFT_TEXT("g")};
    weft_cookie_jar *jar;
    weft_status status = weft_cookie_jar_new(&jar, NULL);
    if (status == WEFT_OK)
        status = weft_cookie_jar_load(jar, weft_str(path), NULL);
    if (status == WEFT_OK)
        status = weft_cookie_jar_set(jar, &cookie, NULL);
    if (status == WEFT_OK)
        status = weft_cookie_jar_save(jar, weft_str(path), NULL);
    weft_cookie_jar_release(jar);
    return status;
}

static void reports_each_failure(void **state)
{
    sweep(build_url, NULL);
    sweep(parse_media_type, NULL);
    const char *path = scratch_file(NULL, "cookies", WEFT_TEXT("h\tFALSE\t/\tFALSE\t0\ta\t1"));
    sweep(load_and_save, (void *)path);
    assert_ok(weft_cookie_jar_load(*state, weft_str(path), NULL));
    assert_int_equal(count_cookies(*state), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {JAR_TEST(reports_each_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
