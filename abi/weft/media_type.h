/* Media types, as in Content-Type (RFC 9110 section 8.3.1). */
#ifndef WEFT_MEDIA_TYPE_H
#define WEFT_MEDIA_TYPE_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef struct weft_media_type weft_media_type;

/**
 * Parses `text`. As in browsers, a malformed parameter is skipped.
 * Errors: WEFT_ERR_INVALID unless it starts with "type/subtype".
 */
WEFT_API weft_status weft_media_type_parse(weft_slice text, weft_media_type **media_type,
                                           weft_error **error);

WEFT_API weft_media_type *weft_media_type_retain(weft_media_type *media_type);
WEFT_API void weft_media_type_release(weft_media_type *media_type);

/** "type/subtype" in lower case, followed by a NUL. */
WEFT_API weft_slice weft_media_type_essence(const weft_media_type *media_type);

/**
 * The first parameter called `name` in any letter case, such as "charset", without its quoting
 * and followed by a NUL. Absent if there is none.
 */
WEFT_API weft_slice weft_media_type_parameter(const weft_media_type *media_type, weft_slice name);

WEFT_END_DECLS

#endif
