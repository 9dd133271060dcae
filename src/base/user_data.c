#include "base/user_data.h"

static void destroy_data(weft_job *job)
{
    weft_user_data *data = WEFT_OWNER(job, weft_user_data, destruction);
    weft_user_data_discard(data->pointer, data->destroy);
    free(data);
}

weft_user_data *weft_user_data_new(void *pointer, weft_destroy_fn *destroy)
{
    weft_user_data *data = malloc(sizeof *data);
    if (data)
        *data = (weft_user_data){1, pointer, destroy, {.run = destroy_data}};
    else
        weft_user_data_discard(pointer, destroy);
    return data;
}

weft_user_data *weft_user_data_retain(weft_user_data *data)
{
    if (data)
        weft_refs_add(&data->refs);
    return data;
}

void weft_user_data_release(weft_user_data *data)
{
    if (data && weft_refs_drop(&data->refs))
        weft_defer(&data->destruction);
}
