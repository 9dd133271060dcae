/* -v: what calls do, on standard error. */
#ifndef CLI_VERBOSE_H
#define CLI_VERBOSE_H

#include <weft.h>

void verbose_show(const weft_notice *notice);

#endif
