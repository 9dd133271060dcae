#include "cli/request.h"

#include "cli/console.h"
#include "cli/data.h"
#include "cli/form.h"
#include "cli/headers.h"

#include <string.h>
#include <unistd.h>

static weft_request *build_or_die(weft_request_builder *builder)
{
    weft_request *request;
    weft_error *error;
    require(weft_request_builder_build(builder, &request, &error), &error);
    return request;
}

static weft_request *request_without_body(const options *given)
{
    bool posts = given->data.count > 0 || given->form.count > 0;
    const char *method = given->method ? given->method
                         : given->head ? "HEAD"
                         : posts       ? "POST"
                                       : "GET";
    weft_request_builder *builder = weft_request_builder_new(NULL);
    weft_request_builder_set_url(builder, weft_str("http://template.invalid/"));
    weft_request_builder_set_method(builder, weft_str(method));
    weft_request_builder_set_flags(builder,
                                   WEFT_REQUEST_ANY_BODY | WEFT_REQUEST_KEEP_COOKIES |
                                       (given->compressed ? WEFT_REQUEST_ALWAYS_DECODE : 0));
    headers_apply(given, builder);
    return build_or_die(builder);
}

/* Some servers answer these with 411 unless they have a Content-Length, if only of 0. */
static bool usually_has_body(weft_slice method)
{
    return slice_is(method, "POST") || slice_is(method, "PUT") || slice_is(method, "PATCH");
}

void request_template_init(request_template *common, const options *given)
{
    weft_request *bare = request_without_body(given);
    weft_body *body = NULL;
    if (given->data.count > 0)
        body = data_body_new(&given->data);
    else if (given->form.count > 0)
        body = form_body_new(&given->form, weft_request_header(bare, weft_str("Content-Type")));
    else if (usually_has_body(weft_request_method(bare)))
        require(weft_body_new_bytes((weft_slice){0}, weft_str(""), &body), NULL);
    weft_request_builder *builder = weft_request_builder_new(bare);
    weft_request_builder_set_body(builder, body);
    *common = (request_template){
        .given = given,
        .base = build_or_die(builder),
        .chunked = slice_is(weft_request_header(bare, weft_str("Transfer-Encoding")), "chunked"),
    };
    weft_body_release(body);
    weft_request_release(bare);
}

void request_template_free(request_template *common)
{
    weft_request_release(common->base);
}

/* A URL that ends in "/" gets the file's name. */
static weft_status set_upload_url(weft_request_builder *builder, weft_url *url, const char *path,
                                  weft_error **error)
{
    if (slice_base_name(weft_url_path(url)).length > 0)
        return WEFT_OK;
    weft_url_builder *longer = weft_url_builder_new(url);
    weft_url_builder_add_segment(longer, slice_base_name(weft_str(path)));
    weft_status status = weft_url_builder_build(longer, &url, error);
    if (status == WEFT_OK)
        weft_request_builder_set_parsed_url(builder, url);
    weft_url_release(url);
    return status;
}

static weft_status open_upload(weft_request_builder *builder, weft_url *url, const char *path,
                               weft_body **body, weft_error **error)
{
    if (strcmp(path, "-") == 0 || strcmp(path, ".") == 0)
        return weft_body_new_descriptor((weft_slice){0}, STDIN_FILENO, body, error);
    weft_status status = weft_body_new_file((weft_slice){0}, weft_str(path), body, error);
    return status == WEFT_OK ? set_upload_url(builder, url, path, error) : status;
}

/* The library sends chunks when it does not know the length. */
static weft_status set_chunked_body(weft_request_builder *builder, weft_body *body,
                                    weft_error **error)
{
    weft_source *source;
    weft_body *unmeasured = NULL;
    weft_status status = weft_body_open(body, &source, error);
    if (status == WEFT_OK)
        status = weft_body_new_source(weft_body_media_type(body), -1, source, &unmeasured);
    weft_request_builder_set_body(builder, unmeasured);
    weft_body_release(unmeasured);
    weft_source_release(source);
    return status;
}

weft_request *request_for(const request_template *common, weft_url *url, const item *upload,
                          outcome *result)
{
    weft_request_builder *builder = weft_request_builder_new(common->base);
    weft_request_builder_set_parsed_url(builder, url);

    weft_status status = WEFT_OK;
    weft_error *error = NULL;
    weft_body *file = NULL;
    if (upload && upload->value[0]) {
        status = open_upload(builder, url, upload->value, &file, &error);
        weft_request_builder_set_body(builder, file);
        if (!common->given->method)
            weft_request_builder_set_method(builder, weft_str("PUT"));
    }
    weft_body *body = file ? file : weft_request_body(common->base);
    if (status == WEFT_OK && common->chunked && body)
        status = set_chunked_body(builder, body, &error);
    weft_body_release(file);

    weft_request *request = NULL;
    if (status == WEFT_OK)
        status = weft_request_builder_build(builder, &request, &error);
    else
        weft_request_builder_release(builder);
    if (status != WEFT_OK)
        outcome_fail_with(result, status, error);
    weft_error_release(error);
    return request;
}
