/* The memory that a pipe's bytes pass through. */
#include "http/pipe.h"
#include "support/scratch.h"
#include "support/test.h"

typedef struct pipes {
    weft_loop *loop;
    weft_pipe first, second;
} pipes;

static void on_taken(weft_pipe *pipe, size_t count)
{
    (void)pipe, (void)count;
}

static void destroy(weft_pipe *pipe)
{
    (void)pipe;
}

static void ignore(weft_waker *waker)
{
    (void)waker;
}

static weft_waker waker = {.fire = ignore};

static weft_waker *arm(weft_wait *wait)
{
    (void)wait;
    return &waker;
}

static int set_up(void **state)
{
    static const weft_pipe_ops ops = {on_taken, weft_pipe_end, destroy};
    pipes *self = *state = scratch_alloc(sizeof *self);
    *self = (pipes){0};
    assert_ok(weft_loop_new(&self->loop, NULL));
    waker.loop = self->loop;
    weft_pipe_init(&self->first, &ops, self->loop, -1);
    weft_pipe_init(&self->second, &ops, self->loop, -1);
    weft_loop_lock(self->loop);
    return 0;
}

static int tear_down(void **state)
{
    pipes *self = *state;
    weft_source_release(&self->first.source);
    weft_source_release(&self->second.source);
    weft_pipe_release(&self->first);
    weft_pipe_release(&self->second);
    weft_pipe_free_spares(self->loop);
    weft_loop_unlock(self->loop);
    weft_loop_release(self->loop);
    return 0;
}

static weft_slice read_piece(weft_pipe *pipe, weft_status expected)
{
    weft_slice piece;
    assert_status(weft_source_pull(&pipe->source, &(weft_wait){arm}, &piece), expected);
    return piece;
}

/* Gives where the reader found them. */
static const char *pass_through(weft_pipe *pipe, weft_slice bytes)
{
    assert_true(weft_pipe_write(pipe, bytes));
    weft_slice piece = read_piece(pipe, WEFT_OK);
    assert_true(weft_slice_equal(piece, bytes));
    return piece.data;
}

static void bytes_read_into_its_room_stay_where_they_are(void **state)
{
    weft_pipe *pipe = &((pipes *)*state)->first;
    weft_slice bytes = scratch_pattern(20000);
    size_t capacity = SIZE_MAX;
    assert_null(weft_pipe_room(pipe, &capacity));
    pass_through(pipe, bytes);
    pass_through(pipe, bytes);

    char *room = weft_pipe_room(pipe, &capacity);
    assert_int_equal(capacity, bytes.length);
    memset(room, '!', capacity);
    assert_ptr_equal(pass_through(pipe, (weft_slice){room, capacity}), room);
}

static void a_buffer_moves_on_only_once_its_reader_asks_for_more(void **state)
{
    pipes *self = *state;
    weft_slice bytes = scratch_pattern(16384);
    self->loop->exchanges = 100;
    const char *lent = pass_through(&self->first, bytes);
    assert_int_equal(self->loop->spare_buffer_count, 0);
    read_piece(&self->first, WEFT_AGAIN);
    assert_int_equal(self->loop->spare_buffer_count, 1);

    assert_ptr_not_equal(pass_through(&self->second, WEFT_TEXT("too short to need it")), lent);
    weft_slice_take(&bytes, 1);
    assert_ptr_equal(pass_through(&self->second, bytes), lent);
}

static void a_body_known_to_be_short_takes_no_spare_buffer(void **state)
{
    pipes *self = *state;
    weft_slice bytes = scratch_pattern(16384);
    self->loop->exchanges = 100;
    pass_through(&self->first, bytes);
    read_piece(&self->first, WEFT_AGAIN);
    self->second.source.length = (int64_t)bytes.length;
    pass_through(&self->second, bytes);
    assert_int_equal(self->loop->spare_buffer_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(bytes_read_into_its_room_stay_where_they_are, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_buffer_moves_on_only_once_its_reader_asks_for_more,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_body_known_to_be_short_takes_no_spare_buffer, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
