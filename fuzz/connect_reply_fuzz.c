/* A reply to CONNECT means the same and ends at the same byte however it is split. */
#include "connection/dial/connect_reply.h"
#include "fuzz.h"

typedef struct verdict {
    weft_status result;
    int32_t status;
    bool reusable;
    size_t unread;
} verdict;

static verdict read_reply(weft_slice input, size_t step)
{
    weft_connect_reply reply = {0};
    weft_error *error = NULL;
    weft_slice part = WEFT_ABSENT;
    weft_status result = WEFT_AGAIN;
    while (result == WEFT_AGAIN && input.length > 0) {
        FUZZ_CHECK(part.length == 0);
        part = weft_slice_take(&input, step);
        result = weft_connect_reply_parse(&reply, &part, &error);
    }
    FUZZ_CHECK((result < 0) == (error != NULL));
    verdict found = {result, reply.line.status, reply.reusable, part.length + input.length};
    weft_error_release(error);
    weft_connect_reply_free(&reply);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_slice input = {(const char *)data, size};
    verdict whole = read_reply(input, SIZE_MAX), split = read_reply(input, 1 + size % 7);
    FUZZ_CHECK(whole.result == split.result);
    if (whole.result == WEFT_OK) {
        FUZZ_CHECK(whole.status == split.status && whole.reusable == split.reusable);
        FUZZ_CHECK(whole.unread == split.unread);
        FUZZ_CHECK(whole.status >= 200 && (!whole.reusable || whole.status == 407));
    }
    return 0;
}
