/* Canonical text is printable ASCII that parses to itself, and a builder's text stays text. */
#include "fuzz.h"

#include "http/url/url.h"

static void check_canonical(const weft_url *url)
{
    for (size_t i = 0; i < url->text.length; i++)
        FUZZ_CHECK(url->text.data[i] > ' ' && url->text.data[i] < 0x7f);
    weft_url *again;
    FUZZ_CHECK(weft_url_builder_build(weft_url_builder_new(url), &again, NULL) == WEFT_OK);
    FUZZ_CHECK(weft_slice_equal(again->text, url->text) && weft_url_same_origin(again, url));
    FUZZ_CHECK(weft_slice_equal(again->target, url->target));
    weft_url_release(again);
}

static void check_builder(const weft_url *base, weft_slice text)
{
    weft_url_builder *builder = weft_url_builder_new(base);
    weft_url_builder_set_user_info(builder, text, text);
    weft_url_builder_add_segment(builder, text);
    weft_url_builder_remove_parameter(builder, text);
    weft_url_builder_add_parameter(builder, text, text);
    weft_url *url;
    if (weft_url_builder_build(builder, &url, NULL) != WEFT_OK)
        return;
    const weft_slice *segments;
    const weft_url_parameter *pairs;
    size_t count;
    FUZZ_CHECK(weft_url_same_origin(url, base) && weft_slice_starts_with(url->path, base->path));
    FUZZ_CHECK(weft_url_segments(url, &segments, &count) == WEFT_OK);
    FUZZ_CHECK(weft_slice_equal(segments[count - 1], text));
    FUZZ_CHECK(weft_url_parameters(url, &pairs, &count) == WEFT_OK);
    FUZZ_CHECK(weft_slice_equal(pairs[count - 1].value, text));
    for (size_t i = 0; i < count; i++)
        FUZZ_CHECK(weft_slice_equal(pairs[i].name, text) == (i == count - 1));
    weft_url_release(url);
}

/* The input is a base, "|" and a reference. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice reference = {(const char *)data, size};
    weft_slice first;
    weft_slice_cut(&reference, '|', &first);
    weft_url *base;
    weft_url *url;
    if (weft_url_parse(first, NULL, &base, NULL) == WEFT_OK) {
        check_canonical(base);
        check_builder(base, reference);
    }
    if (weft_url_parse(reference, base, &url, NULL) == WEFT_OK)
        check_canonical(url);
    weft_url_release(url);
    weft_url_release(base);
    return 0;
}
