/* Runs every URL's transfer on one thread, a window of them at a time. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/session.h"

void batch_run(session *run);

#endif
