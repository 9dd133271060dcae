#include "cli/write_out.h"

#include "cli/console.h"
#include "cli/variables.h"

#include <stdlib.h>
#include <string.h>

/* A variable, or else the value of the header that `words` names, or else `words` itself. */
typedef struct write_out_piece {
    variable_fn *variable;
    bool is_header;
    weft_slice words;
} piece;

static weft_slice take_literal(weft_slice *rest)
{
    static const char *const escapes[][2] = {
        {"\\n", "\n"}, {"\\r", "\r"}, {"\\t", "\t"}, {"\\\\", "\\"}, {"%%", "%"}};
    for (size_t i = 0; i < COUNT(escapes); i++) {
        if (strncmp(rest->data, escapes[i][0], 2) == 0 && slice_skip(rest, escapes[i][0]))
            return weft_str(escapes[i][1]);
    }
    weft_slice run = {rest->data, 1 + strcspn(rest->data + 1, "\\%")};
    *rest = (weft_slice){rest->data + run.length, rest->length - run.length};
    return run;
}

static piece take_piece(weft_slice *rest)
{
    weft_slice after = *rest;
    bool is_header = slice_skip(&after, "%header{");
    bool opened = is_header || slice_skip(&after, "%{");
    weft_slice name = opened ? slice_split(&after, '}') : (weft_slice){0};
    if (!opened || !after.data)
        return (piece){.words = take_literal(rest)};
    *rest = after;
    if (is_header)
        return (piece){.is_header = true, .words = name};
    variable_fn *variable = variable_named(name);
    if (!variable)
        console_warn("-w has no variable called \"%.*s\"", SLICE_ARGUMENTS(name));
    return (piece){.variable = variable};
}

void write_out_parse(write_out *format, const char *argument)
{
    *format = (write_out){0};
    if (argument && argument[0] == '@')
        text_add_joined_lines(&format->source, argument + 1);
    else if (argument)
        text_add(&format->source, weft_str(argument));
    for (weft_slice rest = text_slice(&format->source); rest.length > 0;) {
        format->pieces = grow(format->pieces, &format->capacity, format->count + 1, sizeof(piece));
        format->pieces[format->count++] = take_piece(&rest);
    }
}

void write_out_print(write_out *format, const transfer *job)
{
    text *to = &format->printed;
    to->length = 0;
    for (size_t i = 0; i < format->count; i++) {
        const piece *next = &format->pieces[i];
        if (next->variable)
            next->variable(to, job);
        else if (!next->is_header)
            text_add(to, next->words);
        else if (job->response)
            text_add(to, weft_response_header(job->response, next->words));
    }
    stdout_write(text_slice(to));
}

void write_out_free(write_out *format)
{
    text_free(&format->source);
    text_free(&format->printed);
    free(format->pieces);
}
