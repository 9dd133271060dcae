/* The paths that users name. */
#ifndef WEFT_HTTP_BODY_PATH_H
#define WEFT_HTTP_BODY_PATH_H

#include "base/error.h"

/* Gives a string to free() that names the same file after a chdir. Returns NULL or the error. */
weft_error *weft_path_absolute(weft_slice path, char **absolute);

#endif
