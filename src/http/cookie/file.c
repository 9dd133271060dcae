/* Loading and saving a jar. */
#include "http/body/save.h"
#include "http/cookie/netscape.h"

#include <sys/stat.h>

#define MAX_FILE_BYTES (32 * WEFT_MIB)

static weft_error *too_large(weft_slice path)
{
    return weft_error_format(WEFT_ERR_LIMIT, "the cookie file %.*s exceeds the limit of 32 MiB",
                             WEFT_SHOW(path));
}

/* `text` is borrowed from `source`, which the caller releases in any case. */
static weft_error *read_file(weft_slice path, weft_source **source, weft_slice *text)
{
    weft_error *error;
    weft_body *body;
    if (weft_body_new_file(WEFT_ABSENT, path, &body, &error) == WEFT_OK)
        weft_body_open(body, source, &error);
    weft_body_release(body);
    if (error)
        return error;
    weft_status status = weft_source_read_all(*source, MAX_FILE_BYTES, text);
    if (status == WEFT_OK)
        return NULL;
    if (status == WEFT_ERR_LIMIT)
        return too_large(path);
    error = weft_source_error(*source);
    return error ? weft_error_retain(error) : weft_error_from_status(status);
}

/* The same, but nothing is read unless a regular file is there. Saving reports what is wrong. */
static weft_error *read_old_file(weft_slice path, weft_source **source, weft_slice *text)
{
    char *name = weft_slice_duplicate(path);
    if (!name)
        return weft_error_nomem();
    struct stat status;
    bool regular = stat(name, &status) == 0 && S_ISREG(status.st_mode);
    free(name);
    return regular ? read_file(path, source, text) : NULL;
}

static weft_error *write_file(weft_slice path, weft_slice text)
{
    if (text.length > MAX_FILE_BYTES)
        return too_large(path);
    weft_body *body;
    if (weft_body_new_bytes(WEFT_ABSENT, text, &body) != WEFT_OK)
        return weft_error_nomem();
    weft_error *error;
    weft_source *source;
    if (weft_body_open(body, &source, &error) == WEFT_OK)
        weft_source_save_secret(source, path, &error);
    weft_source_release(source);
    weft_body_release(body);
    return error;
}

weft_status weft_cookie_jar_load(weft_cookie_jar *jar, weft_slice path, weft_error **error)
{
    weft_source *source = NULL;
    weft_slice text = WEFT_ABSENT;
    weft_error *failure = read_file(path, &source, &text);
    if (!failure)
        failure = weft_netscape_read(jar, text, path);
    weft_source_release(source);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}

weft_status weft_cookie_jar_save(weft_cookie_jar *jar, weft_slice path, weft_error **error)
{
    weft_source *source = NULL;
    weft_slice old = WEFT_ABSENT;
    weft_buffer text = {0};
    weft_error *failure = read_old_file(path, &source, &old);
    if (!failure)
        failure = weft_netscape_write(jar, old, path, &text);
    weft_source_release(source);
    if (!failure)
        failure = write_file(path, weft_buffer_slice(&text));
    weft_buffer_free(&text);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}
