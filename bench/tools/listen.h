/* What the canned server and the relay share. */
#ifndef BENCH_LISTEN_H
#define BENCH_LISTEN_H

/* Accepts for ever on the listening socket `listener`, and runs `serve` on a new thread for each
 * connection, which it then closes. */
_Noreturn void serve_each_connection(int listener, void (*serve)(int fd));

void disable_nagle(int fd);

#endif
