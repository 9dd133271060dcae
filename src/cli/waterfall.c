#include "cli/waterfall.h"

#include "cli/address.h"
#include "cli/clock.h"
#include "cli/console.h"

#include <inttypes.h>
#include <langinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the order in which they happen. */
static const struct {
    const char *name, *block, *letter;
    int colour;
} phases[] = {
    {"queue", "·", ".", 90}, {"DNS", "░", "d", 36},  {"connect", "▒", "c", 33},
    {"TLS", "▓", "t", 35},   {"wait", "─", "-", 32}, {"download", "█", "#", 34},
};

enum {
    PHASES = COUNT(phases),
    FIGURES_WIDTH = 26,        /* Of the three columns between the label and the bar. */
    NARROW_FIGURES_WIDTH = 17, /* Without the time. */
    NARROW = 56,
    NARROWEST = 36
};

typedef struct waterfall_row {
    int64_t call_started_at;
    uint32_t number;      /* Of the attempt in its call. */
    weft_attempt attempt; /* It owns the URL. */
    bool from_cache;
    int64_t marks[PHASES + 1]; /* By clock_now(): when each phase starts, and the last ends. */
} row;

typedef struct layout {
    size_t columns, label_width, bar_width;
    bool blocks, colours, one_origin;
    int64_t start, span;
} layout;

/* A phase that did not happen is empty, and a failure ends the one that was going on. */
static void set_marks(row *to, int64_t end)
{
    const weft_attempt *at = &to->attempt;
    int64_t answered = at->response_start < 0 && to->from_cache ? at->start : at->response_start;
    const int64_t starts[] = {to->number > 0 ? at->start : 0,
                              at->dns_start,
                              at->connect_start,
                              at->tls_start,
                              at->request_start,
                              answered};
    int64_t next = at->response_end >= 0 ? at->response_end : end;
    to->marks[PHASES] = to->call_started_at + next;
    for (size_t i = PHASES; i-- > 0;) {
        next = starts[i] >= 0 && starts[i] < next ? starts[i] : next;
        to->marks[i] = to->call_started_at + next;
    }
}

void waterfall_note_wait(waterfall *chart, const weft_notice *notice)
{
    chart->waits =
        grow(chart->waits, &chart->wait_capacity, chart->wait_count + 1, sizeof *chart->waits);
    chart->waits[chart->wait_count++] =
        (struct waterfall_wait){weft_notice_call(notice), weft_notice_time(notice)};
}

/* An attempt is over when the next starts, or when the wait for that does. */
static int64_t end_before(waterfall *chart, const weft_call *call, int64_t next_start)
{
    int64_t end = next_start;
    for (size_t i = chart->wait_count; i-- > 0;) {
        if (chart->waits[i].call == call && chart->waits[i].since <= next_start) {
            end = chart->waits[i].since < end ? chart->waits[i].since : end;
            chart->waits[i] = chart->waits[--chart->wait_count];
        }
    }
    return end;
}

void waterfall_add(waterfall *chart, const transfer *job)
{
    weft_attempt attempt, next;
    for (uint32_t i = 0;
         job->call && weft_call_attempt(job->call, i, &attempt, sizeof attempt) == WEFT_OK; i++) {
        bool last = weft_call_attempt(job->call, i + 1, &next, sizeof next) != WEFT_OK;
        chart->rows = grow(chart->rows, &chart->capacity, chart->count + 1, sizeof *chart->rows);
        row *added = &chart->rows[chart->count++];
        *added = (row){job->started_at, i, attempt,
                       attempt.status != 0 && attempt.acquisition == WEFT_ACQUIRED_NONE};
        weft_url_retain(attempt.url);
        set_marks(added,
                  last ? clock_now() - job->started_at : end_before(chart, job->call, next.start));
    }
    end_before(chart, job->call, INT64_MAX); /* Forgets a wait that led to no attempt. */
}

static int compare_rows(const void *left, const void *right)
{
    const row *a = left, *b = right;
    if (a->call_started_at != b->call_started_at)
        return a->call_started_at < b->call_started_at ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* A parsed URL is printable ASCII, so its bytes are its columns. */
static void add_origin(text *to, const weft_url *url)
{
    weft_slice host = weft_url_host(url);
    text_printf(to, memchr(host.data, ':', host.length) ? "[%.*s]" : "%.*s", SLICE_ARGUMENTS(host));
    if (weft_url_port(url) != (slice_is(weft_url_scheme(url), "https") ? 443 : 80))
        text_printf(to, ":%u", weft_url_port(url));
}

static text label_of(const row *line, bool one_origin)
{
    text label = {0};
    const weft_url *url = line->attempt.url;
    text_add(&label, weft_str(line->number > 0 ? "> " : ""));
    if (!one_origin)
        add_origin(&label, url);
    text_add(&label, weft_url_path(url));
    if (weft_url_query(url).data)
        text_printf(&label, "?%.*s", SLICE_ARGUMENTS(weft_url_query(url)));
    return label;
}

/* Pads it, or cuts out its middle. */
static void add_fitted(text *to, weft_slice label, size_t width)
{
    int front = (int)(width - 2) / 3, back = (int)width - 2 - front;
    if (label.length <= width)
        text_printf(to, "%-*.*s", (int)width, SLICE_ARGUMENTS(label));
    else
        text_printf(to, "%.*s..%.*s", front, label.data, back, label.data + label.length - back);
}

static layout lay_out(const waterfall *chart)
{
    layout page = {.columns = console_columns() - 1, /* Writing to the last one would wrap. */
                   .label_width = strlen("Request"),
                   .blocks = strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
                   .colours = isatty(STDERR_FILENO) && weft_str(getenv("NO_COLOR")).length == 0 &&
                              !slice_is(weft_str(getenv("TERM")), "dumb"),
                   .one_origin = true,
                   .start = chart->rows[0].marks[0],
                   .span = 1};
    for (const row *line = chart->rows; line < chart->rows + chart->count; line++) {
        page.one_origin &= address_same_origin(line->attempt.url, chart->rows[0].attempt.url);
        if (line->marks[PHASES] - page.start > page.span)
            page.span = line->marks[PHASES] - page.start;
    }
    for (const row *line = chart->rows; line < chart->rows + chart->count; line++) {
        text label = label_of(line, page.one_origin);
        page.label_width = label.length > page.label_width ? label.length : page.label_width;
        text_free(&label);
    }
    page.columns = page.columns < NARROWEST ? NARROWEST : page.columns;
    size_t room = page.columns - (page.columns < NARROW ? NARROW_FIGURES_WIDTH : FIGURES_WIDTH);
    page.label_width = page.label_width < room * 2 / 5 ? page.label_width : room * 2 / 5;
    page.bar_width = room - page.label_width;
    return page;
}

typedef struct duration {
    char text[32];
} duration;

static duration show_duration(int64_t time)
{
    duration shown;
    double milliseconds = (double)time / MILLISECOND;
    if (milliseconds < 9999.5)
        snprintf(shown.text, sizeof shown.text, "%.*f ms", milliseconds < 9.95, milliseconds);
    else
        snprintf(shown.text, sizeof shown.text, "%.*f s", milliseconds < 999950,
                 milliseconds / 1000);
    return shown;
}

static void add_figures(text *to, const layout *page, const char *status, const char *connection,
                        const char *time)
{
    text_printf(to, " %6s %-8s", status, connection);
    if (page->columns >= NARROW)
        text_printf(to, " %7s ", time);
    text_add(to, weft_str(" "));
}

static void add_run(text *to, const layout *page, size_t phase, size_t cells)
{
    if (page->colours && cells > 0)
        text_printf(to, "\033[%dm", phases[phase].colour);
    for (size_t i = 0; i < cells; i++)
        text_add(to, weft_str(page->blocks ? phases[phase].block : phases[phase].letter));
    if (page->colours && cells > 0)
        text_add(to, weft_str("\033[m"));
}

static size_t cell_at(const layout *page, int64_t time)
{
    return (size_t)((double)(time - page->start) / (double)page->span * (double)page->bar_width +
                    0.5);
}

static void add_bar(text *to, const layout *page, const row *line)
{
    size_t first = cell_at(page, line->marks[0]), longest = 0;
    text_printf(to, "%*s", (int)(first < page->bar_width ? first : first - 1), "");
    for (size_t i = 0; i < PHASES; i++) {
        add_run(to, page, i, cell_at(page, line->marks[i + 1]) - cell_at(page, line->marks[i]));
        if (line->marks[i + 1] - line->marks[i] > line->marks[longest + 1] - line->marks[longest])
            longest = i;
    }
    /* However short, an attempt shows. */
    if (cell_at(page, line->marks[PHASES]) == first)
        add_run(to, page, longest, 1);
}

static void add_row(text *to, const layout *page, const row *line)
{
    const weft_attempt *attempt = &line->attempt;
    char status[16] = "failed", connection[32];
    if (attempt->failure == WEFT_OK || attempt->failure == WEFT_ERR_CANCELED)
        snprintf(status, sizeof status, attempt->status ? "%d" : "-", attempt->status);
    if (attempt->acquisition == WEFT_ACQUIRED_NONE)
        snprintf(connection, sizeof connection, "%s", line->from_cache ? "cache" : "-");
    else
        snprintf(connection, sizeof connection, "#%" PRIu64 "%s", attempt->connection_id,
                 attempt->acquisition == WEFT_ACQUIRED_DIALED ? " new" : "");
    text label = label_of(line, page->one_origin);
    add_fitted(to, text_slice(&label), page->label_width);
    text_free(&label);
    add_figures(to, page, status, connection,
                show_duration(line->marks[PHASES] - line->marks[0]).text);
    add_bar(to, page, line);
    text_add(to, weft_str("\n"));
}

static void add_heading(text *to, const layout *page, const waterfall *chart)
{
    size_t opened = 0;
    for (size_t i = 0; i < chart->count; i++)
        opened += chart->rows[i].attempt.acquisition == WEFT_ACQUIRED_DIALED;
    text_printf(to, "%zu request%s", chart->count, chart->count == 1 ? "" : "s");
    if (page->one_origin) {
        text_add(to, weft_str(" to "));
        add_origin(to, chart->rows[0].attempt.url);
    }
    text_printf(to, "%son %zu connection%s\n", page->columns < NARROW ? "\n" : " ", opened,
                opened == 1 ? "" : "s");
    add_fitted(to, weft_str("Request"), page->label_width);
    add_figures(to, page, "Status", "Conn", "Time");
    text_printf(to, "0%*s\n", (int)page->bar_width - 1, show_duration(page->span).text);
}

static void add_legend(text *to, const layout *page)
{
    for (size_t i = 0; i < PHASES; i++) {
        bool wraps = i == PHASES - 1 || (i == PHASES / 2 - 1 && page->columns < NARROW);
        add_run(to, page, i, 1);
        text_printf(to, " %s%s", phases[i].name, wraps ? "\n" : "  ");
    }
}

void waterfall_finish(waterfall *chart)
{
    if (chart->count == 0)
        return;
    qsort(chart->rows, chart->count, sizeof *chart->rows, compare_rows);
    layout page = lay_out(chart);
    text lines = {0};
    /* The body before it may have left a line open. */
    text_add(&lines, weft_str(stdout_used_terminal() ? "\n" : ""));
    add_heading(&lines, &page, chart);
    for (size_t i = 0; i < chart->count; i++) {
        add_row(&lines, &page, &chart->rows[i]);
        weft_url_release(chart->rows[i].attempt.url);
    }
    add_legend(&lines, &page);
    console_write(text_slice(&lines));
    text_free(&lines);
    free(chart->rows);
    free(chart->waits);
}
