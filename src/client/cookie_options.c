/* Where a client keeps cookies. The last of these setters wins. */
#include "chain/cookies.h"
#include "client/client.h"

static void put_stage(weft_client_builder *builder, const weft_stage_ops *ops, void *state)
{
    weft_client_builder_put_stage(builder, WEFT_PLACE_COOKIES, state ? ops : NULL, state);
}

void weft_client_builder_set_cookie_jar(weft_client_builder *builder, weft_cookie_jar *jar)
{
    put_stage(builder, &weft_cookie_jar_stage, weft_cookie_jar_retain(jar));
}

void weft_client_builder_set_cookie_hook(weft_client_builder *builder, weft_prompt_fn *hook,
                                         void *user, weft_destroy_fn *destroy)
{
    put_stage(builder, &weft_cookie_hook_stage,
              weft_client_builder_hook(builder, (weft_hook_fn *)hook, user, destroy));
}

void weft_client_builder_set_queue_cookie_hook(weft_client_builder *builder, weft_queue *queue,
                                               uint64_t tag)
{
    put_stage(builder, &weft_cookie_hook_stage,
              weft_client_builder_queue_hook(builder, queue, tag));
}
