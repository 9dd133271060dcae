#include "net/resolver.h"

weft_resolver *weft_resolver_retain(weft_resolver *resolver)
{
    if (resolver)
        weft_refs_add(&resolver->refs);
    return resolver;
}

void weft_resolver_release(weft_resolver *resolver)
{
    if (resolver && weft_refs_drop(&resolver->refs))
        resolver->ops->destroy(resolver);
}

typedef struct hook_resolver {
    weft_resolver resolver;
    weft_hook *hook;
} hook_resolver;

static void *ask_hook(weft_resolver *resolver, weft_loop *loop, weft_scope *sponsor,
                      weft_slice host, weft_answer_fn *on_answer, void *context)
{
    weft_question question = {.kind = WEFT_PROMPT_RESOLVE, .items = &host, .item_count = 1};
    return weft_prompt_ask_for(WEFT_OWNER(resolver, hook_resolver, resolver)->hook, loop, sponsor,
                               &question, on_answer, context);
}

static void withdraw_prompt(void *query)
{
    weft_prompt_withdraw(query);
}

static void destroy_hook_resolver(weft_resolver *resolver)
{
    hook_resolver *self = WEFT_OWNER(resolver, hook_resolver, resolver);
    weft_hook_release(self->hook);
    free(self);
}

weft_resolver *weft_resolver_from_hook(weft_hook *hook)
{
    static const weft_resolver_ops ops = {ask_hook, withdraw_prompt, destroy_hook_resolver};
    hook_resolver *self = malloc(sizeof *self);
    if (!self) {
        weft_hook_release(hook);
        return NULL;
    }
    *self = (hook_resolver){{1, &ops}, hook};
    return &self->resolver;
}
