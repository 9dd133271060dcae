/* Adds Cookie on the way down and hands over Set-Cookie on the way up, on every hop. */
#include "chain/cookies.h"

#include "chain/call.h"
#include "http/cookie/jar.h"
#include "http/prompt.h"

static bool wants_cookies(const weft_call *call)
{
    return !(call->current->suppressed & WEFT_BIT(COOKIE));
}

static void append_own_cookies(const weft_fields *fields, weft_buffer *header)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        if (weft_header_in(&fields->items[i], WEFT_BIT(COOKIE))) {
            weft_buffer_append(header, WEFT_TEXT("; "));
            weft_buffer_append(header, fields->items[i].value);
        }
    }
}

/* Frees `header`. Unless it is empty, it takes the place of the caller's. */
static void proceed_with_header(weft_call *call, weft_buffer *header)
{
    weft_fields *fields = &call->current->fields;
    if (call->current->flags & WEFT_REQUEST_KEEP_COOKIES && weft_buffer_length(header) > 0)
        append_own_cookies(fields, header);
    bool enough_memory = !header->failed;
    if (enough_memory && weft_buffer_length(header) > 0) {
        weft_fields_remove(fields, WEFT_BIT(COOKIE));
        enough_memory = weft_fields_add(fields, WEFT_TEXT("Cookie"), weft_buffer_slice(header));
    }
    weft_buffer_free(header);
    if (enough_memory)
        weft_stage_proceed(call);
    else
        weft_stage_fail(call, weft_error_nomem());
}

/* The server's own response, if it sets cookies. Those of a stored one could roll a cookie back. */
static const weft_response *setter_of_cookies(const weft_call *call)
{
    const weft_response *network = call->response ? weft_response_network(call->response) : NULL;
    return network && network->fields.present & WEFT_BIT(SET_COOKIE) ? network : NULL;
}

static void load_from_jar(weft_call *call, const weft_stage *stage)
{
    weft_buffer header = {0};
    if (wants_cookies(call))
        weft_cookie_jar_write_header(stage->state, call->current->url, &header);
    proceed_with_header(call, &header);
}

static void save_to_jar(weft_call *call, const weft_stage *stage)
{
    const weft_response *setter = setter_of_cookies(call);
    for (uint32_t i = 0; setter && i < setter->fields.count; i++) {
        const weft_header *header = &setter->fields.items[i];
        if (weft_header_in(header, WEFT_BIT(SET_COOKIE)) &&
            weft_cookie_jar_receive(stage->state, setter->request->url, header->value, NULL) ==
                WEFT_ERR_NOMEM) {
            weft_stage_fail(call, weft_error_nomem());
            return;
        }
    }
    weft_stage_return(call);
}

static void retain_jar(void *jar)
{
    weft_cookie_jar_retain(jar);
}

static void release_jar(void *jar)
{
    weft_cookie_jar_release(jar);
}

const weft_stage_ops weft_cookie_jar_stage = {load_from_jar, save_to_jar, retain_jar, release_jar};

/* The message leaves the cookie out, since it is a secret. */
static weft_error *check_answer(const weft_answer *answer)
{
    if (answer->error)
        return weft_error_retain(answer->error);
    for (size_t i = 0; i < answer->item_count; i++) {
        weft_slice pair = answer->items[i];
        if (weft_slice_trim(pair).length == 0 || !weft_slice_is_field_value(pair) ||
            memchr(pair.data, ';', pair.length))
            return weft_error_format(WEFT_ERR_HOOK,
                                     "cookie %zu from the cookie hook is empty, or has a control "
                                     "character or \";\"",
                                     i + 1);
    }
    return NULL;
}

static void on_loaded(void *context, const weft_answer *answer)
{
    weft_call *call = context;
    weft_error *error = check_answer(answer);
    if (error) {
        weft_stage_fail(call, error);
        return;
    }
    weft_buffer header = {0};
    for (size_t i = 0; i < answer->item_count; i++) {
        if (i > 0)
            weft_buffer_append(&header, WEFT_TEXT("; "));
        weft_buffer_append(&header, weft_slice_trim(answer->items[i]));
    }
    proceed_with_header(call, &header);
}

static void load_from_hook(weft_call *call, const weft_stage *stage)
{
    weft_question question = {.kind = WEFT_PROMPT_LOAD_COOKIES, .url = call->current->url};
    if (!wants_cookies(call))
        weft_stage_proceed(call);
    else if (!weft_prompt_ask(stage->state, &call->scope, &question, on_loaded, call))
        weft_stage_fail(call, weft_error_nomem());
}

static void on_saved(void *context, const weft_answer *answer)
{
    if (answer->error)
        weft_stage_fail(context, weft_error_retain(answer->error));
    else
        weft_stage_return(context);
}

/* False without memory. */
static bool ask_to_save(weft_call *call, weft_hook *hook, const weft_response *setter)
{
    weft_slice *values = malloc(setter->fields.count * sizeof *values);
    if (!values)
        return false;
    weft_question question = {
        .kind = WEFT_PROMPT_SAVE_COOKIES, .url = setter->request->url, .items = values};
    for (uint32_t i = 0; i < setter->fields.count; i++)
        if (weft_header_in(&setter->fields.items[i], WEFT_BIT(SET_COOKIE)))
            values[question.item_count++] = setter->fields.items[i].value;
    bool asked = weft_prompt_ask(hook, &call->scope, &question, on_saved, call) != NULL;
    free(values);
    return asked;
}

static void save_to_hook(weft_call *call, const weft_stage *stage)
{
    const weft_response *setter = setter_of_cookies(call);
    if (!setter)
        weft_stage_return(call);
    else if (!ask_to_save(call, stage->state, setter))
        weft_stage_fail(call, weft_error_nomem());
}

static void retain_hook(void *hook)
{
    weft_hook_retain(hook);
}

static void release_hook(void *hook)
{
    weft_hook_release(hook);
}

const weft_stage_ops weft_cookie_hook_stage = {load_from_hook, save_to_hook, retain_hook,
                                               release_hook};
