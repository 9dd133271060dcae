/* The bridge: from the caller's request to the wire's, and from the wire's response back. */
#include "chain/call.h"
#include "http/coding/decoder.h"
#include "http/syntax/basic.h"
#include "http/wire.h"

enum {
    ADDED_FIELDS = 6
};

/* Neither this nor a copy into the arena can fail, since the request was derived with room. */
#define ADD(wire, id, name, value)                                                                 \
    weft_fields_add_shared(&(wire)->fields, WEFT_FIELD_##id, WEFT_TEXT(name), value)

static bool may_supply(const weft_request *request, uint64_t field)
{
    return !((request->fields.present | request->suppressed) & field);
}

/* False without memory. */
static bool add_credentials(weft_request *wire, const weft_config *config)
{
    if (!may_supply(wire, WEFT_BIT(AUTHORIZATION)))
        return true;
    if (weft_url_has_user_info(wire->url))
        return weft_basic_add_user_info(&wire->fields, wire->url);
    for (const weft_credentials *each = config->credentials; each; each = each->next)
        if (weft_url_same_origin(each->origin, wire->url))
            return weft_fields_add(&wire->fields, WEFT_TEXT("Authorization"), each->authorization);
    return true;
}

static void add_body_fields(weft_request *wire, weft_slice media_type)
{
    char digits[WEFT_DIGITS_SIZE];
    weft_slice length = weft_wire_content_length(wire, digits);
    if (media_type.data)
        ADD(wire, CONTENT_TYPE, "Content-Type", media_type);
    if (length.data)
        ADD(wire, CONTENT_LENGTH, "Content-Length", weft_arena_copy(&wire->fields.arena, length));
    else if (wire->body && !(wire->flags & WEFT_REQUEST_UPGRADE))
        ADD(wire, TRANSFER_ENCODING, "Transfer-Encoding", WEFT_TEXT("chunked"));
}

static bool has_cache(const weft_config *config)
{
    for (uint16_t i = 0; i < config->stage_count; i++)
        if (config->stages[i].place == WEFT_PLACE_CACHE)
            return true;
    return false;
}

void weft_stage_respond_unsatisfiable(weft_call *call)
{
    weft_response_builder *builder = weft_response_builder_new(NULL);
    weft_response *response;
    weft_error *error;
    weft_response_builder_set_status(builder, 504,
                                     WEFT_TEXT("Unsatisfiable Request (only-if-cached)"));
    if (weft_response_builder_build(builder, &response, &error) != WEFT_OK) {
        weft_stage_fail(call, error);
        return;
    }
    response->sent_at = response->received_at = weft_loop_wall_time(call->scope.loop);
    weft_response_set_request(response, call->current);
    if (has_cache(call->config)) {
        response->cache_status = WEFT_CACHE_MISS;
        response->cache_reason = "only_if_cached";
    }
    weft_trace_emit(call->scope.trace, WEFT_NOTICE_SATISFACTION_FAILURE, NULL);
    weft_stage_respond(call, response);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    weft_request *request = call->current;
    const weft_config *config = call->config;
    if (weft_fields_has_token(&request->fields, WEFT_FIELD_CACHE_CONTROL,
                              WEFT_TEXT("only-if-cached")) &&
        !has_cache(config)) {
        weft_stage_respond_unsatisfiable(call);
        return;
    }
    weft_slice media_type = request->body && !(request->suppressed & WEFT_BIT(CONTENT_TYPE))
                                ? request->body->media_type
                                : WEFT_ABSENT;
    size_t text =
        request->url->authority.length + config->user_agent.length + WEFT_DIGITS_SIZE + 24;
    weft_request *wire = weft_request_derive_roomy(
        request, WEFT_FRAMING_FIELDS | (media_type.data ? WEFT_BIT(CONTENT_TYPE) : 0), ADDED_FIELDS,
        text);
    if (!wire) {
        weft_stage_fail(call, weft_error_nomem());
        return;
    }
    add_body_fields(wire, media_type);
    if (!(wire->fields.present & WEFT_BIT(HOST)))
        ADD(wire, HOST, "Host", weft_arena_copy(&wire->fields.arena, wire->url->authority));
    if (may_supply(wire, WEFT_BIT(CONNECTION)))
        ADD(wire, CONNECTION, "Connection", WEFT_TEXT("Keep-Alive"));
    /* A range of a compressed body could not be decoded. */
    call->decode = may_supply(wire, WEFT_BIT(ACCEPT_ENCODING)) &&
                   !(wire->fields.present & WEFT_BIT(RANGE)) &&
                   !(wire->flags & WEFT_REQUEST_UPGRADE);
    if (call->decode)
        ADD(wire, ACCEPT_ENCODING, "Accept-Encoding", WEFT_TEXT(WEFT_ACCEPT_ENCODING));
    if (may_supply(wire, WEFT_BIT(USER_AGENT)) && config->user_agent.length > 0)
        ADD(wire, USER_AGENT, "User-Agent",
            weft_arena_copy(&wire->fields.arena, config->user_agent));

    if (!add_credentials(wire, config)) {
        weft_request_release(wire);
        wire = NULL;
    }
    weft_stage_proceed_with(call, wire);
}

static void decode(weft_call *call)
{
    weft_response *encoded = call->response;
    weft_source *body = weft_response_take_body(encoded);
    weft_status status = weft_decoder_wrap(&encoded->fields, &body);
    if (status == WEFT_END) {
        weft_response_give_body(encoded, body);
        weft_stage_return(call);
        return;
    }
    weft_response *decoded =
        status == WEFT_OK
            ? weft_response_derive(encoded, WEFT_BIT(CONTENT_ENCODING) | WEFT_BIT(CONTENT_LENGTH))
            : NULL;
    if (decoded) {
        weft_response_give_body(decoded, body);
        weft_stage_respond(call, decoded);
        return;
    }
    weft_source_release(body);
    weft_stage_fail(call,
                    status == WEFT_ERR_LIMIT
                        ? weft_error_format(status, "the response has more than %d content codings",
                                            WEFT_MAX_CODINGS)
                        : weft_error_nomem());
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    (void)stage;
    weft_response *response = call->response;
    weft_request *request = call->follow_up.request;
    if (response)
        weft_response_set_request(response, request);
    if (response && response->fields.present & WEFT_BIT(CONTENT_ENCODING) &&
        (call->decode || request->flags & WEFT_REQUEST_ALWAYS_DECODE) &&
        weft_response_body(response)->length != 0)
        decode(call);
    else
        weft_stage_return(call);
}

const weft_stage_ops weft_bridge_stage = {on_request, on_result};
