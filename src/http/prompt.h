/* Putting a question to a hook and waiting for its answer. Under the loop's lock. */
#ifndef WEFT_HTTP_PROMPT_H
#define WEFT_HTTP_PROMPT_H

#include "call/scope.h"
#include "http/response.h"

/* All borrowed, and copied or retained. */
typedef struct weft_question {
    weft_prompt_kind kind;
    weft_url *url;
    weft_response *response;
    const weft_slice *items;
    size_t item_count;
} weft_question;

/* Borrowed for the callback. All zeroes means that the hook declined. */
typedef struct weft_answer {
    weft_error *error;
    weft_request *request;
    const weft_slice *items; /* NUL-terminated, and otherwise unchecked. */
    size_t item_count;
} weft_answer;

typedef void weft_answer_fn(void *context, const weft_answer *answer);

/*
 * `on_answer` runs once, never before this returns, unless the prompt is withdrawn. The prompt is
 * one of the scope's activities, and an abort is answered with that error. The result is
 * borrowed until then, and NULL without memory.
 */
weft_prompt *weft_prompt_ask(weft_hook *hook, weft_scope *scope, const weft_question *question,
                             weft_answer_fn *on_answer, void *context);

/* The same for a question that may outlive `sponsor`, which only lends its thread and its slot. */
weft_prompt *weft_prompt_ask_for(weft_hook *hook, weft_loop *loop, weft_scope *sponsor,
                                 const weft_question *question, weft_answer_fn *on_answer,
                                 void *context);

void weft_prompt_withdraw(weft_prompt *prompt);

#endif
