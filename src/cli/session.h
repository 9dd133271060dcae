/* What all the transfers of a run share. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/request.h"
#include "cli/waterfall.h"
#include "cli/write_out.h"

typedef struct session {
    const options *given;
    request_template common;
    write_out format;
    weft_client *client;
    weft_queue *queue;
    weft_cookie_jar *jar; /* NULL without -b FILE or -c. */
    weft_cache *cache;    /* NULL without --cache-dir. */
    weft_har *har;        /* NULL without --har. */
    waterfall chart;
    exit_code status; /* That of the latest failure. */
} session;

/* Dies if the flags ask for what cannot be had. */
void session_open(session *run, const options *given);

/* Shows what the flags ask for of a notice on the queue. */
void session_notice(session *run, const weft_notice *notice);

/* Shows a failure, makes it the run's, and frees its message. Does nothing for a success. */
void session_report(session *run, outcome *result);

/* Saves the cookies and the recording, draws the chart, frees everything, and gives the run's exit
 * code. */
exit_code session_close(session *run);

#endif
