#include "http/coding/decoder.h"

#include "http/coding/coding.h"

/*
 * The output buffer starts small, so that a small body stays within what malloc keeps at hand, and
 * grows large, because ISA-L copies its 32 KiB of history at every step.
 */
enum {
    FIRST_OUTPUT = 16 * 1024,
    LARGEST_OUTPUT = 256 * 1024,
    INPUT_PER_PULL = 128 * 1024
};

enum {
    MAX_IDLE_INPUT = 1024 * 1024,
    MAX_INPUT_PER_OUTPUT = 16
};

typedef struct decoder {
    weft_source source;
    const weft_coding *coding;
    void *state;
    bool in_stream;    /* A stream has begun and not ended. */
    bool output_full;  /* The library may hold more, even without new input. */
    weft_slice input;  /* What is left of the upstream's piece. */
    size_t idle_input; /* Consumed beyond what the output accounts for. */
    char *output;
    size_t capacity;
} decoder;

static void free_state(decoder *self)
{
    if (self->state)
        self->coding->destroy(self->state);
    self->state = NULL;
}

static bool prepare_output(decoder *self)
{
    if (self->output && (!self->output_full || self->capacity == LARGEST_OUTPUT))
        return true;
    self->capacity = self->output ? self->capacity * 4 : FIRST_OUTPUT;
    free(self->output);
    self->output = malloc(self->capacity + 1);
    return self->output != NULL;
}

/* Deals with input that lies outside any stream. */
static weft_status start_stream(decoder *self, weft_coding_io *io)
{
    const weft_coding *coding = self->coding;
    if (self->state && !coding->concatenates)
        return weft_coding_corrupt(io, "other data follows its end");
    while (self->state && coding->padded && io->in.length > 0 && io->in.data[0] == '\0')
        weft_slice_take(&io->in, 1);
    if (io->in.length == 0)
        return WEFT_OK;
    self->in_stream = true;
    return coding->start(&self->state, io);
}

static weft_status decode(decoder *self, weft_coding_io *io)
{
    weft_status status = WEFT_OK;
    do {
        if (!self->in_stream)
            status = start_stream(self, io);
        if (status < 0 || !self->in_stream)
            break;
        status = self->coding->step(self->state, io);
        self->in_stream = status != WEFT_END;
    } while (status == WEFT_END && io->in.length > 0 && io->room > 0);
    self->output_full = io->room == 0;
    return status;
}

static weft_status fail(decoder *self, weft_status kind, const char *problem)
{
    free_state(self);
    return weft_source_fail(&self->source,
                            kind == WEFT_ERR_NOMEM
                                ? weft_error_nomem()
                                : weft_error_format(kind, "the %s body cannot be decoded: %s",
                                                    self->coding->name, problem));
}

/*
 * Under another coding, a few bytes from the network can stand for terabytes of empty blocks. They
 * would yield no output for a size limit to count, and the pull would never return.
 */
static bool is_idling(decoder *self, size_t consumed, size_t produced)
{
    if (self->source.upstream->ops != self->source.ops)
        return false;
    self->idle_input += consumed;
    self->idle_input -= WEFT_MIN(self->idle_input, produced * MAX_INPUT_PER_OUTPUT);
    return self->idle_input > MAX_IDLE_INPUT;
}

static weft_status decoder_pull(weft_source *source, weft_wait *wait, weft_slice *piece)
{
    decoder *self = WEFT_OWNER(source, decoder, source);
    /* Also after the last stream's end: only the upstream knows that the message is whole. */
    if (self->input.length == 0 && !(self->in_stream && self->output_full)) {
        weft_status status = weft_source_pull_upstream(source, wait, &self->input);
        if (status == WEFT_END && self->in_stream)
            return fail(self, WEFT_ERR_DECODING, "it ends too soon");
        if (status == WEFT_END)
            free_state(self);
        if (status != WEFT_OK)
            return status;
    }
    if (!prepare_output(self))
        return fail(self, WEFT_ERR_NOMEM, NULL);

    size_t offered = WEFT_MIN(self->input.length, INPUT_PER_PULL);
    weft_coding_io io = {{self->input.data, offered}, self->output, self->capacity, NULL};
    weft_status status = decode(self, &io);
    if (status < 0)
        return fail(self, status, io.problem);
    weft_slice consumed = weft_slice_take(&self->input, offered - io.in.length);
    *piece = (weft_slice){self->output, self->capacity - io.room};
    if (is_idling(self, consumed.length, piece->length))
        return fail(self, WEFT_ERR_LIMIT, "more than 1 MiB of it yields next to nothing");

    if (!self->in_stream && self->input.length == 0 && source->upstream->exhausted) {
        free_state(self);
        *io.out = '\0';
        source->exhausted = source->terminated = true;
    }
    return WEFT_OK;
}

static void decoder_destroy(weft_source *source)
{
    decoder *self = WEFT_OWNER(source, decoder, source);
    free_state(self);
    free(self->output);
    weft_source_deinit(source);
    free(self);
}

weft_source *weft_decoder_new(const weft_coding *coding, weft_source *upstream)
{
    static const weft_source_ops ops = {decoder_pull, decoder_destroy};
    decoder *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (decoder){.coding = coding};
    weft_source_init(&self->source, &ops, upstream, -1);
    return &self->source;
}

static const weft_coding *find_coding(weft_slice name)
{
    static const weft_coding *const codings[] = {
#ifdef HAVE_ISAL
        &weft_coding_gzip_isal,
#else
        &weft_coding_gzip_zlib,
#endif
        &weft_coding_deflate, &weft_coding_brotli, &weft_coding_zstd};
    if (weft_slice_equal_nocase(name, WEFT_TEXT("x-gzip")))
        name = WEFT_TEXT("gzip");
    for (size_t i = 0; i < WEFT_COUNT(codings); i++)
        if (weft_slice_equal_nocase(name, weft_str(codings[i]->name)))
            return codings[i];
    return NULL;
}

weft_status weft_decoder_wrap(const weft_fields *fields, weft_source **source)
{
    const weft_coding *applied[WEFT_MAX_CODINGS];
    size_t count = 0;
    weft_fields_cursor cursor = {0};
    weft_slice name;
    while (weft_fields_next_item(fields, WEFT_FIELD_CONTENT_ENCODING, &cursor, &name)) {
        if (weft_slice_equal_nocase(name, WEFT_TEXT("identity")))
            continue;
        const weft_coding *coding = find_coding(name);
        if (!coding)
            return WEFT_END;
        if (count == WEFT_MAX_CODINGS)
            return WEFT_ERR_LIMIT;
        applied[count++] = coding;
    }
    if (count == 0)
        return WEFT_END;
    while (count > 0) {
        weft_source *decoded = weft_decoder_new(applied[--count], *source);
        if (!decoded)
            return WEFT_ERR_NOMEM;
        *source = decoded;
    }
    return WEFT_OK;
}
