#include "http/syntax/basic.h"

#include "http/request.h"

bool weft_basic_write(weft_buffer *out, weft_slice username, weft_slice password)
{
    weft_buffer pair = {0};
    weft_buffer_append(&pair, username);
    weft_buffer_append_byte(&pair, ':');
    weft_buffer_append(&pair, password);
    weft_buffer_append(out, WEFT_TEXT("Basic "));
    weft_buffer_append_base64(out, weft_buffer_slice(&pair));
    out->failed |= pair.failed;
    weft_buffer_free(&pair);
    return !out->failed;
}

bool weft_basic_add_user_info(weft_fields *fields, const weft_url *url)
{
    weft_buffer username = {0}, password = {0}, value = {0};
    bool added =
        weft_percent_decode(&username, url->username) &&
        weft_percent_decode(&password, url->password) &&
        weft_basic_write(&value, weft_buffer_slice(&username), weft_buffer_slice(&password)) &&
        weft_fields_add(fields, WEFT_TEXT("Authorization"), weft_buffer_slice(&value));
    weft_buffer_free(&username);
    weft_buffer_free(&password);
    weft_buffer_free(&value);
    return added;
}

weft_error *weft_basic_write_checked(weft_buffer *out, weft_slice username, weft_slice password)
{
    if (username.length > 0 && memchr(username.data, ':', username.length))
        return weft_error_format(WEFT_ERR_INVALID, "a Basic user name cannot hold a colon");
    return weft_basic_write(out, username, password) ? NULL : weft_error_nomem();
}

void weft_request_builder_set_basic_credentials(weft_request_builder *builder, weft_slice name,
                                                weft_slice username, weft_slice password)
{
    if (!builder)
        return;
    weft_buffer value = {0};
    weft_error *error = weft_basic_write_checked(&value, username, password);
    if (error)
        weft_error_keep_first(&builder->error, error);
    else
        weft_request_builder_set_header(builder, name, weft_buffer_slice(&value));
    weft_buffer_free(&value);
}
