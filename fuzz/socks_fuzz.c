/* A SOCKS5 conversation goes the same however it is split, and never asks for a byte too many. */
#include "connection/dial/socks.h"
#include "fuzz.h"

/* What was sent, and then how it ended. A `step` of 0 reads as the dial does. */
static weft_buffer converse(weft_slice input, bool has_password, size_t step)
{
    weft_socks socks = {WEFT_TEXT("a.test"), 443, has_password ? WEFT_TEXT("me") : WEFT_ABSENT,
                        WEFT_TEXT("s3cret")};
    weft_buffer log = {0};
    weft_error *error = weft_socks_begin(&socks, &log);
    weft_slice part = WEFT_ABSENT;
    weft_status status = WEFT_AGAIN;
    while (status == WEFT_AGAIN && input.length > 0) {
        size_t wanted = weft_socks_wanted(&socks);
        FUZZ_CHECK(wanted > 0 && wanted <= WEFT_SOCKS_MAX_REPLY - socks.received);
        part = weft_slice_take(&input, step ? step : wanted);
        status = weft_socks_receive(&socks, &part, &log, &error);
        FUZZ_CHECK(part.length == 0 || (step != 0 && status != WEFT_AGAIN));
    }
    FUZZ_CHECK(has_password || !memmem(log.memory, weft_buffer_length(&log), "s3cret", 6));
    weft_buffer_printf(&log, "%d %zu %s", status, part.length + input.length,
                       weft_error_message(error));
    weft_error_release(error);
    return log;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    uint8_t choice = fuzz_take_byte(&input);
    weft_buffer exact = converse(input, choice & 1, 0),
                split = converse(input, choice & 1, 1 + choice / 2);
    FUZZ_CHECK(weft_slice_equal(weft_buffer_slice(&exact), weft_buffer_slice(&split)));
    weft_buffer_free(&exact);
    weft_buffer_free(&split);
    return 0;
}
