/*
 * The input is a host, a line break, and the value of a proxy variable. A no_proxy list matches if
 * one of its entries does, and a proxy's name parses to the same proxy.
 */
#include "base/buffer.h"
#include "connection/dial/proxy.h"
#include "fuzz.h"

/* A star counts only as the whole list, so each entry is tried with a comma after it. */
static bool entry_matches(weft_slice entry, weft_slice host)
{
    weft_buffer list = {0};
    weft_buffer_append(&list, entry);
    weft_buffer_append_byte(&list, ',');
    bool matches = weft_no_proxy_matches(weft_buffer_slice(&list), host);
    weft_buffer_free(&list);
    return matches;
}

static void check_no_proxy(weft_slice list, weft_slice host)
{
    bool expected = weft_slice_equal(weft_slice_trim(list), WEFT_TEXT("*"));
    for (weft_slice rest = list, entry; rest.length > 0;) {
        weft_slice_cut(&rest, ',', &entry);
        expected |= entry_matches(entry, host);
    }
    FUZZ_CHECK(weft_no_proxy_matches(list, host) == expected);
}

static void check_proxy(weft_slice text)
{
    weft_arena arena = {0};
    weft_proxy proxy, again;
    weft_error *error = weft_proxy_parse(text, &arena, &proxy);
    if (!error && proxy.kind != WEFT_PROXY_NONE) {
        FUZZ_CHECK(!weft_proxy_parse(proxy.name, &arena, &again));
        FUZZ_CHECK(again.kind == proxy.kind && again.port == proxy.port && !again.username.data);
        FUZZ_CHECK(weft_slice_equal(again.host, proxy.host));
        FUZZ_CHECK(entry_matches(proxy.host, proxy.host) || proxy.host.data[0] == '.' ||
                   strchr(proxy.host.data, ','));
    }
    weft_error_release(error);
    weft_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice value = {(const char *)data, size}, host;
    weft_slice_cut(&value, '\n', &host);
    check_no_proxy(value, host);
    check_proxy(value);
    return 0;
}
