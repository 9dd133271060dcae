/* Prompts: the questions put to an authenticator, resolver, proxy selector or cookie jar. */
#ifndef WEFT_PROMPT_H
#define WEFT_PROMPT_H

#include "types.h"

WEFT_BEGIN_DECLS

typedef int32_t weft_prompt_kind;
enum {
    /** A 401 or 407. Answer with a request; declining delivers the response. */
    WEFT_PROMPT_AUTHENTICATE = 1,
    /** The one item is a host. Answer with IP addresses; declining asks the system. */
    WEFT_PROMPT_RESOLVE = 2,
    /** Answer with proxy URLs or "direct", in the order to try; declining goes direct. */
    WEFT_PROMPT_SELECT_PROXY = 3,
    /** Answer with the "name=value" pairs to send to the URL; declining sends none. */
    WEFT_PROMPT_LOAD_COOKIES = 4,
    /** The items are Set-Cookie values from the URL. The call goes on at the answer or release. */
    WEFT_PROMPT_SAVE_COOKIES = 5
};

/** Runs on the thread in weft_call_execute(), or else on the executor. May block. */
typedef void weft_prompt_fn(weft_prompt *prompt, void *user);

/** Answers 401 responses, from any origin. NULL removes the authenticator. */
WEFT_API void weft_client_builder_set_authenticator(weft_client_builder *builder,
                                                    weft_prompt_fn *authenticator, void *user,
                                                    weft_destroy_fn *destroy);

/** Keeps cookies in your own store, in place of any built-in jar. NULL removes the hook. */
WEFT_API void weft_client_builder_set_cookie_hook(weft_client_builder *builder,
                                                  weft_prompt_fn *hook, void *user,
                                                  weft_destroy_fn *destroy);

/* The same two, as WEFT_EVENT_PROMPT on a queue. */
WEFT_API void weft_client_builder_set_queue_authenticator(weft_client_builder *builder,
                                                          weft_queue *queue, uint64_t tag);
WEFT_API void weft_client_builder_set_queue_cookie_hook(weft_client_builder *builder,
                                                        weft_queue *queue, uint64_t tag);

/** Retain a prompt to answer it later, from any thread. */
WEFT_API weft_prompt *weft_prompt_retain(weft_prompt *prompt);

/** The last release of an unanswered prompt declines it. */
WEFT_API void weft_prompt_release(weft_prompt *prompt);

WEFT_API weft_prompt_kind weft_prompt_kind_of(const weft_prompt *prompt);

/** The URL in question. NULL for WEFT_PROMPT_RESOLVE. */
WEFT_API weft_url *weft_prompt_url(const weft_prompt *prompt);

/** The challenge, without its body. NULL unless WEFT_PROMPT_AUTHENTICATE. */
WEFT_API weft_response *weft_prompt_response(const weft_prompt *prompt);

/** The items that the prompt's kind describes. A NUL follows each. */
WEFT_API const weft_slice *weft_prompt_items(const weft_prompt *prompt, size_t *count);

/*
 * A prompt takes one of these three.
 * Errors: WEFT_ERR_STATE if it was answered before; WEFT_ERR_CANCELED if nobody waits any more;
 *   WEFT_ERR_INVALID for the wrong sort of answer.
 */
WEFT_API weft_status weft_prompt_answer(weft_prompt *prompt, const weft_slice *items, size_t count);
WEFT_API weft_status weft_prompt_answer_request(weft_prompt *prompt, weft_request *request);
WEFT_API weft_status weft_prompt_fail(weft_prompt *prompt, weft_error *error);

WEFT_END_DECLS

#endif
