#include "cli/form.h"

#include "cli/console.h"

#include <string.h>

/* NAME=CONTENT;type=TYPE;filename=FILENAME. The `data` of what was not given is NULL. */
typedef struct part {
    char source; /* '@' attaches a file, '<' takes a field's text from one, and 0 is plain text. */
    text content, type, filename;
} part;

static const char *guess_media_type(weft_slice filename)
{
    static const char *const types[][2] = {
        {"gif", "image/gif"},       {"jpg", "image/jpeg"},    {"jpeg", "image/jpeg"},
        {"png", "image/png"},       {"svg", "image/svg+xml"}, {"txt", "text/plain"},
        {"htm", "text/html"},       {"html", "text/html"},    {"pdf", "application/pdf"},
        {"xml", "application/xml"},
    };
    const char *dot = memrchr(filename.data, '.', filename.length);
    for (size_t i = 0; dot && i < COUNT(types); i++) {
        if (slice_is(weft_str(dot + 1), types[i][0]))
            return types[i][1];
    }
    return "application/octet-stream";
}

/* Takes a word in double quotes. Changes nothing unless it is one, and ends before a ";". */
static bool take_quoted(weft_slice *rest, text *word)
{
    weft_slice inside = *rest;
    if (!slice_skip(&inside, "\""))
        return false;
    text unquoted = {0};
    text_add(&unquoted, weft_str(""));
    while (inside.length > 0 && inside.data[0] != '"') {
        bool escape = inside.length > 1 && inside.data[0] == '\\' && strchr("\\\"", inside.data[1]);
        text_add(&unquoted, (weft_slice){inside.data + escape, 1});
        inside = (weft_slice){inside.data + 1 + escape, inside.length - 1 - escape};
    }
    if (!slice_skip(&inside, "\"") || slice_trim(slice_split(&inside, ';')).length > 0) {
        text_free(&unquoted);
        return false;
    }
    *word = unquoted;
    *rest = inside;
    return true;
}

static void take_word(weft_slice *rest, text *word)
{
    text_free(word);
    if (!take_quoted(rest, word))
        text_add(word, slice_trim(slice_split(rest, ';')));
}

static part parse_part(weft_slice rest, const char *argument)
{
    part parsed = {0};
    if (slice_skip(&rest, "@") || slice_skip(&rest, "<"))
        parsed.source = rest.data[-1];
    take_word(&rest, &parsed.content);
    bool in_type = false;
    while ((rest = slice_trim(rest)).length > 0) {
        if (slice_skip(&rest, "filename=")) {
            take_word(&rest, &parsed.filename);
            in_type = false;
        } else if (slice_skip(&rest, "type=")) {
            take_word(&rest, &parsed.type);
            in_type = true;
        } else if (in_type) { /* A parameter of the type, such as its charset. */
            text_add(&parsed.type, weft_str(";"));
            text_add(&parsed.type, slice_split(&rest, ';'));
        } else {
            die(EXIT_USAGE, "-F %s: only type= and filename= may follow a \";\"; see --form-string",
                argument);
        }
    }
    return parsed;
}

static weft_body *part_body_new(const part *parsed, weft_slice type)
{
    weft_body *body;
    weft_error *error;
    weft_slice content = text_slice(&parsed->content);
    if (parsed->source && !slice_is(content, "-")) {
        require(weft_body_new_file(type, content, &body, &error), &error);
        return body;
    }
    text input = {0};
    if (parsed->source)
        text_add_file(&input, "-");
    require(weft_body_new_bytes(type, parsed->source ? text_slice(&input) : content, &body), NULL);
    text_free(&input);
    return body;
}

static void add_part(weft_multipart_builder *builder, weft_slice name, part parsed)
{
    weft_slice filename = weft_str(parsed.filename.data);
    weft_slice type = weft_str(parsed.type.data);
    if (parsed.source == '@' && !filename.data)
        filename = slice_base_name(text_slice(&parsed.content));
    if (parsed.source == '@' && !type.data)
        type = weft_str(guess_media_type(filename));
    weft_body *body = part_body_new(&parsed, type);
    weft_multipart_builder_add_file(builder, name, filename, body);
    weft_body_release(body);
    text_free(&parsed.content);
    text_free(&parsed.type);
    text_free(&parsed.filename);
}

weft_body *form_body_new(const item_list *form, weft_slice media_type)
{
    weft_multipart_builder *builder = weft_multipart_builder_new(
        media_type.length ? media_type : weft_str("multipart/form-data"));
    for (const item *field = form->items; field < form->items + form->count; field++) {
        weft_slice value = weft_str(field->value);
        weft_slice name = slice_split(&value, '=');
        if (!value.data)
            die(EXIT_USAGE, "-F needs NAME=VALUE, not \"%s\"", field->value);
        if (field->variant == FORM_LITERAL)
            weft_multipart_builder_add_field(builder, name, value);
        else
            add_part(builder, name, parse_part(value, field->value));
    }
    weft_body *body;
    weft_error *error;
    require(weft_multipart_builder_build(builder, &body, &error), &error);
    return body;
}
