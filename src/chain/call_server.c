/* The last stage: one exchange on the reserved connection. */
#include "chain/call.h"

static void on_exchanged(void *call, weft_response *response, weft_error *error)
{
    if (response)
        weft_stage_respond(call, response);
    else
        weft_stage_fail(call, error);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    weft_lease *lease = weft_call_lease(call);
    weft_connection *connection = lease->connection;
    if (!connection) {
        weft_stage_fail(
            call, weft_error_format(
                      WEFT_ERR_STATE,
                      "the network interceptor's chain had finished before its call started"));
        return;
    }
    /* The pool's health check is stale by however long the interceptors took. */
    if (stage[-1].place == WEFT_PLACE_NETWORK && connection->transport &&
        connection->codec->exchange_count == 0 && !weft_request_is_idempotent(call->current))
        weft_connection_probe(connection);
    weft_error *error =
        weft_connection_exchange(connection, &call->scope, call->current, on_exchanged, call);
    if (error)
        weft_stage_fail(call, error);
    else
        lease->connection = NULL;
}

const weft_stage_ops weft_call_server_stage = {on_request};
