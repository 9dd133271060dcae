#include "cli/session.h"

#include "cli/console.h"
#include "cli/cookies.h"
#include "cli/settings.h"
#include "cli/verbose.h"

#include <stdlib.h>

enum {
    HAR_BYTES = 256 * 1024 * 1024,
    HAR_BODY_BYTES = 1024 * 1024
};

static weft_cache *open_cache(const char *directory)
{
    weft_cache *cache = NULL;
    weft_error *error;
    if (directory && weft_cache_open(weft_str(directory), WEFT_CACHE_DEFAULT_MEMORY_BYTES,
                                     WEFT_CACHE_DEFAULT_DISK_BYTES, &cache, &error) != WEFT_OK)
        die(EXIT_WRITE, "%s", weft_error_message(error));
    return cache;
}

static void set_concurrency(weft_client *client, uint32_t count)
{
    weft_dispatcher *dispatcher = weft_client_dispatcher(client);
    require(weft_dispatcher_set_max_calls(dispatcher, count), NULL);
    require(weft_dispatcher_set_max_calls_per_host(dispatcher, count), NULL);
    /* Room for each transfer's connection, beside the pool's usual five. */
    weft_pool_set_max_idle_connections(weft_client_pool(client), count + 4);
}

void session_open(session *run, const options *given)
{
    *run = (session){.given = given};
    request_template_init(&run->common, given);
    write_out_parse(&run->format, given->write_out);
    run->jar = cookies_open(given);
    run->cache = open_cache(given->cache_directory);

    /* A hook on a queue needs a client that derives from the queue's. */
    weft_client *root;
    require(weft_client_new(&root), NULL);
    require(weft_queue_new(root, &run->queue), NULL);
    set_concurrency(root, (uint32_t)given->parallel_max);

    weft_client_builder *builder = weft_client_builder_new(root);
    weft_client_builder_set_cookie_jar(builder, run->jar);
    weft_client_builder_set_cache(builder, run->cache);
    if (given->har)
        require(weft_har_new(HAR_BYTES, HAR_BODY_BYTES, &run->har), NULL);
    weft_client_builder_set_har(builder, run->har);
    bool streams = given->websocket || given->server_events;
    if (given->verbose || given->retries > 0 || (streams && (given->write_out || given->waterfall)))
        weft_client_builder_add_queue_listener(builder, run->queue, UINT64_MAX);
    run->client = settings_build(given, builder);
    weft_client_release(root);
}

void session_notice(session *run, const weft_notice *notice)
{
    bool retries =
        weft_notice_kind_of(notice) == WEFT_NOTICE_RETRY_DECISION && weft_notice_value(notice);
    if (retries && run->given->waterfall)
        waterfall_note_wait(&run->chart, notice);
    if (run->given->verbose)
        verbose_show(notice);
    else if (retries)
        console_warn("trying again: %s", weft_notice_text(notice).data);
}

void session_report(session *run, outcome *result)
{
    if (result->code == EXIT_OK)
        return;
    console_report(result->code, result->message);
    run->status = result->code;
    free(result->message);
    *result = (outcome){0};
}

/* A cache that cannot be written costs only misses. */
static void close_cache(weft_cache *cache)
{
    weft_error *error = NULL;
    if (cache && weft_cache_flush(cache, &error) != WEFT_OK)
        console_warn("%s", weft_error_message(error));
    weft_error_release(error);
    weft_cache_release(cache);
}

static void save_har(weft_har *har, const char *path, outcome *result)
{
    weft_source *source;
    weft_slice json;
    weft_status status = weft_har_export(har, &source);
    if (status == WEFT_OK)
        status = weft_source_read_all(source, UINT64_MAX, &json);
    output file;
    output_choose(&file, &(item){path, OUTPUT_NAMED}, NULL, result);
    if (status == WEFT_OK)
        output_write(&file, json, result);
    else
        outcome_fail_with(result, status, NULL);
    if (!file.path)
        stdout_check(result);
    output_close(&file, result);
    weft_source_release(source);
}

exit_code session_close(session *run)
{
    outcome result = {0};
    if (run->given->cookie_jar)
        cookies_save(run->jar, run->given->cookie_jar, &result);
    session_report(run, &result);
    weft_queue_release(run->queue);
    if (run->har)
        save_har(run->har, run->given->har, &result);
    session_report(run, &result);
    waterfall_finish(&run->chart);
    weft_har_release(run->har);
    weft_client_release(run->client);
    close_cache(run->cache);
    weft_cookie_jar_release(run->jar);
    write_out_free(&run->format);
    request_template_free(&run->common);
    return run->status;
}
