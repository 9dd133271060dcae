#include "http/prompt.h"

struct weft_prompt {
    /* These never change. */
    weft_refs refs;
    weft_loop *loop;
    weft_question question;
    weft_arena arena;
    weft_invocation invocation;
    weft_job dropping;

    /* Under the lock. */
    weft_status closed; /* What answering gives, once nobody waits. */
    weft_activity activity;
    weft_answer_fn *on_answer;
    void *context;
};

/* NULL without memory. */
static const weft_slice *copy_items(weft_arena *arena, const weft_slice *items, size_t count)
{
    weft_slice *copies =
        count < SIZE_MAX / 64 ? weft_arena_alloc(arena, count * sizeof *copies) : NULL;
    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = weft_arena_copy(arena, items[i]);
        if (!copies[i].data)
            return NULL;
    }
    return copies;
}

static void close_prompt(weft_prompt *prompt, weft_status closed)
{
    prompt->closed = closed;
    weft_activity_leave(&prompt->activity);
}

static weft_status give_answer(weft_prompt *prompt, const weft_answer *answer)
{
    if (!weft_loop_enter(prompt->loop))
        return WEFT_ERR_FORKED;
    weft_status status = prompt->closed;
    if (status == WEFT_OK) {
        close_prompt(prompt, WEFT_ERR_STATE);
        prompt->on_answer(prompt->context, answer);
    }
    weft_loop_unlock(prompt->loop);
    return status;
}

static void destroy(weft_prompt *prompt)
{
    weft_url_release(prompt->question.url);
    weft_response_release(prompt->question.response);
    weft_arena_free(&prompt->arena);
    weft_loop_release(prompt->loop);
    free(prompt);
}

static void drop(weft_job *job)
{
    weft_prompt *prompt = WEFT_OWNER(job, weft_prompt, dropping);
    /* A prompt that its queue dropped unseen was not declined: that could bypass a proxy. */
    weft_answer answer = {0};
    if (prompt->invocation.posting.dropped)
        answer.error = weft_error_format(WEFT_ERR_HOOK, "the hook's queue was released");
    give_answer(prompt, &answer);
    weft_error_release(answer.error);
    destroy(prompt);
}

static void on_abort(weft_activity *activity, weft_error *error)
{
    weft_prompt *prompt = WEFT_OWNER(activity, weft_prompt, activity);
    close_prompt(prompt, WEFT_ERR_CANCELED);
    prompt->on_answer(prompt->context, &(weft_answer){.error = error});
}

static void call_hook(const weft_hook *hook, void *prompt)
{
    ((weft_prompt_fn *)hook->function)(prompt, hook->data->pointer);
}

static void refuse(void *prompt, weft_error *error)
{
    weft_prompt_fail(prompt, error);
    weft_error_release(error);
}

weft_prompt *weft_prompt_ask_for(weft_hook *hook, weft_loop *loop, weft_scope *sponsor,
                                 const weft_question *question, weft_answer_fn *on_answer,
                                 void *context)
{
    static const weft_invocation_ops ops = {WEFT_EVENT_PROMPT, call_hook, refuse};
    weft_prompt *prompt = malloc(sizeof *prompt);
    if (!prompt)
        return NULL;
    *prompt = (weft_prompt){.refs = 1,
                            .loop = weft_loop_retain(loop),
                            .question = *question,
                            .dropping.run = drop,
                            .activity.abort = on_abort,
                            .on_answer = on_answer,
                            .context = context};
    if (question->url)
        weft_url_retain(question->url);
    weft_response_retain(question->response);
    if (question->item_count > 0) {
        prompt->question.items = copy_items(&prompt->arena, question->items, question->item_count);
        if (!prompt->question.items) {
            destroy(prompt);
            return NULL;
        }
    }
    if (hook->queue && sponsor)
        sponsor->ops->lend_slot(sponsor);
    weft_hook_invoke(hook, loop, sponsor, &prompt->invocation, &ops, prompt);
    return prompt;
}

weft_prompt *weft_prompt_ask(weft_hook *hook, weft_scope *scope, const weft_question *question,
                             weft_answer_fn *on_answer, void *context)
{
    weft_prompt *prompt =
        weft_prompt_ask_for(hook, scope->loop, scope, question, on_answer, context);
    if (prompt) {
        scope->trace->phase = WEFT_PHASE_HOOK;
        weft_scope_join(scope, &prompt->activity);
    }
    return prompt;
}

void weft_prompt_withdraw(weft_prompt *prompt)
{
    close_prompt(prompt, WEFT_ERR_CANCELED);
}

weft_prompt *weft_prompt_retain(weft_prompt *prompt)
{
    if (prompt)
        weft_refs_add(&prompt->refs);
    return prompt;
}

void weft_prompt_release(weft_prompt *prompt)
{
    if (prompt && weft_refs_drop(&prompt->refs))
        weft_defer(&prompt->dropping);
}

weft_prompt_kind weft_prompt_kind_of(const weft_prompt *prompt)
{
    return prompt->question.kind;
}

weft_url *weft_prompt_url(const weft_prompt *prompt)
{
    return prompt->question.url;
}

weft_response *weft_prompt_response(const weft_prompt *prompt)
{
    return prompt->question.response;
}

const weft_slice *weft_prompt_items(const weft_prompt *prompt, size_t *count)
{
    *count = prompt->question.item_count;
    return prompt->question.items;
}

weft_status weft_prompt_answer(weft_prompt *prompt, const weft_slice *items, size_t count)
{
    if (prompt->question.kind == WEFT_PROMPT_AUTHENTICATE)
        return WEFT_ERR_INVALID;
    weft_arena arena = {0};
    weft_answer answer = {.items = copy_items(&arena, items, count), .item_count = count};
    weft_status status = answer.items ? give_answer(prompt, &answer) : WEFT_ERR_NOMEM;
    if (!answer.items)
        weft_prompt_fail(prompt, weft_error_nomem());
    weft_arena_free(&arena);
    return status;
}

weft_status weft_prompt_answer_request(weft_prompt *prompt, weft_request *request)
{
    if (prompt->question.kind != WEFT_PROMPT_AUTHENTICATE || !request)
        return WEFT_ERR_INVALID;
    return give_answer(prompt, &(weft_answer){.request = request});
}

weft_status weft_prompt_fail(weft_prompt *prompt, weft_error *error)
{
    return error ? give_answer(prompt, &(weft_answer){.error = error}) : WEFT_ERR_INVALID;
}
