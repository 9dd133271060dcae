/* Building and reading multipart bodies (RFC 2046 section 5.1, RFC 7578). */
#ifndef WEFT_MULTIPART_H
#define WEFT_MULTIPART_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_multipart_builder weft_multipart_builder;
typedef struct weft_multipart_reader weft_multipart_reader;

/**
 * `media_type` is a multipart type, such as "multipart/form-data", with any parameters but the
 * boundary. Absent means "multipart/mixed".
 */
WEFT_API weft_multipart_builder *weft_multipart_builder_new(weft_slice media_type);

/** Drops a builder without building. */
WEFT_API void weft_multipart_builder_release(weft_multipart_builder *builder);

/** Replaces the random boundary. It is then for you to see that no part contains it. */
WEFT_API void weft_multipart_builder_set_boundary(weft_multipart_builder *builder,
                                                  weft_slice boundary);

/** Adds a form's text field. Control bytes and quotes in `name` are percent-encoded. */
WEFT_API void weft_multipart_builder_add_field(weft_multipart_builder *builder, weft_slice name,
                                               weft_slice value);

/** Adds a form's field from a body. `filename` may be absent, and is escaped like `name`. */
WEFT_API void weft_multipart_builder_add_file(weft_multipart_builder *builder, weft_slice name,
                                              weft_slice filename, weft_body *body);

/** Adds a part with your own headers. Content-Type comes from `body`. */
WEFT_API void weft_multipart_builder_add_part(weft_multipart_builder *builder,
                                              const weft_header *headers, size_t count,
                                              weft_body *body);

/**
 * The body's length is known if every part's is, and it is one-shot if any part is.
 * Errors: WEFT_ERR_INVALID for no parts; a bad type, boundary or header; or a Content-Type or
 *   Content-Length among a part's headers.
 */
WEFT_API weft_status weft_multipart_builder_build(weft_multipart_builder *builder, weft_body **body,
                                                  weft_error **error);

/**
 * Reads `source` part by part, in constant memory. `content_type` is the Content-Type that came
 * with it. The reader and its parts are for one thread at a time.
 * Errors: WEFT_ERR_PROTOCOL unless `content_type` is a multipart type with a boundary.
 */
WEFT_API weft_status weft_multipart_reader_new(weft_source *source, weft_slice content_type,
                                               weft_multipart_reader **reader, weft_error **error);

WEFT_API void weft_multipart_reader_release(weft_multipart_reader *reader);

/**
 * Gives the content of the next part. What is unread of the part before is skipped, and reading
 * that fails with WEFT_ERR_STATE from now on. Blocks.
 * Returns: WEFT_OK; WEFT_END once the body is known to be whole; WEFT_ERR_TRUNCATED if the closing
 *   boundary is missing; WEFT_ERR_PROTOCOL; WEFT_ERR_LIMIT for a part's headers above 64 KiB; the
 *   errors of weft_source_read().
 */
WEFT_API weft_status weft_multipart_reader_next(weft_multipart_reader *reader, weft_source **part,
                                                weft_error **error);

/**
 * The same, but returns WEFT_AGAIN instead of waiting for the network. One WEFT_EVENT_READABLE with
 * `tag` then follows on `queue`.
 */
WEFT_API weft_status weft_multipart_reader_try_next(weft_multipart_reader *reader,
                                                    weft_queue *queue, uint64_t tag,
                                                    weft_source **part, weft_error **error);

/** The headers of the latest part, lent until you ask for the next. */
WEFT_API const weft_header *weft_multipart_reader_headers(const weft_multipart_reader *reader,
                                                          size_t *count);

WEFT_END_DECLS

#endif
