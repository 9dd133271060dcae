/* The cache's options, on clients and on requests. */
#include "chain/cache.h"
#include "client/client.h"

void weft_client_builder_set_cache(weft_client_builder *builder, weft_cache *cache)
{
    weft_error *error = cache ? weft_cache_check_process(cache) : NULL;
    if (error) {
        weft_client_builder_fail(builder, error);
        return;
    }
    if (cache)
        weft_cache_stage.retain(cache);
    weft_client_builder_put_stage(builder, WEFT_PLACE_CACHE, cache ? &weft_cache_stage : NULL,
                                  cache);
}

void weft_request_builder_set_cache_partition(weft_request_builder *builder, weft_slice key)
{
    if (!builder)
        return;
    weft_request *request = &builder->request;
    request->cache_partition = key.data ? weft_arena_copy(&request->fields.arena, key) : key;
    if (key.data && !request->cache_partition.data)
        weft_error_keep_first(&builder->error, weft_error_nomem());
}

void weft_request_builder_set_cache_url(weft_request_builder *builder, weft_slice url)
{
    if (!builder)
        return;
    weft_error *error = NULL;
    weft_url_release(builder->request.cache_url);
    builder->request.cache_url = NULL;
    if (url.data)
        weft_url_parse(url, NULL, &builder->request.cache_url, &error);
    weft_error_keep_first(&builder->error, error);
}
