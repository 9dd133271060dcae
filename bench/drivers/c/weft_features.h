/* What the argument `feature=NAME` turns on in weft's driver, at the size that `size=` gives. */
#ifndef BENCH_WEFT_FEATURES_H
#define BENCH_WEFT_FEATURES_H

#include <weft.h>

#include "workload.h"

/* Takes `client`, and gives one with the feature. Its hooks on a queue go to `queue`. */
weft_client *features_derive(const bench_options *options, weft_client *client, weft_queue *queue);

void features_shape_request(weft_request_builder *builder, const bench_call *call);

/* False if the event is not for one of the feature's hooks. */
bool features_take_event(weft_event *event);

#endif
