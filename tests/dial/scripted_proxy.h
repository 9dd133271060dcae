/* A proxy that connects to nothing. It records each request's head, and sends the next reply. */
#ifndef WEFT_TESTS_DIAL_SCRIPTED_PROXY_H
#define WEFT_TESTS_DIAL_SCRIPTED_PROXY_H

#include "dial/dialing.h"

typedef struct proxy_script {
    const char *const *replies; /* End with NULL, and the last one repeats. */
    const char *heads[32];      /* With "\n" after each line. */
    _Atomic size_t count;
} proxy_script;

/* Hangs up at a TLS handshake, and after a reply that ends in "(close)". */
static inline void play_proxy(test_wire *wire, void *user)
{
    proxy_script *script = user;
    for (weft_slice first; (first = wire_read(wire, 1)).length == 1 && first.data[0] != '\x16';) {
        weft_buffer head = {0};
        weft_buffer_append(&head, first);
        for (weft_slice line; (line = wire_read_line(wire)).length > 0;)
            weft_buffer_printf(&head, "%.*s\n", WEFT_SHOW(line));
        REQUIRE(script->count < WEFT_COUNT(script->heads));
        script->heads[script->count] = scratch_keep(&head).data;
        const char *reply = *script->replies, *end = strstr(reply, "(close)");
        script->replies += script->replies[1] != NULL;
        script->count++;
        wire_write(wire, end ? (weft_slice){reply, (size_t)(end - reply)} : weft_str(reply));
        if (end)
            return;
    }
}

static inline proxy_script *start_script(fixture *f, const char *const *replies)
{
    proxy_script *script = scratch_alloc(sizeof *script);
    script->replies = replies;
    fixture_other(f, (server_options){.serve = play_proxy, .user = script});
    CONFIGURE(f, set_proxy, weft_str(server_url(f->other, "")));
    return script;
}

#define TUNNEL_OPEN "HTTP/1.1 200 OK\r\n\r\n"
#define EMPTY_RESPONSE "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"

#endif
