#include "cli/batch.h"

#include "cli/console.h"
#include "cli/progress.h"

#include <stdlib.h>

enum {
    EVENTS_PER_POLL = 128
};

typedef struct batch {
    session *run;
    transfer *window; /* A transfer's tag is its place here. */
    size_t window_size, running, next_url;
    progress bar;
} batch;

static void finish(batch *all, transfer *job)
{
    progress_count_finished(&all->bar, job);
    transfer_finish(job, all->run);
}

/* Starts the next URL that does not fail at once, if any is left. */
static void fill(batch *all, size_t place)
{
    while (all->next_url < all->run->given->urls.count) {
        if (transfer_start(&all->window[place], all->run, all->next_url++, place)) {
            all->running++;
            return;
        }
        finish(all, &all->window[place]);
    }
}

static void handle(batch *all, weft_event *event)
{
    if (event->kind == WEFT_EVENT_NOTICE)
        session_notice(all->run, event->handle);
    if (event->tag >= all->window_size) {
        weft_event_release(event);
    } else if (!transfer_continue(&all->window[event->tag], all->run, event)) {
        finish(all, &all->window[event->tag]);
        all->running--;
        fill(all, event->tag);
    }
}

/* Returns false once nothing more can be done. */
static bool take_turn(batch *all, outcome *result)
{
    if (!stdout_check(result) || all->running == 0)
        return false;
    progress_update(&all->bar, all->window, all->window_size);
    weft_event events[EVENTS_PER_POLL];
    int32_t count =
        weft_queue_poll(all->run->queue, events, EVENTS_PER_POLL, progress_timeout(&all->bar));
    for (int32_t i = 0; i < count; i++)
        handle(all, &events[i]);
    return count >= 0 || outcome_fail_with(result, count, NULL);
}

void batch_run(session *run)
{
    batch all = {.run = run, .window_size = (size_t)run->given->parallel_max};
    all.window = calloc(all.window_size, sizeof *all.window);
    if (!all.window)
        die_without_memory();
    progress_init(&all.bar, run->given);
    for (size_t place = 0; place < all.window_size; place++)
        fill(&all, place);

    outcome result = {0};
    while (take_turn(&all, &result))
        continue;

    for (size_t place = 0; place < all.window_size; place++)
        transfer_drop(&all.window[place]);
    all.bar.failed |= result.code != EXIT_OK;
    progress_end(&all.bar);
    session_report(run, &result);
    free(all.window);
}
