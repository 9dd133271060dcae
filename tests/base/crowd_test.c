/* When the requests of many woken threads leave. */
#include "loop/loop.h"
#include "support/test.h"
#include "support/wait.h"

static void a_habit_takes_prompt_returns_in_a_row(void **state)
{
    (void)state;
    weft_thread thread = {0};
    for (int lapse = 0; lapse < 2; lapse++) {
        weft_habit habit = {0};
        for (int i = 0; i < WEFT_HABIT_RETURNS; i++) {
            assert_false(weft_habit_formed(&habit));
            weft_habit_note_leaving(&habit, &thread, 0);
            weft_habit_note_return(&habit, WEFT_HABIT_ABSENCE - 1);
        }
        assert_true(weft_habit_formed(&habit));

        /* It comes back late, or has not come back when the next one leaves. */
        weft_habit_note_leaving(&habit, &thread, 0);
        assert_false(weft_habit_formed(&habit));
        if (lapse == 0)
            weft_habit_note_leaving(&habit, &thread, 0);
        weft_habit_note_return(&habit, lapse * WEFT_HABIT_ABSENCE);
        assert_false(weft_habit_formed(&habit));
    }
}

typedef struct crowd {
    weft_loop *loop;
    weft_waiter driver;
    weft_task requests;
    _Atomic bool flushed;
} crowd;

static void send_requests(weft_task *task)
{
    WEFT_OWNER(task, crowd, requests)->flushed = true;
}

static void *drive(void *argument)
{
    crowd *self = argument;
    weft_loop_lock(self->loop);
    weft_loop_wait(self->loop, &self->driver, WEFT_NEVER);
    weft_loop_unlock(self->loop);
    return NULL;
}

/* Keeps the lock if it is true. */
static bool is_driven(crowd *self)
{
    weft_loop_lock(self->loop);
    if (self->loop->driver)
        return true;
    weft_loop_unlock(self->loop);
    return false;
}

/* This thread plays the last of a crowd, and never comes back. */
static void check_leaving(uint32_t returns, uint32_t woken, bool put_off)
{
    crowd self = {.requests.run = send_requests};
    assert_ok(weft_loop_new(&self.loop, NULL));
    weft_loop *loop = self.loop;
    loop->habit.returns = returns;
    loop->exchanges = 64;
    loop->waking = woken;
    weft_loop_gather(loop, &self.requests);
    pthread_t driver = thread_start(drive, &self);
    await_that(is_driven(&self));

    loop->waking = 0;
    weft_loop_wait(loop, &(weft_waiter){.ready = true}, WEFT_NEVER);
    bool flushed_at_once = self.flushed;
    weft_loop_unlock(loop);
    await_that(self.flushed);

    weft_loop_lock(loop);
    weft_loop_wake(loop, &self.driver);
    weft_loop_close(loop);
    weft_loop_unlock(loop);
    thread_join(driver);
    weft_loop_release(loop);
    assert_int_equal(flushed_at_once, !put_off);
}

static void the_driver_flushes_for_a_thread_that_was_expected_back(void **state)
{
    (void)state;
    check_leaving(WEFT_HABIT_RETURNS, 63, true);
}

static void nothing_waits_without_a_habit_or_a_driver_that_wakes_soon(void **state)
{
    (void)state;
    check_leaving(WEFT_HABIT_RETURNS - 1, 63, false);
    check_leaving(WEFT_HABIT_RETURNS, 1, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_habit_takes_prompt_returns_in_a_row),
        cmocka_unit_test(the_driver_flushes_for_a_thread_that_was_expected_back),
        cmocka_unit_test(nothing_waits_without_a_habit_or_a_driver_that_wakes_soon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
