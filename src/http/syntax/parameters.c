#include "http/syntax/parameters.h"

weft_slice weft_take_token(weft_slice *text)
{
    size_t length = 0;
    while (length < text->length && weft_is_token_char(text->data[length]))
        length++;
    return weft_slice_take(text, length);
}

weft_slice weft_take_quoted(weft_slice *text)
{
    if (!weft_slice_starts_with(*text, WEFT_TEXT("\"")))
        return WEFT_ABSENT;
    for (size_t i = 1; i < text->length; i += text->data[i] == '\\' ? 2 : 1)
        if (text->data[i] == '"')
            return weft_slice_take(text, i + 1);
    return WEFT_ABSENT;
}

weft_slice weft_copy_lower(weft_arena *arena, weft_slice text)
{
    char *copy = weft_arena_alloc(arena, text.length + 1);
    if (!copy)
        return WEFT_ABSENT;
    for (size_t i = 0; i < text.length; i++)
        copy[i] = weft_to_lower(text.data[i]);
    copy[text.length] = '\0';
    return (weft_slice){copy, text.length};
}

static weft_slice unquote_to(char *to, weft_slice quoted)
{
    size_t length = 0;
    for (size_t i = 1; i + 1 < quoted.length; i++) {
        i += quoted.data[i] == '\\';
        to[length++] = quoted.data[i];
    }
    to[length] = '\0';
    return (weft_slice){to, length};
}

bool weft_parameters_add(weft_parameter **list, weft_arena *arena, weft_slice name,
                         weft_slice value)
{
    weft_parameter *added = weft_arena_alloc(arena, sizeof *added + name.length + value.length + 2);
    if (!added)
        return false;
    char *text = (char *)(added + 1);
    added->previous = *list;
    added->name = weft_slice_copy_to(text, name);
    text += name.length + 1;
    added->value = weft_slice_starts_with(value, WEFT_TEXT("\"")) ? unquote_to(text, value)
                                                                  : weft_slice_copy_to(text, value);
    *list = added;
    return true;
}

weft_slice weft_parameters_get(const weft_parameter *list, weft_slice name)
{
    weft_slice value = WEFT_ABSENT;
    for (; list; list = list->previous)
        if (weft_slice_equal_nocase(list->name, name))
            value = list->value;
    return value;
}
