/* 5 GiB each way in constant memory. The file is sparse, with marks that show any wrong offset. */
#include "support/fixture.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#define LENGTH ((uint64_t)5 << 30)
#define MARK_EVERY ((uint64_t)1 << 28)

/* For the whole process. The server's record of a request takes up to 64 MiB of it. */
#define MAX_RESIDENT_KIB (128 * 1024)

static char mark_at(uint64_t offset)
{
    return (char)(1 + offset / MARK_EVERY);
}

/* Whether `piece` has its marks. Advances `*offset`. */
static bool check_marks(weft_slice piece, uint64_t *offset)
{
    uint64_t start = *offset, mark = (start + MARK_EVERY - 1) / MARK_EVERY * MARK_EVERY;
    *offset += piece.length;
    return mark >= *offset || piece.data[mark - start] == mark_at(mark);
}

static void expect_small_footprint(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    print_message("peak resident size: %ld KiB\n", usage.ru_maxrss);
    assert_in_range(usage.ru_maxrss, 1, MAX_RESIDENT_KIB);
}

static void receive(test_exchange *exchange, void *user)
{
    (void)user;
    uint64_t offset = 0;
    bool intact = true;
    for (weft_slice piece; (piece = exchange_read(exchange, WEFT_MIB)).length > 0;)
        intact &= check_marks(piece, &offset);
    exchange_reply(exchange, (test_reply){.status = intact && offset == LENGTH ? 200 : 400});
}

static void uploads_a_file(void **state)
{
    fixture *f = *state;
    const char *path = scratch_file(NULL, "sparse", WEFT_TEXT(""));
    int fd = open(path, O_WRONLY);
    assert_int_equal(ftruncate(fd, LENGTH), 0);
    for (uint64_t offset = 0; offset < LENGTH; offset += MARK_EVERY)
        assert_int_equal(pwrite(fd, &(char){mark_at(offset)}, 1, (off_t)offset), 1);
    close(fd);

    fixture_serve(f, (server_options){.window = 4 * WEFT_MIB,
                                      .otherwise = {.early = true, .handler = receive}});
    weft_body *body;
    assert_ok(weft_body_new_file(WEFT_ABSENT, weft_str(path), &body, NULL));
    weft_request_builder *builder = fixture_request(f, "PUT", "/", NULL, NULL);
    weft_request_builder_set_body(builder, body);
    weft_body_release(body);
    assert_answer(perform(f->client, builder), 200, "");
    assert_text(recorded_header(server_request(f->server, 0), "Content-Length"), "5368709120");
    expect_small_footprint();
}

static void send_marked(test_exchange *exchange, void *user)
{
    char *block = user;
    bool open = exchange_head(exchange, 200, "Content-Length: 5368709120");
    for (uint64_t offset = 0; open && offset < LENGTH; offset += WEFT_MIB) {
        block[0] = (char)(offset % MARK_EVERY == 0 ? mark_at(offset) : 0);
        open = exchange_write(exchange, (weft_slice){block, WEFT_MIB});
    }
}

static void downloads(void **state)
{
    fixture *f = *state;
    server_add(f->server, (test_reply){.handler = send_marked, .user = scratch_alloc(WEFT_MIB)});
    fixture_submit(f, "/", 1);
    weft_response *response = expect_event(f->queue, WEFT_EVENT_RESPONSE, 1);
    uint64_t offset = 0;
    weft_slice piece;
    weft_status status;
    while ((status = weft_source_read(weft_response_body(response), &piece)) == WEFT_OK)
        assert_true(check_marks(piece, &offset));
    assert_status(status, WEFT_END);
    assert_int_equal(offset, LENGTH);
    weft_response_release(response);
    expect_small_footprint();
}

int main(void)
{
    const struct CMUnitTest tests[] = {OVER_BOTH(downloads), OVER_BOTH(uploads_a_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
