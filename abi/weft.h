/*
 * weft: an HTTP client. Include this header and link with `pkg-config weft`.
 *
 * These rules hold for every function unless its own comment says otherwise.
 *
 * Ownership
 *   - A handle given through an out-parameter, an event or `_retain` is yours: `_release` it once.
 *     Release works from any thread, in any order, accepts NULL and never waits for the network.
 *   - A handle or slice that is returned is borrowed, and lives as long as the handle it came from.
 *   - A handle passed to your callback is borrowed until that returns. Retain it to keep it.
 *   - weft copies or retains its arguments. It keeps no pointer to your memory.
 *   - `destroy(user)` runs exactly once, when weft has finished with `user`, also if the function
 *     that was given it fails. It may be NULL.
 *
 * Threading
 *   - Any function may be called from any thread, on a handle that other threads are using.
 *     Builders, sources and sinks are for one thread at a time.
 *   - Only functions that say "Blocks" wait for the network.
 *   - No weft lock is held while your code runs.
 *
 * Errors
 *   - A negative weft_status is a failure, and sets the handles that it would have given to NULL.
 *     Any function with a status may give WEFT_ERR_NOMEM, and WEFT_ERR_FORKED in a fork's child.
 *   - A pointer may be NULL only where a comment says so. Elsewhere that is not always detected.
 *   - A last parameter `weft_error **error` may be NULL. Otherwise it is set to an error that is
 *     yours on failure, and to NULL on success.
 *   - A builder keeps the first error of its setters, and `_build` reports it. `_builder_new` gives
 *     NULL without memory; setters and `_build` accept that. `_build` always frees the builder.
 *
 * Durations are milliseconds, and a timeout of 0 means none.
 */
#ifndef WEFT_H
#define WEFT_H

#include "weft/backoff.h"
#include "weft/body.h"
#include "weft/cache.h"
#include "weft/call.h"
#include "weft/chain.h"
#include "weft/challenge.h"
#include "weft/client.h"
#include "weft/content.h"
#include "weft/cookie_jar.h"
#include "weft/dispatcher.h"
#include "weft/doh.h"
#include "weft/error.h"
#include "weft/event_source.h"
#include "weft/har.h"
#include "weft/listener.h"
#include "weft/logging.h"
#include "weft/media_type.h"
#include "weft/mock.h"
#include "weft/multipart.h"
#include "weft/network.h"
#include "weft/pool.h"
#include "weft/prompt.h"
#include "weft/queue.h"
#include "weft/request.h"
#include "weft/response.h"
#include "weft/route.h"
#include "weft/sink.h"
#include "weft/source.h"
#include "weft/tls.h"
#include "weft/types.h"
#include "weft/url.h"
#include "weft/websocket.h"

#endif
