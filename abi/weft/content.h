/* Files, forms and compression as bodies, and saving a body to a file. */
#ifndef WEFT_CONTENT_H
#define WEFT_CONTENT_H

#include "types.h"

WEFT_BEGIN_DECLS

/**
 * A body that streams the file at `path`. A regular file is opened again for each attempt, and
 * fails it with WEFT_ERR_FILE if its size has changed. A pipe or device gives a one-shot body of
 * unknown length.
 * Errors: WEFT_ERR_FILE; WEFT_ERR_INVALID for a bad `media_type` or a NUL in `path`.
 */
WEFT_API weft_status weft_body_new_file(weft_slice media_type, weft_slice path, weft_body **body,
                                        weft_error **error);

/**
 * The same for what is left to read of `fd`, such as standard input. weft works on a duplicate, so
 * you may close yours. It changes no flags, and does not move a regular file's offset.
 */
WEFT_API weft_status weft_body_new_descriptor(weft_slice media_type, int32_t fd, weft_body **body,
                                              weft_error **error);

enum {
    /** The name and value are escaped already: their "%" and "+" are left alone. */
    WEFT_FORM_ENCODED = 1
};

typedef struct weft_form_field {
    weft_slice name;
    weft_slice value;
    uint32_t flags; /**< WEFT_FORM_ bits. */
} weft_form_field;

/** An application/x-www-form-urlencoded body with `fields` in order. It escapes them for you. */
WEFT_API weft_status weft_body_new_form(const weft_form_field *fields, size_t count,
                                        weft_body **body);

/**
 * A copy of `request` whose body is compressed as it is sent, with Content-Encoding: gzip. Its
 * length is unknown. A request without a body, or with a Content-Encoding, is given back as it is.
 * Either way, `gzipped` is yours to release.
 */
WEFT_API weft_status weft_request_new_gzipped(weft_request *request, weft_request **gzipped);

/**
 * Writes the rest of `source` to a temporary file, which replaces `path` only once the body is
 * known to be whole. After a failure, `path` is as it was. Blocks. Errors: WEFT_ERR_FILE;
 * WEFT_ERR_INVALID for a NUL in `path`; those of weft_source_read().
 */
WEFT_API weft_status weft_source_save(weft_source *source, weft_slice path, weft_error **error);

/**
 * The same at your own pace, to show progress or to wait on a queue: `saving` gives the pieces of
 * `source`, and saves each. The file is in place once `saving` is exhausted, and is dropped if you
 * release it sooner. Errors: WEFT_ERR_FILE; WEFT_ERR_INVALID for a NUL in `path`.
 */
WEFT_API weft_status weft_source_new_saving(weft_source *source, weft_slice path,
                                            weft_source **saving, weft_error **error);

WEFT_END_DECLS

#endif
