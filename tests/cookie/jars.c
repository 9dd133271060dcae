#include "cookie/jars.h"

int64_t jar_time;

static int64_t still_clock(void)
{
    return jar_time;
}

weft_cookie_jar *new_jar(void)
{
    weft_cookie_jar *jar;
    assert_ok(weft_cookie_jar_new(&jar, NULL));
    jar->clock = still_clock;
    jar_time = START_OF_2015;
    return jar;
}

static weft_url *parse(const char *text)
{
    weft_url *url;
    REQUIRE(weft_url_parse(weft_str(text), NULL, &url, NULL) == WEFT_OK);
    return url;
}

weft_status receive(weft_cookie_jar *jar, const char *url, const char *set_cookie)
{
    weft_url *parsed = parse(url);
    weft_status status = weft_cookie_jar_receive(jar, parsed, weft_str(set_cookie), NULL);
    weft_url_release(parsed);
    return status;
}

const char *sent_to(weft_cookie_jar *jar, const char *url)
{
    weft_url *parsed = parse(url);
    weft_buffer header = {0};
    weft_cookie_jar_write_header(jar, parsed, &header);
    weft_url_release(parsed);
    return scratch_keep(&header).data;
}

size_t count_cookies(weft_cookie_jar *jar)
{
    weft_cookie_list *list;
    size_t count;
    assert_ok(weft_cookie_jar_list(jar, NULL, &list));
    weft_cookie_list_items(list, &count);
    weft_cookie_list_release(list);
    return count;
}

int jar_set_up(void **state)
{
    *state = new_jar();
    return 0;
}

int jar_tear_down(void **state)
{
    weft_cookie_jar_release(*state);
    return 0;
}
