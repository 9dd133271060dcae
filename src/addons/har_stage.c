/* The recording stage. Just below the follow-up stage it sees each attempt, and decoded bodies. */
#include "addons/har.h"
#include "client/client.h"

/* An entry in the making. The call and the body end in either order, and each holds a reference. */
typedef struct recording {
    weft_attachment attachment;
    weft_refs refs;
    weft_loop *loop;
    weft_har *har;
    weft_job closing;

    /* Under the lock. */
    weft_har_entry *entry; /* NULL once it is in the recording. */
    weft_trace *trace;     /* NULL once the call has ended. */
    uint32_t attempt;
} recording;

static void release_recording(recording *self)
{
    if (weft_refs_drop(&self->refs)) {
        weft_loop_release(self->loop);
        free(self);
    }
}

static void read_trace(recording *self)
{
    weft_har_entry *entry = self->entry;
    const weft_trace *trace = self->trace;
    if (!entry || !trace)
        return;
    entry->attempt = trace->attempts[self->attempt];
    entry->attempt.url = NULL;
    entry->closed_at = weft_loop_now(self->loop) - trace->started_at;
    bool current = self->attempt + 1 == trace->attempt_count;
    entry->wire_bytes = current ? (int64_t)trace->bytes_received : -1;
}

static void on_call_ended(weft_attachment *attachment)
{
    recording *self = WEFT_OWNER(attachment, recording, attachment);
    read_trace(self);
    self->trace = NULL;
    release_recording(self);
}

static void close_entry(weft_job *job)
{
    recording *self = WEFT_OWNER(job, recording, closing);
    if (!weft_loop_enter(self->loop))
        return;
    read_trace(self);
    weft_har_add(self->har, self->entry);
    self->entry = NULL;
    weft_loop_unlock(self->loop);
    weft_har_release(self->har);
    release_recording(self);
}

/* Not deferred if that can be helped, so that whoever learns of the end finds the entry. */
static void on_end(void *context, weft_error *error)
{
    recording *self = context;
    self->entry->error = weft_error_retain(error);
    if (weft_loop_is_foreign(self->loop))
        weft_defer(&self->closing);
    else
        close_entry(&self->closing);
}

static void on_request(weft_call *call, const weft_stage *stage)
{
    weft_har *har = stage->state;
    weft_loop *loop = call->scope.loop;
    weft_trace *trace = call->scope.trace;
    weft_har_entry *entry =
        weft_har_entry_new(weft_secrets_now(&har->secrets), har->max_body_bytes);
    weft_request *onward = entry ? weft_sample_request(entry->upload, call->current) : NULL;
    recording *self = onward ? malloc(sizeof *self) : NULL;
    if (!self) {
        weft_request_release(onward);
        weft_har_entry_release(entry);
        weft_stage_fail(call, weft_error_nomem());
        return;
    }
    entry->sequence = har->started++;
    entry->call_started_at =
        weft_loop_wall_time(loop) - (weft_loop_now(loop) - trace->started_at) / WEFT_MILLISECOND;
    *self = (recording){.attachment = {.stage = stage, .destroy = on_call_ended},
                        .refs = 2,
                        .loop = weft_loop_retain(loop),
                        .har = weft_har_retain(har),
                        .closing.run = close_entry,
                        .entry = entry,
                        .trace = trace,
                        .attempt = trace->attempt_count - 1};
    weft_stage_attach(call, &self->attachment);
    weft_stage_proceed_with(call, onward);
}

static void on_result(weft_call *call, const weft_stage *stage)
{
    recording *self = WEFT_OWNER(weft_stage_attachment(call, stage), recording, attachment);
    weft_har_entry *entry = self->entry;
    entry->result_at = weft_loop_now(self->loop) - self->trace->started_at;
    weft_har_entry_describe(entry, call->current, call->response);
    if (call->response)
        weft_sample_response(entry->download, call->response, on_end, self);
    else
        on_end(self, call->error);
    weft_stage_return(call);
}

static void retain_har(void *har)
{
    weft_har_retain(har);
}

static void release_har(void *har)
{
    weft_har_release(har);
}

void weft_client_builder_set_har(weft_client_builder *builder, weft_har *har)
{
    static const weft_stage_ops ops = {on_request, on_result, retain_har, release_har};
    weft_client_builder_put_stage(builder, WEFT_PLACE_RECORDING, har ? &ops : NULL,
                                  weft_har_retain(har));
}
