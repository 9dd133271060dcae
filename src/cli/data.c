#include "cli/data.h"

#include "cli/console.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The library writes a field without a name as "=" and its escaped content. */
static void add_escaped_value(text *to, weft_slice content, bool with_equals_sign)
{
    weft_body *form;
    weft_source *source;
    weft_slice escaped;
    require(weft_body_new_form(&(weft_form_field){weft_str(""), content}, 1, &form), NULL);
    require(weft_body_open(form, &source, NULL), NULL);
    require(weft_source_read_all(source, UINT64_MAX, &escaped), NULL);
    if (!with_equals_sign)
        slice_skip(&escaped, "=");
    text_add(to, escaped);
    weft_source_release(source);
    weft_body_release(form);
}

/* The forms are TEXT, [NAME]=TEXT and [NAME]@FILE. The name is sent as it is. */
static void add_urlencoded(text *to, const char *argument)
{
    const char *separator = strchr(argument, '=');
    if (!separator)
        separator = strchr(argument, '@');
    weft_slice name = {argument, separator ? (size_t)(separator - argument) : 0};
    text content = {0};
    if (separator && *separator == '@')
        text_add_file(&content, separator + 1);
    else
        text_add(&content, weft_str(separator ? separator + 1 : argument));
    text_add(to, name);
    add_escaped_value(to, text_slice(&content), name.length > 0);
    text_free(&content);
}

static void add_piece(text *to, const item *piece)
{
    if (piece->variant == DATA_URLENCODE)
        add_urlencoded(to, piece->value);
    else if (piece->variant == DATA_RAW || piece->value[0] != '@')
        text_add(to, weft_str(piece->value));
    else if (piece->variant == DATA_TEXT)
        text_add_joined_lines(to, piece->value + 1);
    else
        text_add_file(to, piece->value + 1);
}

/* Files under /proc claim to be empty, and must be read to learn their length. */
static bool is_streamable_file(const item *piece)
{
    struct stat file;
    return (piece->variant == DATA_BINARY || piece->variant == DATA_JSON) &&
           piece->value[0] == '@' && strcmp(piece->value, "@-") != 0 &&
           stat(piece->value + 1, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0;
}

weft_body *data_body_new(const item_list *data)
{
    weft_body *body;
    weft_error *error;
    if (data->count == 1 && is_streamable_file(data->items)) {
        weft_slice path = weft_str(data->items->value + 1);
        require(weft_body_new_file((weft_slice){0}, path, &body, &error), &error);
        return body;
    }
    text content = {0};
    for (const item *piece = data->items; piece < data->items + data->count; piece++) {
        if (content.length > 0 && piece->variant != DATA_JSON)
            text_add(&content, weft_str("&"));
        add_piece(&content, piece);
    }
    require(
        weft_body_new_borrowed((weft_slice){0}, text_slice(&content), content.data, free, &body),
        NULL);
    return body;
}

bool data_is_json(const item_list *data)
{
    for (size_t i = 0; i < data->count; i++) {
        if (data->items[i].variant == DATA_JSON)
            return true;
    }
    return false;
}
