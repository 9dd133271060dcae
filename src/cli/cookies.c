#include "cli/cookies.h"

#include "cli/console.h"
#include "cli/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_typed(const item *cookie)
{
    return strchr(cookie->value, '=') != NULL;
}

text cookies_typed(const item_list *cookies)
{
    text header = {0};
    for (size_t i = 0; i < cookies->count; i++) {
        if (is_typed(&cookies->items[i]))
            text_printf(&header, "%s%s", header.data ? "; " : "", cookies->items[i].value);
    }
    return header;
}

/* A missing file is usual: the first run with -b FILE -c FILE has yet to make it. */
static void load(weft_cookie_jar *jar, const char *path)
{
    weft_error *error;
    weft_slice file = weft_str(strcmp(path, "-") == 0 ? "/dev/stdin" : path);
    weft_status status = weft_cookie_jar_load(jar, file, &error);
    if (status == WEFT_ERR_INVALID)
        console_warn("%s", weft_error_message(error));
    else if (status != WEFT_ERR_FILE || weft_error_cause_code(error) != ENOENT)
        require(status, &error);
    weft_error_release(error);
}

weft_cookie_jar *cookies_open(const options *given)
{
    weft_cookie_jar *jar = NULL;
    weft_error *error;
    if (given->cookie_jar)
        require(weft_cookie_jar_new(&jar, &error), &error);
    for (size_t i = 0; i < given->cookies.count; i++) {
        const item *cookie = &given->cookies.items[i];
        if (is_typed(cookie))
            continue;
        if (!jar)
            require(weft_cookie_jar_new(&jar, &error), &error);
        if (cookie->value[0])
            load(jar, cookie->value);
    }
    return jar;
}

static bool save(weft_cookie_jar *jar, const char *path, outcome *result)
{
    weft_error *error;
    if (weft_cookie_jar_save(jar, weft_str(path), &error) == WEFT_OK)
        return true;
    outcome_fail(result, EXIT_WRITE, "%s", weft_error_message(error));
    weft_error_release(error);
    return false;
}

/* The library saves by replacing a file, which cannot be done to a pipe or a device. */
static void save_to_stream(weft_cookie_jar *jar, const char *path, outcome *result)
{
    char copy[] = "/tmp/weft-cookies-XXXXXX";
    int fd = mkstemp(copy);
    if (fd < 0) {
        outcome_fail(result, EXIT_WRITE, "cannot make %s: %s", copy, strerror(errno));
        return;
    }
    close(fd);
    text content = {0};
    output stream = {0};
    if (save(jar, copy, result) &&
        output_choose(&stream, &(item){path, OUTPUT_NAMED}, NULL, result)) {
        text_add_file(&content, copy);
        output_write(&stream, text_slice(&content), result);
    }
    unlink(copy);
    if (!stream.path)
        stdout_check(result);
    output_close(&stream, result);
    text_free(&content);
}

void cookies_save(weft_cookie_jar *jar, const char *path, outcome *result)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        save_to_stream(jar, "-", result);
    else if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
        save_to_stream(jar, path, result);
    else
        save(jar, path, result);
}
