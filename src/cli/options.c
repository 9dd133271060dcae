#include "cli/options.h"

#include "cli/address.h"
#include "cli/config_file.h"
#include "cli/console.h"
#include "cli/option_table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CONFIG_DEPTH = 8
};

typedef struct parser {
    options *parsed;
    char *const *next, *const *end;
    int depth; /* Of config files within config files. */
} parser;

static void parse_words(parser *from);

void item_list_add(item_list *list, const char *value, int variant)
{
    list->items = grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (item){value, variant};
}

const item *item_list_at(const item_list *list, size_t index)
{
    return index < list->count ? &list->items[index] : NULL;
}

/* A suffix of k, M or G multiplies by a power of 1024. */
static int64_t parse_number(const option *flag, const char *value)
{
    char *end;
    errno = 0;
    int64_t number = strtoll(value, &end, 10);
    static const char suffixes[] = "kKmMgG";
    const char *suffix = end > value && *end ? strchr(suffixes, *end) : NULL;
    int64_t unit = suffix ? INT64_C(1024) << (suffix - suffixes) / 2 * 10 : 1;
    if (errno || end == value || end[suffix ? 1 : 0] || number < flag->variant ||
        __builtin_mul_overflow(number, unit, &number))
        die(EXIT_USAGE, "--%s needs a whole number from %d up, not \"%s\"", flag->name,
            (int)flag->variant, value);
    return number;
}

static uint32_t parse_seconds(const option *flag, const char *value)
{
    char *end;
    double milliseconds = strtod(value, &end) * 1000;
    if (end == value || *end || !(milliseconds >= 0))
        die(EXIT_USAGE, "--%s needs a number of seconds, not \"%s\"", flag->name, value);
    if (milliseconds > 0 && milliseconds < 1)
        return 1; /* 0 would mean no limit. */
    return milliseconds < UINT32_MAX ? (uint32_t)milliseconds : UINT32_MAX;
}

static void parse_flag(parser *from, weft_slice name, const char *value);

static void parse_config(const parser *from, const char *path)
{
    if (from->depth == MAX_CONFIG_DEPTH)
        die(EXIT_USAGE, "config files are nested more than %d deep at %s", MAX_CONFIG_DEPTH, path);
    text content = {0};
    text_add_file(&content, path);
    item_list_add(&from->parsed->owned, content.data, 0);
    config_line line;
    for (weft_slice rest = text_slice(&content); config_next(path, &rest, &line);) {
        char *words[] = {line.flag, line.value};
        parser nested = {from->parsed, words, words + (line.value ? 2 : 1), from->depth + 1};
        if (line.flag[0] == '-') {
            parse_words(&nested);
        } else {
            nested.next = nested.end;
            parse_flag(&nested, weft_str(line.flag), line.value);
        }
    }
}

static void set_without_value(options *parsed, const option *flag, bool on)
{
    void *member = (char *)parsed + flag->offset;
    if (flag->type == OPTION_SWITCH)
        *(bool *)member = on;
    else if (flag->type == OPTION_CHOICE)
        *(int32_t *)member = (int32_t)flag->variant;
    else if (flag->type == OPTION_LIST)
        item_list_add(member, NULL, (int)flag->variant);
}

/* The next word is the value, unless one was attached to the flag. */
static void set_with_value(parser *from, const option *flag, const char *value)
{
    if (!value && from->next == from->end)
        die(EXIT_USAGE, "--%s needs %s", flag->name, flag->argument);
    if (!value)
        value = *from->next++;
    void *member = (char *)from->parsed + flag->offset;
    if (flag->type == OPTION_STRING)
        *(const char **)member = value;
    else if (flag->type == OPTION_LIST)
        item_list_add(member, value, (int)flag->variant);
    else if (flag->type == OPTION_NUMBER)
        *(int64_t *)member = parse_number(flag, value);
    else if (flag->type == OPTION_SECONDS)
        *(uint32_t *)member = parse_seconds(flag, value);
    else
        parse_config(from, value);
}

static void parse_flag(parser *from, weft_slice name, const char *value)
{
    const option *flag = option_named(name);
    weft_slice positive = name;
    bool negated = !flag && slice_skip(&positive, "no-");
    if (negated)
        flag = option_named(positive);
    if (!flag || (negated && flag->type != OPTION_SWITCH))
        die(EXIT_USAGE, "--%.*s is not a flag; see weft --help", SLICE_ARGUMENTS(name));
    if (flag->argument)
        set_with_value(from, flag, value);
    else if (value)
        die(EXIT_USAGE, "--%s takes no value", flag->name);
    else
        set_without_value(from->parsed, flag, !negated);
}

/* In "-sSLofile", the first letter that takes a value takes the rest. */
static void parse_letters(parser *from, const char *letters)
{
    for (; *letters; letters++) {
        const option *flag = option_lettered(*letters);
        if (!flag)
            die(EXIT_USAGE, "-%c is not a flag; see weft --help", *letters);
        if (flag->argument) {
            set_with_value(from, flag, letters[1] ? letters + 1 : NULL);
            return;
        }
        set_without_value(from->parsed, flag, true);
    }
}

static void parse_words(parser *from)
{
    bool flags_ended = false;
    while (from->next < from->end) {
        const char *word = *from->next++;
        if (flags_ended || word[0] != '-') {
            item_list_add(&from->parsed->urls, word, 0);
        } else if (word[1] == '\0') {
            die(EXIT_USAGE, "- is not a flag; see weft --help");
        } else if (word[1] != '-') {
            parse_letters(from, word + 1);
        } else if (word[2] == '\0') {
            flags_ended = true;
        } else {
            weft_slice value = weft_str(word + 2);
            weft_slice name = slice_split(&value, '=');
            parse_flag(from, name, value.data);
        }
    }
}

static void check_combination(const options *parsed)
{
    if (parsed->urls.count == 0)
        die(EXIT_USAGE, "no URL was given; see weft --help");
    int kinds = parsed->head + (parsed->data.count > 0) + (parsed->form.count > 0) +
                (parsed->uploads.count > 0);
    if (kinds > 1)
        die(EXIT_USAGE, "only one of -I, -d, -F and -T can be used at a time");
    if (parsed->outputs.count > parsed->urls.count)
        console_warn("there are more outputs than URLs");
    if (parsed->uploads.count > parsed->urls.count)
        die(EXIT_USAGE, "there are more files to upload than URLs");
    if (parsed->websocket && (parsed->server_events || kinds > 0))
        die(EXIT_USAGE, "a WebSocket cannot be used with --sse, -I, -d, -F or -T");
    if ((parsed->websocket || parsed->server_events) && parsed->urls.count > 1)
        die(EXIT_USAGE, "a WebSocket or --sse takes one URL, and no other");
}

void options_parse(options *parsed, char *const *arguments, size_t count)
{
    *parsed = (options){.max_redirects = 50, .max_body_bytes = -1};
    parse_words(&(parser){parsed, arguments, arguments + count, 0});
    console_configure(!parsed->silent, !parsed->silent || parsed->show_error);
    for (size_t i = 0; i < parsed->urls.count; i++)
        parsed->websocket |= address_is_websocket(parsed->urls.items[i].value);
    if (!parsed->help && !parsed->version)
        check_combination(parsed);

    /* As for curl, 0 asks for the default. */
    if (parsed->connect_timeout == 0)
        parsed->connect_timeout = 300 * 1000;
    if (parsed->parallel_max == 0)
        parsed->parallel_max = 50;
    if (!parsed->parallel)
        parsed->parallel_max = 1;
    if ((uint64_t)parsed->parallel_max > parsed->urls.count)
        parsed->parallel_max = (int64_t)parsed->urls.count;
}

void options_free(options *parsed)
{
    for (size_t i = 0; i < parsed->owned.count; i++)
        free((char *)parsed->owned.items[i].value);
    item_list *lists[] = {&parsed->urls,    &parsed->outputs,  &parsed->uploads,
                          &parsed->headers, &parsed->data,     &parsed->form,
                          &parsed->cookies, &parsed->resolves, &parsed->owned};
    for (size_t i = 0; i < COUNT(lists); i++)
        free(lists[i]->items);
}
