#include "cli/cookies.h"

#include "cli/address.h"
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

/* The jar's cookies have replaced the typed ones, which belong to the first URL's origin alone. */
static void restore_typed_cookies(weft_chain *chain, void *user)
{
    (void)user;
    weft_slice name = weft_str("Cookie");
    weft_request *first = weft_call_request(weft_chain_call(chain));
    weft_request *request = weft_chain_request(chain);
    weft_slice typed = weft_request_header(first, name);
    weft_slice sent = weft_request_header(request, name);
    if (!sent.data || strcmp(sent.data, typed.data) == 0 ||
        !address_same_origin(weft_request_url(first), weft_request_url(request))) {
        weft_chain_forward(chain, request);
        return;
    }
    text both = {0};
    text_printf(&both, "%s; %s", sent.data, typed.data);
    weft_request_builder *builder = weft_request_builder_new(request);
    weft_request_builder_set_header(builder, name, text_slice(&both));
    if (weft_request_builder_build(builder, &request, NULL) == WEFT_OK)
        weft_chain_forward(chain, request);
    weft_request_release(request);
    text_free(&both);
}

void cookies_install(weft_client_builder *builder, weft_cookie_jar *jar, const weft_request *base)
{
    weft_client_builder_set_cookie_jar(builder, jar);
    if (jar && weft_request_header(base, weft_str("Cookie")).data)
        weft_client_builder_add_network_interceptor(builder, restore_typed_cookies, NULL, NULL);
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
