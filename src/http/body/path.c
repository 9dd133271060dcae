#include "http/body/path.h"

#include "base/buffer.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

weft_error *weft_path_absolute(weft_slice path, char **absolute)
{
    if (path.length == 0 || memchr(path.data, '\0', path.length))
        return weft_error_format(WEFT_ERR_INVALID, "the file's path is empty or holds a NUL");
    weft_buffer text = {0};
    if (path.data[0] != '/') {
        char directory[PATH_MAX];
        if (!getcwd(directory, sizeof directory))
            return weft_error_errno(WEFT_ERR_FILE, errno, "cannot find the working directory");
        weft_buffer_printf(&text, "%s/", directory);
    }
    if (!weft_buffer_append(&text, path)) {
        weft_buffer_free(&text);
        return weft_error_nomem();
    }
    weft_buffer_text(&text);
    *absolute = text.memory;
    return NULL;
}
