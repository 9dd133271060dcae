#include "base/error.h"
#include "http/syntax/parameters.h"

/* Immutable. */
struct weft_media_type {
    weft_refs refs;
    weft_slice essence;
    weft_parameter *parameters;
    weft_arena arena;
};

static bool is_essence(weft_slice text)
{
    weft_slice type;
    return weft_slice_cut(&text, '/', &type) && weft_slice_is_token(type) &&
           weft_slice_is_token(text);
}

/* Takes one parameter and its semicolon. The value is absent if it is malformed. */
static weft_slice take_parameter(weft_slice *text, weft_slice *name)
{
    *text = weft_slice_trim(*text);
    *name = weft_take_token(text);
    bool named = name->length > 0 && weft_slice_starts_with(*text, WEFT_TEXT("="));
    weft_slice_take(text, named);
    weft_slice quoted = named ? weft_take_quoted(text) : WEFT_ABSENT;
    weft_slice bare;
    weft_slice_cut(text, ';', &bare);
    bare = weft_slice_trim(bare);
    return quoted.data || !named || bare.length == 0 || bare.data[0] == '"' ? quoted : bare;
}

static bool fill(weft_media_type *media_type, weft_slice essence, weft_slice parameters)
{
    while (parameters.length > 0) {
        weft_slice name;
        weft_slice value = take_parameter(&parameters, &name);
        if (value.data && weft_slice_is_field_value(value) &&
            !weft_parameters_add(&media_type->parameters, &media_type->arena, name, value))
            return false;
    }
    media_type->essence = weft_copy_lower(&media_type->arena, essence);
    return media_type->essence.data != NULL;
}

weft_status weft_media_type_parse(weft_slice text, weft_media_type **media_type, weft_error **error)
{
    *media_type = NULL;
    weft_slice parameters = text;
    weft_slice essence;
    weft_slice_cut(&parameters, ';', &essence);
    essence = weft_slice_trim(essence);
    if (!is_essence(essence))
        return weft_error_report(
            error, weft_error_format(WEFT_ERR_INVALID,
                                     "the media type \"%.*s\" does not start with type/subtype",
                                     WEFT_SHOW(text)));
    weft_media_type *made = malloc(sizeof *made);
    if (made)
        *made = (weft_media_type){.refs = 1};
    if (!made || !fill(made, essence, parameters)) {
        weft_media_type_release(made);
        return weft_error_report(error, weft_error_nomem());
    }
    *media_type = made;
    return weft_error_none(error);
}

weft_media_type *weft_media_type_retain(weft_media_type *media_type)
{
    if (media_type)
        weft_refs_add(&media_type->refs);
    return media_type;
}

void weft_media_type_release(weft_media_type *media_type)
{
    if (!media_type || !weft_refs_drop(&media_type->refs))
        return;
    weft_arena_free(&media_type->arena);
    free(media_type);
}

weft_slice weft_media_type_essence(const weft_media_type *media_type)
{
    return media_type->essence;
}

weft_slice weft_media_type_parameter(const weft_media_type *media_type, weft_slice name)
{
    return weft_parameters_get(media_type->parameters, name);
}
