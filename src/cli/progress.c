#include "cli/progress.h"

#include "cli/clock.h"
#include "cli/console.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    FIRST_DRAW_MS = 500,
    REDRAW_MS = 100,
    NARROWEST_BAR = 8
};

typedef struct amount {
    uint64_t bytes;
    double fraction; /* Of the whole, or negative if that is unknown. */
} amount;

void progress_init(progress *bar, const options *given)
{
    *bar = (progress){
        .enabled = !given->silent && !given->no_progress && isatty(STDERR_FILENO),
        .url_count = given->urls.count,
        .started_at = clock_now(),
    };
}

int64_t progress_timeout(const progress *bar)
{
    return bar->enabled ? REDRAW_MS : -1;
}

static double download_length(weft_response *response)
{
    const weft_response *network = weft_response_network(response);
    const char *length =
        weft_response_header(network ? network : response, weft_str("Content-Length")).data;
    return length ? strtod(length, NULL) : -1;
}

/* The fraction is that of the upload until the response has come, and then of the download. */
static amount measure(const transfer *job)
{
    uint64_t sent = 0;
    uint64_t received = transfer_received(job);
    weft_call_progress(job->call, &sent, NULL);
    const weft_body *upload = weft_request_body(weft_call_request(job->call));
    double whole = job->response ? download_length(job->response)
                   : upload      ? (double)weft_body_length(upload)
                                 : -1;
    double done = (double)(job->response ? received : sent);
    return (amount){sent + received, whole > 0 && done <= whole ? done / whole : -1};
}

static amount measure_all(const progress *bar, const transfer *jobs, size_t count)
{
    amount all = {bar->finished_bytes, (double)bar->finished_count};
    for (size_t i = 0; i < count; i++) {
        if (!jobs[i].call)
            continue;
        amount one = measure(&jobs[i]);
        all.bytes += one.bytes;
        if (one.fraction >= 0 || bar->url_count == 1)
            all.fraction += one.fraction;
    }
    all.fraction /= (double)bar->url_count;
    return all;
}

static void add_size(text *to, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < COUNT(units); unit++)
        bytes /= 1024;
    text_printf(to, " %5.*f %3s", unit > 0, bytes, units[unit]);
}

static void add_figures(text *to, const progress *bar, amount done)
{
    double elapsed = (double)(bar->drawn_at - bar->started_at) / SECOND;
    if (done.fraction >= 0)
        text_printf(to, " %3d%%", (int)(done.fraction * 100));
    if (bar->url_count > 1)
        text_printf(to, "  %zu/%zu", bar->finished_count, bar->url_count);
    add_size(to, (double)done.bytes);
    add_size(to, (double)done.bytes / elapsed);
    bool estimated = done.fraction > 0.0001 && done.fraction < 1;
    long seconds = (long)(estimated ? elapsed / done.fraction - elapsed + 1 : elapsed);
    text_printf(to, "/s %3ld:%02ld %s", seconds / 60, seconds % 60, estimated ? "left" : "    ");
}

static void draw(progress *bar, amount done)
{
    text figures = {0};
    text line = {0};
    add_figures(&figures, bar, done);
    size_t columns = console_columns() - 1; /* Writing to the last one would wrap. */
    if (done.fraction >= 0 && columns >= figures.length + 2 + NARROWEST_BAR) {
        size_t width = columns - figures.length - 2;
        size_t filled = (size_t)(done.fraction * (double)width);
        text_add(&line, weft_str("["));
        for (size_t i = 0; i < width; i++)
            text_add(&line, weft_str(i < filled ? "#" : "-"));
        text_add(&line, weft_str("]"));
    }
    text_add(&line, text_slice(&figures));
    if (line.length > columns)
        line.data[columns] = '\0';
    console_show_status(line.data);
    bar->shown = true;
    text_free(&line);
    text_free(&figures);
}

void progress_update(progress *bar, const transfer *jobs, size_t count)
{
    /* Once output is on the screen, the bar could overwrite its last line. */
    bar->enabled &= !stdout_used_terminal();
    if (!bar->enabled)
        return;
    int64_t now = clock_now();
    if (now - bar->started_at < (int64_t)FIRST_DRAW_MS * MILLISECOND ||
        now - bar->drawn_at < (int64_t)REDRAW_MS * MILLISECOND)
        return;
    bar->drawn_at = now;
    draw(bar, measure_all(bar, jobs, count));
}

void progress_count_finished(progress *bar, const transfer *job)
{
    if (!bar->enabled)
        return;
    bar->failed |= job->result.code != EXIT_OK;
    bar->finished_count++;
    if (job->call)
        bar->finished_bytes += measure(job).bytes;
}

void progress_end(progress *bar)
{
    if (!bar->shown || stdout_used_terminal() || bar->failed) {
        console_erase_status();
        return;
    }
    bar->drawn_at = clock_now();
    draw(bar, measure_all(bar, NULL, 0));
    console_keep_status();
}
