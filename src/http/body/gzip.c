/* Compressing a request's body as it is sent. */
#include "http/body.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    PIECE = 64 * 1024,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    DEFAULT_MEMORY_LEVEL = 8
};

typedef struct gzip_body {
    weft_body body;
    weft_body *plain;
} gzip_body;

typedef struct gzip_source {
    weft_source source;
    z_stream stream;
    weft_slice input; /* What is left of the upstream's piece. */
    bool input_ended;
    bool output_full;
    char output[PIECE];
} gzip_source;

static weft_status gzip_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    gzip_source *self = WEFT_OWNER(source, gzip_source, source);
    if (self->input.length == 0 && !self->input_ended && !self->output_full) {
        weft_status status = weft_source_pull_upstream(source, wait, &self->input);
        if (status != WEFT_OK && status != WEFT_END)
            return status;
        self->input_ended = source->upstream->exhausted;
    }

    /* A piece is all that the producer has written so far, and the next may be long in coming. */
    size_t offered = WEFT_MIN(self->input.length, PIECE);
    int flush = offered < self->input.length ? Z_NO_FLUSH
                : self->input_ended          ? Z_FINISH
                                             : Z_SYNC_FLUSH;
    z_stream *stream = &self->stream;
    stream->next_in = (const Bytef *)self->input.data;
    stream->avail_in = (uInt)offered;
    stream->next_out = (Bytef *)self->output;
    stream->avail_out = PIECE;
    source->exhausted = deflate(stream, flush) == Z_STREAM_END;
    weft_slice_take(&self->input, offered - stream->avail_in);
    self->output_full = stream->avail_out == 0;
    *piece = (weft_slice){self->output, PIECE - stream->avail_out};
    return WEFT_OK;
}

static void gzip_source_destroy(weft_source *source)
{
    gzip_source *self = WEFT_OWNER(source, gzip_source, source);
    deflateEnd(&self->stream);
    weft_source_deinit(source);
    free(self);
}

static weft_body *plain_of(const weft_body *body)
{
    return WEFT_OWNER(body, gzip_body, body)->plain;
}

static weft_error *gzip_open(weft_body *body, weft_source **source)
{
    static const weft_source_ops ops = {gzip_pull, gzip_source_destroy};
    weft_source *upstream;
    weft_error *error;
    if (weft_body_open(plain_of(body), &upstream, &error) != WEFT_OK)
        return error;
    gzip_source *self = calloc(1, sizeof *self);
    if (!self || deflateInit2(&self->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                              DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        free(self);
        weft_source_release(upstream);
        return weft_error_nomem();
    }
    weft_source_init(&self->source, &ops, upstream, -1);
    *source = &self->source;
    return NULL;
}

static bool gzip_spent(const weft_body *body)
{
    return !weft_body_replayable(plain_of(body));
}

static void gzip_abandon(weft_body *body)
{
    weft_body_abandon(plain_of(body));
}

static void gzip_destroy(weft_body *body)
{
    weft_body_release(plain_of(body));
    weft_body_deinit(body);
    free(WEFT_OWNER(body, gzip_body, body));
}

static weft_status new_gzip_body(weft_body *plain, weft_body **body)
{
    static const weft_body_ops ops = {gzip_open, gzip_spent, gzip_abandon, gzip_destroy};
    gzip_body *self = malloc(sizeof *self);
    weft_status status =
        self ? weft_body_init(&self->body, &ops, plain->media_type, -1) : WEFT_ERR_NOMEM;
    if (status != WEFT_OK) {
        free(self);
        return status;
    }
    self->body.one_shot = plain->one_shot;
    self->plain = weft_body_retain(plain);
    *body = &self->body;
    return WEFT_OK;
}

weft_status weft_request_new_gzipped(weft_request *request, weft_request **gzipped)
{
    *gzipped = NULL;
    weft_body *plain = weft_request_body(request), *body;
    if (!plain || weft_request_header(request, WEFT_TEXT("Content-Encoding")).data) {
        *gzipped = weft_request_retain(request);
        return WEFT_OK;
    }
    weft_status status = new_gzip_body(plain, &body);
    if (status != WEFT_OK)
        return status;
    weft_request_builder *builder = weft_request_builder_new(request);
    weft_request_builder_set_body(builder, body);
    weft_request_builder_set_header(builder, WEFT_TEXT("Content-Encoding"), WEFT_TEXT("gzip"));
    weft_request_builder_set_header(builder, WEFT_TEXT("Content-Length"), WEFT_ABSENT);
    weft_body_release(body);
    return weft_request_builder_build(builder, gzipped, NULL);
}
