/* The cookie stage, in its two forms. */
#ifndef WEFT_CHAIN_COOKIES_H
#define WEFT_CHAIN_COOKIES_H

#include "chain/stage.h"

extern const weft_stage_ops weft_cookie_jar_stage;  /* Its state is a weft_cookie_jar. */
extern const weft_stage_ops weft_cookie_hook_stage; /* Its state is a weft_hook. */

#endif
