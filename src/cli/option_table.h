/* The flags: their names, where their values go, and their help. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/options.h"

/* The comment names the type of the member of `options` that the flag sets. */
typedef enum option_type {
    OPTION_HEADING, /* None: a line of the help. */
    OPTION_IGNORED, /* None: it asks for what weft always does. */
    OPTION_CONFIG,  /* None: a file of more arguments. */
    OPTION_SWITCH,  /* bool. "--no-" before the name turns it off. */
    OPTION_CHOICE,  /* int32_t, set to `variant`. */
    OPTION_STRING,  /* const char *. The last one counts. */
    OPTION_LIST,    /* item_list. Its item gets `variant`. */
    OPTION_NUMBER,  /* int64_t, at least `variant`. */
    OPTION_SECONDS  /* uint32_t, in milliseconds. */
} option_type;

typedef struct option {
    char letter; /* 0 if there is no short form. */
    const char *name;
    const char *argument; /* Its name in the help, or NULL if the flag takes none. */
    const char *help;
    option_type type;
    uint32_t offset;
    int64_t variant;
} option;

/* NULL if there is no such flag. */
const option *option_named(weft_slice name);
const option *option_lettered(char letter);

void options_describe(text *help);

#endif
