#include "connection/dial/connect_reply.h"

#define MAX_HEAD (64 * WEFT_KIB)
#define MAX_SKIPPED_BODY (64 * WEFT_KIB)

/* A new connection is as quick a way past any other sort of body. */
static void plan_reuse(weft_connect_reply *reply)
{
    const weft_fields *fields = &reply->fields;
    int64_t length = -1;
    reply->reusable =
        reply->line.status == 407 && reply->line.protocol == WEFT_HTTP_1_1 &&
        !weft_fields_has_token(fields, WEFT_FIELD_CONNECTION, WEFT_TEXT("close")) &&
        !weft_fields_has_token(fields, WEFT_FIELD_PROXY_CONNECTION, WEFT_TEXT("close")) &&
        !(fields->present & WEFT_BIT(TRANSFER_ENCODING)) &&
        weft_fields_content_length(fields, &length) == WEFT_OK && length >= 0 &&
        length <= (int64_t)MAX_SKIPPED_BODY;
    reply->body_left = reply->reusable ? (uint64_t)length : 0;
}

weft_status weft_connect_reply_parse(weft_connect_reply *reply, weft_slice *in, weft_error **error)
{
    while (reply->line.status < 200) {
        size_t budget = MAX_HEAD - reply->head_bytes;
        weft_status_line line;
        weft_status status =
            weft_head_parse(&reply->parser, in, &budget, &line, &reply->fields, error);
        reply->head_bytes = MAX_HEAD - budget;
        if (status != WEFT_OK)
            return status;
        reply->line = line;
        plan_reuse(reply);
        if (line.status < 200) {
            weft_fields_free(&reply->fields);
            reply->fields = (weft_fields){0};
        }
    }
    reply->body_left -= weft_slice_take(in, reply->body_left).length;
    return reply->body_left > 0 ? WEFT_AGAIN : WEFT_OK;
}

void weft_connect_reply_free(weft_connect_reply *reply)
{
    weft_head_parser_free(&reply->parser);
    weft_fields_free(&reply->fields);
    *reply = (weft_connect_reply){0};
}
