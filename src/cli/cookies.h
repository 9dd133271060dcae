/* -b and -c. */
#ifndef CLI_COOKIES_H
#define CLI_COOKIES_H

#include "cli/exit_code.h"
#include "cli/options.h"

/* The Cookie header for the NAME=VALUE arguments of -b. Its `data` is NULL if there are none. */
text cookies_typed(const item_list *cookies);

/* The jar, with the files of -b loaded. NULL if no flag asks for one. */
weft_cookie_jar *cookies_open(const options *given);

void cookies_save(weft_cookie_jar *jar, const char *path, outcome *result);

#endif
