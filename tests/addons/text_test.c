#include "addons/escape.h"
#include "addons/secrets.h"
#include "support/scratch.h"

static const struct url_case {
    const char *name, *url, *redacted;
} urls[] = {
    {"user-info", "https://me:pw@a.test/x@y", "https://REDACTED@a.test/x@y"},
    {"an @ in the password", "//me:p@w@a.test", "//REDACTED@a.test"},
    {"odd slashes", "http:\\me:pw@a.test", "http:\\REDACTED@a.test"},
    {"an @ in a relative path", "/a:b@c?d@e", "/a:b@c?d@e"},
    {"named parameters",
     "/?a=1&KEY=2&key&keys=3&key=", "/?a=1&KEY=REDACTED&key&keys=3&key=REDACTED"},
    {"an encoded name", "?k%65y=2", "?k%65y=REDACTED"},
    {"the fragment", "/cb#key=2&b=3", "/cb#key=REDACTED&b=3"},
    {"nothing", "", ""},
};

static void redacts(void **state)
{
    const struct url_case *row = *state;
    weft_secrets secrets = {0};
    assert_ok(weft_secrets_add(&secrets, WEFT_TEXT("key")));
    weft_buffer hidden = {0}, shown = {0};
    weft_redact_url(&hidden, weft_secrets_now(&secrets), weft_str(row->url));
    secrets.shown = true;
    weft_redact_url(&shown, weft_secrets_now(&secrets), weft_str(row->url));
    weft_secrets_free(&secrets);
    assert_text(scratch_keep(&hidden), row->redacted);
    assert_text(scratch_keep(&shown), row->url);
}

static const struct text_case {
    const char *name, *text, *line, *json;
} texts[] = {
    {"letters of any script", "é日😀", "é日😀", "\"é日😀\""},
    {"quotes", "\"\\", "\"\\", "\"\\\"\\\\\""},
    {"C0 and DEL", "\x1b[\n\t\x7f", "\\x1b[\\x0a\t\\x7f", "\"\\u001b[\\n\\u0009\\u007f\""},
    {"C1", "\xc2\x9b", "\\xc2\\x9b", "\"\\u009b\""},
    {"a line separator", "\xe2\x80\xa8", "\\xe2\\x80\\xa8", "\"\\u2028\""},
    {"broken UTF-8", "\x9bz\xe6\x97", "\\x9bz\\xe6\\x97", "\"\\ufffdz\\ufffd\\ufffd\""},
};

static void escapes(void **state)
{
    const struct text_case *row = *state;
    weft_buffer line = {0}, json = {0};
    weft_escape_line(&line, weft_str(row->text));
    weft_escape_json(&json, weft_str(row->text));
    assert_text(scratch_keep(&line), row->line);
    assert_text(scratch_keep(&json), row->json);
}

static void cuts_between_characters(void **state)
{
    (void)state;
    const size_t kept[] = {0, 1, 1, 3, 3, 3, 3, 7};
    for (size_t length = 0; length < WEFT_COUNT(kept); length++)
        assert_int_equal(weft_whole_characters((weft_slice){"aé😀", length}).length, kept[length]);
}

int main(void)
{
    struct CMUnitTest tests[WEFT_COUNT(urls) + WEFT_COUNT(texts) + 1] = {
        cmocka_unit_test(cuts_between_characters)};
    TABLE_TESTS(tests + 1, urls, redacts);
    TABLE_TESTS(tests + 1 + WEFT_COUNT(urls), texts, escapes);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
