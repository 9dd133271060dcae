#include "support/test.h"

static const struct media_type_case {
    const char *name, *essence, *charset;
} cases[] = {
    {"text/plain", "text/plain", NULL},
    {" Text/HTML ; CHARSET=UTF-8 ", "text/html", "UTF-8"},
    {"a/b+json;x=\"; charset=no\";charset=\"a\\\"b\"", "a/b+json", "a\"b"},
    {"a/b;;flag; =x;charset=first;charset=second;", "a/b", "first"},
    {"a/b;charset=\"\"", "a/b", ""},
    {"a/b;charset=", "a/b", NULL},
    {"a/b;charset=\"open", "a/b", NULL},
    {"a/b;charset=x\ry", "a/b", NULL},
    {"a/b;charset=not/a=token", "a/b", "not/a=token"},
    {"text", NULL},
    {"text/", NULL},
    {"a /b", NULL},
    {"a/b/c", NULL},
};

static void check_case(void **state)
{
    const struct media_type_case *c = *state;
    weft_media_type *type;
    assert_status(weft_media_type_parse(weft_str(c->name), &type, NULL),
                  c->essence ? WEFT_OK : WEFT_ERR_INVALID);
    if (!type)
        return;
    assert_text(weft_media_type_essence(type), c->essence);
    assert_text(weft_media_type_parameter(type, WEFT_TEXT("charset")), c->charset);
    weft_media_type_release(type);
}

int main(void)
{
    struct CMUnitTest tests[WEFT_COUNT(cases)];
    TABLE_TESTS(tests, cases, check_case);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
