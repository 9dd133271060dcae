/* Real servers, each on a free port of 127.0.0.1 with a folder of its own. */
#ifndef WEFT_TESTS_SERVICE_H
#define WEFT_TESTS_SERVICE_H

#include <sys/types.h>

#include "support/wait.h"

typedef struct test_service {
    uint16_t port;
    const char *folder; /* Its working directory. What it prints goes to "output.log" there. */
    pid_t pid;
} test_service;

/* Picks the port and the folder, for a command line or a configuration file to name. */
test_service *service_new(void);

/*
 * Runs `arguments`, which end with NULL, and waits until the port accepts a connection. The program
 * must set SO_REUSEADDR and stay in the foreground. It dies with the test. Skips the test if it is
 * not installed.
 */
void service_start(test_service *service, const char *const *arguments);

/* Accepts NULL, and a service that is not running. It can be started again. */
void service_stop(test_service *service);

/*
 * These two serve the service's folder, and present default_certificate(). nginx speaks HTTP/2 by
 * ALPN with `tls`, and only by prior knowledge without. `directives` go in its server block.
 */
test_service *service_start_nginx(bool tls, bool http2, const char *directives);

/* `option` is one more argument, or NULL. */
test_service *service_start_nghttpd(bool tls, const char *option);

#endif
