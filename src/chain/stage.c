#include "chain/call.h"

static void drop_result(weft_call *call)
{
    if (call->response)
        weft_response_release(call->response);
    if (call->error)
        weft_error_release(call->error);
    call->response = NULL;
    call->error = NULL;
}

void weft_stage_enter(weft_call *call)
{
    const weft_stage *stage = &call->config->stages[call->stage];
    if (call->scope.aborted)
        weft_stage_fail(call, weft_error_retain(call->scope.aborted));
    else
        stage->ops->on_request(call, stage);
}

void weft_stage_proceed(weft_call *call)
{
    drop_result(call);
    call->stage++;
    weft_stage_enter(call);
}

void weft_stage_proceed_with(weft_call *call, weft_request *request)
{
    if (!request) {
        weft_stage_fail(call, weft_error_nomem());
        return;
    }
    weft_request_release(call->current);
    call->current = request;
    weft_stage_proceed(call);
}

void weft_stage_return(weft_call *call)
{
    while (call->stage > call->first_stage) {
        const weft_stage *stage = &call->config->stages[--call->stage];
        if (stage->ops->on_result) {
            stage->ops->on_result(call, stage);
            return;
        }
    }
    weft_call_deliver(call);
}

void weft_stage_respond(weft_call *call, weft_response *response)
{
    drop_result(call);
    call->response = response;
    weft_stage_return(call);
}

void weft_stage_fail(weft_call *call, weft_error *error)
{
    drop_result(call);
    call->error = error;
    weft_stage_return(call);
}

void weft_stage_attach(weft_call *call, weft_attachment *attachment)
{
    attachment->next = call->attachments;
    call->attachments = attachment;
}

weft_attachment *weft_stage_attachment(const weft_call *call, const weft_stage *stage)
{
    weft_attachment *attachment = call->attachments;
    while (attachment && attachment->stage != stage)
        attachment = attachment->next;
    return attachment;
}
