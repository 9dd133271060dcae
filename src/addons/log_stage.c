/* The logging stage: a record for the request, one for the result, and one for each body. */
#include <inttypes.h>

#include "addons/escape.h"
#include "addons/logger.h"
#include "addons/sample.h"
#include "client/client.h"
#include "http/coding/decoder.h"

#define BODY_BYTES (4 * WEFT_KIB)

/* A request that has gone down. A network logger sees one at a time for each call. */
typedef struct passage {
    weft_attachment attachment;
    weft_request *request; /* NULL unless it is being logged. */
    weft_log_level level;
    uint64_t number;
    int64_t started_at;
    struct body_record *upload; /* Of a body that is not in memory, until the result. */
} passage;

/* Written outside the lock, since it may decompress. */
typedef struct body_record {
    weft_job job;
    weft_logger *logger;
    uint64_t number;
    weft_sample *sample;
    weft_request *request; /* One of these two has the headers. */
    weft_response *response;
    weft_error *error;
} body_record;

/* ---- Bodies */

/* As much as the sample decodes to. False if the coding is unknown. */
static bool decode(const weft_fields *fields, weft_slice encoded, weft_buffer *decoded)
{
    weft_source *source = weft_source_new_memory(encoded, NULL, NULL);
    bool known = source && weft_decoder_wrap(fields, &source) == WEFT_OK;
    for (weft_slice piece; known && weft_buffer_length(decoded) <= BODY_BYTES &&
                           weft_source_read(source, &piece) == WEFT_OK;)
        known = weft_buffer_append(decoded, weft_slice_take(&piece, BODY_BYTES + 1));
    weft_source_release(source);
    return known;
}

/* The margin keeps a body from passing for a record. */
static void write_lines(weft_buffer *out, weft_slice text)
{
    for (weft_slice line; text.length > 0;) {
        if (weft_slice_cut(&text, '\n', &line) && line.length > 0 &&
            line.data[line.length - 1] == '\r')
            line.length--;
        weft_buffer_append(out, WEFT_TEXT("  | "));
        weft_escape_line(out, line);
        weft_buffer_append_byte(out, '\n');
    }
}

static void write_content(weft_buffer *out, const body_record *self, weft_slice content)
{
    const weft_fields *fields = self->request ? &self->request->fields : &self->response->fields;
    weft_slice type = self->request && self->request->body->media_type.data
                          ? self->request->body->media_type
                          : weft_fields_get(fields, WEFT_FIELD_CONTENT_TYPE);
    bool cut = content.length < self->sample->total;
    weft_buffer decoded = {0}, redacted = {0};
    if (fields->present & WEFT_BIT(CONTENT_ENCODING) && decode(fields, content, &decoded))
        content = weft_buffer_slice(&decoded);
    weft_slice text = weft_whole_characters(weft_slice_take(&content, BODY_BYTES));
    if (weft_is_text(text)) {
        if (weft_is_form(type)) {
            weft_redact_form(&redacted, weft_secrets_now(&self->logger->secrets), text);
            text = weft_buffer_slice(&redacted);
        }
        write_lines(out, text);
        if (cut || content.length > 0)
            weft_buffer_append(out, WEFT_TEXT("  (and more)\n"));
    } else {
        weft_buffer_append(out, WEFT_TEXT("  (binary)\n"));
    }
    out->failed |= redacted.failed;
    weft_buffer_free(&decoded);
    weft_buffer_free(&redacted);
}

static void free_body_record(body_record *self)
{
    weft_logger_release(self->logger);
    weft_sample_release(self->sample);
    weft_request_release(self->request);
    weft_response_release(self->response);
    weft_error_release(self->error);
    free(self);
}

static void write_body_record(weft_job *job)
{
    body_record *self = WEFT_OWNER(job, body_record, job);
    weft_slice content = weft_sample_seal(self->sample);
    weft_buffer out = {0};
    weft_buffer_printf(&out, "%s #%" PRIu64 " body (%" PRIu64 " bytes%s)",
                       self->request ? "-->" : "<--", self->number, self->sample->total,
                       self->sample->whole ? "" : ", unfinished");
    if (self->error) {
        weft_buffer_append(&out, WEFT_TEXT(": "));
        weft_escape_line(&out, weft_str(self->error->message));
    }
    weft_buffer_append_byte(&out, '\n');
    write_content(&out, self, content);
    weft_logger_write(self->logger, &out);
    free_body_record(self);
}

/* NULL without memory, and then the body goes unlogged. */
static body_record *body_record_new(weft_logger *logger, uint64_t number)
{
    body_record *self = malloc(sizeof *self);
    weft_sample *sample = self ? weft_sample_new(BODY_BYTES) : NULL;
    if (!sample) {
        free(self);
        return NULL;
    }
    *self = (body_record){{.run = write_body_record}, weft_logger_retain(logger), number, sample};
    return self;
}

static void on_body_end(void *context, weft_error *error)
{
    body_record *self = context;
    self->error = weft_error_retain(error);
    weft_defer(&self->job);
}

/* ---- Heads */

static void write_url(weft_buffer *out, weft_redaction rules, const weft_url *url)
{
    weft_buffer_append_byte(out, ' ');
    weft_redact_url(out, rules, url->text);
}

static void write_length(weft_buffer *out, int64_t length)
{
    if (length < 0)
        weft_buffer_append(out, WEFT_TEXT("unknown length"));
    else
        weft_buffer_printf(out, "%" PRId64 " bytes", length);
}

static void write_headers(weft_buffer *out, weft_redaction rules, const weft_fields *fields)
{
    weft_buffer value = {0};
    for (uint32_t i = 0; i < fields->count && !value.failed; i++) {
        weft_buffer_clear(&value);
        weft_redact_header(&value, rules, &fields->items[i]);
        weft_buffer_append(out, WEFT_TEXT("  "));
        weft_escape_line(out, fields->items[i].name);
        weft_buffer_append(out, WEFT_TEXT(": "));
        weft_escape_line(out, weft_buffer_slice(&value));
        weft_buffer_append_byte(out, '\n');
    }
    out->failed |= value.failed;
    weft_buffer_free(&value);
}

static bool has_content(const weft_request *request)
{
    return request->body && !(request->flags & WEFT_REQUEST_UPGRADE);
}

static void log_request(weft_logger *logger, const passage *self)
{
    weft_redaction rules = weft_secrets_now(&logger->secrets);
    const weft_request *request = self->request;
    weft_buffer out = {0};
    weft_buffer_printf(&out, "--> #%" PRIu64 " %.*s", self->number, WEFT_SHOW(request->method));
    write_url(&out, rules, request->url);
    if (has_content(request)) {
        weft_buffer_append(&out, WEFT_TEXT(" ("));
        write_length(&out, request->body->length);
        weft_buffer_append_byte(&out, ')');
    }
    weft_buffer_append_byte(&out, '\n');
    if (self->level >= WEFT_LOG_HEADERS)
        write_headers(&out, rules, &request->fields);
    weft_logger_write(logger, &out);
}

static void log_result(weft_logger *logger, const passage *self, const weft_call *call)
{
    weft_redaction rules = weft_secrets_now(&logger->secrets);
    const weft_response *response = call->response;
    int64_t took = (weft_loop_now(call->scope.loop) - self->started_at) / WEFT_MILLISECOND;
    weft_buffer out = {0};
    weft_buffer_printf(&out, "<-- #%" PRIu64 " ", self->number);
    if (response) {
        weft_buffer_printf(&out, "%d%s", response->status, response->reason.length > 0 ? " " : "");
        weft_escape_line(&out, response->reason);
        write_url(&out, rules, response->request->url);
        weft_buffer_printf(&out, " (%" PRId64 " ms, ", took);
        write_length(&out, weft_source_length(weft_response_body(response)));
        weft_buffer_printf(&out, "%s)\n", response->cached ? ", cached" : "");
        if (self->level >= WEFT_LOG_HEADERS)
            write_headers(&out, rules, &response->fields);
    } else {
        weft_buffer_append(&out, WEFT_TEXT("failed"));
        write_url(&out, rules, self->request->url);
        weft_buffer_printf(&out, " (%" PRId64 " ms): ", took);
        weft_escape_line(&out, weft_str(call->error->message));
        weft_buffer_append_byte(&out, '\n');
    }
    weft_logger_write(logger, &out);
}

/* ---- The stage */

static void destroy_passage(weft_attachment *attachment)
{
    free(WEFT_OWNER(attachment, passage, attachment));
}

static passage *find_passage(const weft_call *call, const weft_stage *stage)
{
    weft_attachment *found = weft_stage_attachment(call, stage);
    return found ? WEFT_OWNER(found, passage, attachment) : NULL;
}

/* Gives the request to go down with, or NULL without memory. */
static weft_request *watch_upload(weft_logger *logger, passage *self)
{
    weft_request *request = self->request;
    if (self->level < WEFT_LOG_BODY || !has_content(request) ||
        !(self->upload = body_record_new(logger, self->number)))
        return weft_request_retain(request);
    self->upload->request = weft_request_retain(request);
    return weft_sample_request(self->upload->sample, request);
}

static void log_upload(passage *self)
{
    if (self->upload)
        weft_defer(&self->upload->job);
    self->upload = NULL;
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    weft_logger *logger = stage->state;
    passage *self = find_passage(call, stage);
    if (self && self->request) {
        log_upload(self);
        log_result(logger, self, call);
        weft_request_release(self->request);
        self->request = NULL;
        weft_response *response = call->response;
        body_record *download = response && self->level == WEFT_LOG_BODY && response->status != 101
                                    ? body_record_new(logger, self->number)
                                    : NULL;
        if (download && (download->response = weft_response_snapshot(response)))
            weft_sample_response(download->sample, response, on_body_end, download);
        else if (download)
            free_body_record(download);
    }
    weft_stage_return(call);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    weft_logger *logger = stage->state;
    weft_log_level level = logger->level;
    passage *self = find_passage(call, stage);
    if (!self && level > WEFT_LOG_NONE && (self = malloc(sizeof *self))) {
        *self = (passage){.attachment = {.stage = stage, .destroy = destroy_passage}};
        weft_stage_attach(call, &self->attachment);
    }
    if (!self || level == WEFT_LOG_NONE) {
        weft_stage_proceed(call);
        return;
    }
    self->request = weft_request_retain(call->current);
    self->level = level;
    self->number = ++logger->requests;
    self->started_at = weft_loop_now(call->scope.loop);
    log_request(logger, self);
    weft_request *onward = watch_upload(logger, self);
    if (!onward) {
        weft_error_release(call->error);
        call->error = weft_error_nomem();
        on_result(call, stage);
        return;
    }
    if (onward->body && onward->body->bytes.data)
        log_upload(self);
    weft_stage_proceed_with(call, onward);
}

static void retain_logger(void *logger)
{
    weft_logger_retain(logger);
}

static void release_logger(void *logger)
{
    weft_logger_release(logger);
}

static void add_logger(weft_client_builder *builder, weft_place place, weft_logger *logger)
{
    static const weft_stage_ops ops = {on_request, on_result, retain_logger, release_logger};
    if (logger)
        weft_client_builder_put_stage(builder, place, &ops, weft_logger_retain(logger));
    else
        weft_client_builder_fail(builder,
                                 weft_error_format(WEFT_ERR_INVALID, "the logger is NULL"));
}

void weft_client_builder_add_logger(weft_client_builder *builder, weft_logger *logger)
{
    add_logger(builder, WEFT_PLACE_APPLICATION, logger);
}

void weft_client_builder_add_network_logger(weft_client_builder *builder, weft_logger *logger)
{
    add_logger(builder, WEFT_PLACE_NETWORK, logger);
}
