/* Saving, for weft's own files. */
#ifndef WEFT_HTTP_BODY_SAVE_H
#define WEFT_HTTP_BODY_SAVE_H

#include "base/base.h"

/* As weft_source_save(), and only the file's owner can read it, whatever it replaces. */
weft_status weft_source_save_secret(weft_source *source, weft_slice path, weft_error **error);

#endif
