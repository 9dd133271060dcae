/* Checks a multipart body's parts, and lays them out between boundaries. */
#include "http/body/multipart_body.h"
#include "http/url/percent.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

enum {
    MAX_BOUNDARY = 70,
    MAX_COPIED_PART = 16 * 1024 /* Smaller parts join the text, to go out in the same write. */
};

/* RFC 2046 section 5.1.1. */
static const char BOUNDARY_CHARS[] =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'()+_,-./:=? ";

struct weft_multipart_builder {
    weft_error *error;
    weft_buffer media_type;
    char boundary[MAX_BOUNDARY + 1];
    weft_layout parts; /* Every part's header lines, each set followed by its body. */
};

static void refuse(weft_multipart_builder *builder, const char *why)
{
    weft_error_keep_first(&builder->error, weft_error_format(WEFT_ERR_INVALID, "%s", why));
}

static weft_error *check_media_type(weft_slice text)
{
    weft_media_type *type;
    weft_error *error;
    if (weft_media_type_parse(text, &type, &error) != WEFT_OK)
        return error;
    bool fits = weft_slice_starts_with(weft_media_type_essence(type), WEFT_TEXT("multipart/")) &&
                !weft_media_type_parameter(type, WEFT_TEXT("boundary")).data &&
                weft_slice_is_field_value(text);
    weft_media_type_release(type);
    return fits ? NULL
                : weft_error_format(WEFT_ERR_INVALID,
                                    "\"%.*s\" is not a multipart type without a boundary",
                                    WEFT_SHOW(text));
}

weft_multipart_builder *weft_multipart_builder_new(weft_slice media_type)
{
    weft_multipart_builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return NULL;
    if (media_type.length == 0)
        media_type = WEFT_TEXT("multipart/mixed");
    weft_buffer_append(&builder->media_type, media_type);
    builder->error = check_media_type(media_type);
    return builder;
}

void weft_multipart_builder_release(weft_multipart_builder *builder)
{
    if (!builder)
        return;
    weft_error_release(builder->error);
    weft_buffer_free(&builder->media_type);
    weft_layout_free(&builder->parts);
    free(builder);
}

void weft_multipart_builder_set_boundary(weft_multipart_builder *builder, weft_slice boundary)
{
    if (!builder)
        return;
    weft_slice_copy_to(builder->boundary,
                       (weft_slice){boundary.data, WEFT_MIN(boundary.length, MAX_BOUNDARY)});
    if (boundary.length == 0 || strspn(builder->boundary, BOUNDARY_CHARS) != boundary.length ||
        boundary.data[boundary.length - 1] == ' ')
        refuse(builder, "a boundary is 1 to 70 letters, digits, inner spaces and '()+_,-./:=?");
}

static void end_part(weft_multipart_builder *builder, weft_body *body)
{
    if (!body) {
        refuse(builder, "a part needs a body");
        return;
    }
    if (body->media_type.length > 0)
        weft_buffer_printf(&builder->parts.text, "Content-Type: %s\r\n", body->media_type.data);
    weft_layout_insert(&builder->parts, body);
}

/*
 * As browsers do (HTML, "multipart/form-data encoding algorithm"), and also every other control
 * byte and a last backslash, with which some servers would take the closing quote as text.
 */
static void append_parameter(weft_buffer *out, const char *name, weft_slice value)
{
    weft_buffer_printf(out, "; %s=\"", name);
    while (value.length > 0) {
        weft_slice byte = weft_slice_take(&value, 1);
        char c = byte.data[0];
        if (c == '"' || (c == '\\' && value.length == 0) || !weft_slice_is_field_value(byte))
            weft_percent_encode(out, byte, WEFT_ESCAPE_COMPONENT);
        else
            weft_buffer_append(out, byte);
    }
    weft_buffer_append_byte(out, '"');
}

void weft_multipart_builder_add_file(weft_multipart_builder *builder, weft_slice name,
                                     weft_slice filename, weft_body *body)
{
    if (!builder)
        return;
    weft_buffer *text = &builder->parts.text;
    weft_buffer_append(text, WEFT_TEXT("Content-Disposition: form-data"));
    append_parameter(text, "name", name);
    if (filename.data)
        append_parameter(text, "filename", filename);
    weft_buffer_append(text, WEFT_TEXT("\r\n"));
    end_part(builder, body);
}

void weft_multipart_builder_add_field(weft_multipart_builder *builder, weft_slice name,
                                      weft_slice value)
{
    if (!builder)
        return;
    weft_body *body;
    if (weft_body_new_bytes(WEFT_ABSENT, value, &body) != WEFT_OK) {
        weft_error_keep_first(&builder->error, weft_error_nomem());
        return;
    }
    weft_multipart_builder_add_file(builder, name, WEFT_ABSENT, body);
    weft_body_release(body);
}

void weft_multipart_builder_add_part(weft_multipart_builder *builder, const weft_header *headers,
                                     size_t count, weft_body *body)
{
    if (!builder)
        return;
    weft_fields fields = {0};
    weft_error_keep_first(&builder->error, weft_fields_add_checked(&fields, headers, count));
    if (fields.present & (WEFT_BIT(CONTENT_TYPE) | WEFT_BIT(CONTENT_LENGTH)))
        refuse(builder, "a part's Content-Type comes from its body, and it has no Content-Length");
    for (size_t i = 0; i < fields.count; i++)
        weft_buffer_printf(&builder->parts.text, "%s: %s\r\n", fields.items[i].name.data,
                           fields.items[i].value.data);
    weft_fields_free(&fields);
    end_part(builder, body);
}

/* Unpredictable, so that nobody who supplies a part's content can make it end the part. */
static weft_error *choose_boundary(char *boundary)
{
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        return weft_error_errno(WEFT_ERR_SYSTEM, errno, "cannot choose a random boundary");
    snprintf(boundary, MAX_BOUNDARY + 1, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    return NULL;
}

static void lay_out(const weft_multipart_builder *builder, weft_layout *layout)
{
    size_t count, offset = 0;
    const weft_insert *parts = weft_layout_inserts(&builder->parts, &count);
    weft_slice headers = weft_buffer_slice(&builder->parts.text);
    for (size_t i = 0; i < count; offset = parts[i++].offset) {
        weft_body *body = parts[i].body;
        weft_buffer_printf(&layout->text, "--%s\r\n", builder->boundary);
        weft_buffer_append(&layout->text, weft_slice_take(&headers, parts[i].offset - offset));
        weft_buffer_append(&layout->text, WEFT_TEXT("\r\n"));
        if (body->bytes.data && body->bytes.length <= MAX_COPIED_PART)
            weft_buffer_append(&layout->text, body->bytes);
        else
            weft_layout_insert(layout, body);
        weft_buffer_append(&layout->text, WEFT_TEXT("\r\n"));
    }
    weft_buffer_printf(&layout->text, "--%s--\r\n", builder->boundary);
}

static weft_error *build(weft_multipart_builder *builder, weft_body **body)
{
    if (builder->error)
        return weft_error_retain(builder->error);
    if (builder->parts.text.failed)
        return weft_error_nomem();
    if (weft_buffer_length(&builder->parts.inserts) == 0)
        return weft_error_format(WEFT_ERR_INVALID, "a multipart body needs at least one part");
    weft_error *error = builder->boundary[0] ? NULL : choose_boundary(builder->boundary);
    if (error)
        return error;

    const char *quote = weft_slice_is_token(weft_str(builder->boundary)) ? "" : "\"";
    weft_buffer_printf(&builder->media_type, "; boundary=%s%s%s", quote, builder->boundary, quote);
    weft_layout layout = {0};
    lay_out(builder, &layout);
    weft_status status =
        builder->media_type.failed || layout.text.failed
            ? WEFT_ERR_NOMEM
            : weft_multipart_body_new(weft_buffer_slice(&builder->media_type), &layout, body);
    weft_layout_free(&layout);
    return status == WEFT_OK ? NULL : weft_error_from_status(status);
}

weft_status weft_multipart_builder_build(weft_multipart_builder *builder, weft_body **body,
                                         weft_error **error)
{
    *body = NULL;
    weft_error *failure = builder ? build(builder, body) : weft_error_nomem();
    weft_multipart_builder_release(builder);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}
