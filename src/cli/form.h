/* The multipart body that -F makes. */
#ifndef CLI_FORM_H
#define CLI_FORM_H

#include "cli/options.h"

/* `media_type` is the user's Content-Type, or absent. Dies on a bad part or a missing file. */
weft_body *form_body_new(const item_list *form, weft_slice media_type);

#endif
