/* The name=value pairs of media types and challenges (RFC 9110 section 5.6.6). */
#ifndef WEFT_HTTP_SYNTAX_PARAMETERS_H
#define WEFT_HTTP_SYNTAX_PARAMETERS_H

#include "base/arena.h"

/* A list, last first. NULL is the empty one. */
typedef struct weft_parameter {
    struct weft_parameter *previous;
    weft_slice name, value;
} weft_parameter;

/* Takes the token at the front of `text`, which may be empty. */
weft_slice weft_take_token(weft_slice *text);

/* Takes a quoted string, quotes and all. Absent, with nothing taken, if none starts or ends. */
weft_slice weft_take_quoted(weft_slice *text);

/* A NUL-terminated copy in lower case. Absent without memory. */
weft_slice weft_copy_lower(weft_arena *arena, weft_slice text);

/* Adds a copy. A `value` that starts with a quote is from weft_take_quoted(), and is unquoted. */
bool weft_parameters_add(weft_parameter **list, weft_arena *arena, weft_slice name,
                         weft_slice value);

/* The first value of `name` in any letter case, or absent. */
weft_slice weft_parameters_get(const weft_parameter *list, weft_slice name);

#endif
