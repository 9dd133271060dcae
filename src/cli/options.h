/* What the command line asks for. To add a flag, add a member here and a row in option_table.c. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/text.h"

/* One use of a flag that may repeat. */
typedef struct item {
    const char *value;
    int variant; /* Which of the flags that share the list it was. */
} item;

typedef struct item_list {
    item *items;
    size_t count, capacity;
} item_list;

enum output_variant {
    OUTPUT_NAMED,
    OUTPUT_REMOTE_NAME
};

enum data_variant {
    DATA_TEXT,
    DATA_BINARY,
    DATA_RAW,
    DATA_URLENCODE,
    DATA_JSON
};

enum form_variant {
    FORM_PARSED,
    FORM_LITERAL
};

/* Strings point into the arguments, and are NULL for flags that were not given. */
typedef struct options {
    /* The nth output and the nth upload belong to the nth URL. */
    item_list urls, outputs, uploads;

    const char *method, *user_agent, *user, *cookie_jar;
    item_list headers, data, form, cookies;
    bool head, compressed, server_events;

    bool include, fail, silent, show_error, verbose, no_progress, help, version;
    const char *write_out, *har;
    bool waterfall;

    bool follow, parallel;
    int64_t max_redirects, parallel_max, max_body_bytes, retries;
    uint32_t max_time, connect_timeout; /* Milliseconds. */
    const char *cache_directory;

    weft_protocol_choice protocols;
    weft_ip_version ip_version;
    item_list resolves;
    const char *proxy, *proxy_user, *no_proxy, *unix_socket, *doh_url;
    bool public_only;

    const char *ca_file, *ca_directory, *proxy_ca_file, *certificate, *key, *pins;
    bool insecure;

    bool websocket; /* The one URL is a ws or wss URL. */

    item_list owned; /* Arguments that were read from files. */
} options;

/* Dies on a bad argument. */
void options_parse(options *parsed, char *const *arguments, size_t count);
void options_free(options *parsed);

void item_list_add(item_list *list, const char *value, int variant);

/* NULL past the end. */
const item *item_list_at(const item_list *list, size_t index);

#endif
