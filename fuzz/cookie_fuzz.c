/* A site's cookies make a valid header, reach no other site, and survive the cookie file. */
#include "jar.h"

static size_t header_length(weft_cookie_jar *jar, weft_slice text)
{
    weft_url *url;
    weft_buffer header = {0};
    FUZZ_CHECK(weft_url_parse(text, NULL, &url, NULL) == WEFT_OK);
    weft_cookie_jar_write_header(jar, url, &header);
    FUZZ_CHECK(weft_slice_is_field_value(weft_buffer_slice(&header)));
    size_t length = weft_buffer_length(&header);
    weft_buffer_free(&header);
    weft_url_release(url);
    return length;
}

/* Each line is a byte that picks the sender, and a Set-Cookie value. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const weft_slice senders[] = {
        WEFT_SLICE_OF("https://a.site.co.uk/d/e"), WEFT_SLICE_OF("http://a.site.co.uk/"),
        WEFT_SLICE_OF("http://site.co.uk/d/"), WEFT_SLICE_OF("https://[::1]/")};
    weft_cookie_jar *jar = fuzz_empty_jar();
    for (weft_slice input = {(const char *)data, size}, line; input.length > 0;) {
        weft_slice_cut(&input, '\n', &line);
        weft_slice sender = senders[fuzz_take_byte(&line) % WEFT_COUNT(senders)];
        weft_url *url;
        FUZZ_CHECK(weft_url_parse(sender, NULL, &url, NULL) == WEFT_OK);
        weft_cookie_jar_receive(jar, url, line, NULL);
        weft_url_release(url);
        header_length(jar, sender);
    }
    FUZZ_CHECK(header_length(jar, WEFT_TEXT("https://other.co.uk/d/e")) == 0);
    FUZZ_CHECK(header_length(jar, WEFT_TEXT("https://co.uk/d/e")) == 0);
    fuzz_check_file(jar);
    return 0;
}
