#include "http/body.h"

#include "base/user_data.h"

weft_status weft_body_init(weft_body *body, const weft_body_ops *ops, weft_slice media_type,
                           int64_t length)
{
    media_type = weft_slice_trim(media_type);
    if (!weft_slice_is_field_value(media_type) || length < -1)
        return WEFT_ERR_INVALID;
    *body = (weft_body){.refs = 1, .ops = ops, .length = length};
    if (media_type.length == 0)
        return WEFT_OK;
    char *copy = media_type.length < sizeof body->short_media_type ? body->short_media_type
                                                                   : malloc(media_type.length + 1);
    if (!copy)
        return WEFT_ERR_NOMEM;
    body->media_type = weft_slice_copy_to(copy, media_type);
    return WEFT_OK;
}

void weft_body_deinit(weft_body *body)
{
    if (body->media_type.length >= sizeof body->short_media_type)
        free((char *)body->media_type.data);
}

weft_body *weft_body_retain(weft_body *body)
{
    if (body)
        weft_refs_add(&body->refs);
    return body;
}

void weft_body_release(weft_body *body)
{
    if (body && weft_refs_drop(&body->refs))
        body->ops->destroy(body);
}

weft_slice weft_body_media_type(const weft_body *body)
{
    return body->media_type;
}

int64_t weft_body_length(const weft_body *body)
{
    return body->length;
}

bool weft_body_one_shot(const weft_body *body)
{
    return body->one_shot;
}

weft_status weft_body_open(weft_body *body, weft_source **source, weft_error **error)
{
    *source = NULL;
    weft_error *failure = body->ops->open(body, source);
    return failure ? weft_error_report(error, failure) : weft_error_none(error);
}

typedef struct memory_body {
    weft_body body;
    weft_user_data *lender; /* NULL if the bytes follow. */
    char bytes[];
} memory_body;

static void release_owner(void *body)
{
    weft_body_release(body);
}

static weft_error *open_memory(weft_body *body, weft_source **source)
{
    *source = weft_source_new_memory(body->bytes, weft_body_retain(body), release_owner);
    return *source ? NULL : weft_error_nomem();
}

static void destroy_memory(weft_body *body)
{
    memory_body *self = WEFT_OWNER(body, memory_body, body);
    weft_user_data_release(self->lender);
    weft_body_deinit(body);
    free(self);
}

static weft_status new_memory(weft_slice media_type, weft_slice bytes, weft_user_data *lender,
                              weft_body **body)
{
    static const weft_body_ops ops = {.open = open_memory, .destroy = destroy_memory};
    memory_body *self = malloc(sizeof *self + (lender ? 0 : bytes.length + 1));
    weft_status status = self ? weft_body_init(&self->body, &ops, media_type, (int64_t)bytes.length)
                              : WEFT_ERR_NOMEM;
    if (status != WEFT_OK) {
        weft_user_data_release(lender);
        free(self);
        return status;
    }
    self->lender = lender;
    self->body.bytes = !lender      ? weft_slice_copy_to(self->bytes, bytes)
                       : bytes.data ? bytes
                                    : WEFT_TEXT("");
    *body = &self->body;
    return WEFT_OK;
}

weft_status weft_body_new_bytes(weft_slice media_type, weft_slice bytes, weft_body **body)
{
    *body = NULL;
    return new_memory(media_type, bytes, NULL, body);
}

weft_status weft_body_new_borrowed(weft_slice media_type, weft_slice bytes, void *user,
                                   weft_destroy_fn *destroy, weft_body **body)
{
    *body = NULL;
    weft_user_data *lender = weft_user_data_new(user, destroy);
    return lender ? new_memory(media_type, bytes, lender, body) : WEFT_ERR_NOMEM;
}
