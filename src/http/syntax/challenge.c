/* Challenges, by RFC 9110 section 11.3. Commas part both challenges and their parameters. */
#include "base/buffer.h"
#include "http/response.h"
#include "http/syntax/parameters.h"

typedef struct challenge {
    weft_slice scheme, token;
    weft_parameter *parameters;
} challenge;

/* Immutable once parsed. */
struct weft_challenges {
    weft_refs refs;
    weft_buffer items; /* An array of `challenge`. */
    weft_arena arena;
};

static bool is_token68(weft_slice text)
{
    while (text.length > 0 && text.data[text.length - 1] == '=')
        text.length--;
    for (size_t i = 0; i < text.length; i++) {
        char c = weft_to_lower(text.data[i]);
        if (!weft_is_digit(c) && (c < 'a' || c > 'z') && (c == '\0' || !strchr("-._~+/", c)))
            return false;
    }
    return text.length > 0;
}

/* WEFT_ERR_PROTOCOL unless `text` is one parameter that `to` can take. */
static weft_status add_parameter(weft_challenges *all, challenge *to, weft_slice text)
{
    weft_slice name;
    weft_slice_cut(&text, '=', &name);
    name = weft_slice_trim(name);
    text = weft_slice_trim(text);
    weft_slice value = weft_take_quoted(&text);
    if (!value.data)
        value = weft_take_token(&text);
    if (!to || to->token.data || !weft_slice_is_token(name) || value.length == 0 || text.length > 0)
        return WEFT_ERR_PROTOCOL;
    return weft_parameters_add(&to->parameters, &all->arena, name, value) ? WEFT_OK
                                                                          : WEFT_ERR_NOMEM;
}

/* `item` is a parameter of `*current`, or starts the next challenge. */
static weft_status add_item(weft_challenges *all, challenge **current, weft_slice item)
{
    weft_slice after = item;
    weft_slice scheme = weft_take_token(&after);
    weft_slice rest = weft_slice_trim(after);
    if (weft_slice_starts_with(rest, WEFT_TEXT("=")))
        return add_parameter(all, *current, item);
    if (scheme.length == 0 || (after.length > 0 && !weft_is_blank(after.data[0])))
        return WEFT_ERR_PROTOCOL;

    challenge *added = (void *)weft_buffer_reserve(&all->items, sizeof *added);
    scheme = weft_copy_lower(&all->arena, scheme);
    if (!added || !scheme.data)
        return WEFT_ERR_NOMEM;
    *added = (challenge){.scheme = scheme};
    weft_buffer_commit(&all->items, sizeof *added);
    *current = added;
    if (!is_token68(rest))
        return rest.length > 0 ? add_parameter(all, added, rest) : WEFT_OK;
    added->token = weft_arena_copy(&all->arena, rest);
    return added->token.data ? WEFT_OK : WEFT_ERR_NOMEM;
}

/* False without memory. */
static bool add_line(weft_challenges *all, weft_slice line)
{
    challenge *current = NULL;
    weft_status status = WEFT_OK;
    for (weft_slice item; status == WEFT_OK && weft_slice_next_item(&line, &item);)
        status = add_item(all, &current, item);
    return status != WEFT_ERR_NOMEM;
}

weft_status weft_challenges_parse(const weft_response *response, weft_challenges **challenges)
{
    uint64_t field =
        response->status == 407 ? WEFT_BIT(PROXY_AUTHENTICATE) : WEFT_BIT(WWW_AUTHENTICATE);
    *challenges = NULL;
    weft_challenges *all = malloc(sizeof *all);
    if (!all)
        return WEFT_ERR_NOMEM;
    *all = (weft_challenges){.refs = 1};
    for (uint32_t i = 0; i < response->fields.count; i++) {
        const weft_header *header = &response->fields.items[i];
        if (weft_header_in(header, field) && !add_line(all, header->value)) {
            weft_challenges_release(all);
            return WEFT_ERR_NOMEM;
        }
    }
    *challenges = all;
    return WEFT_OK;
}

weft_challenges *weft_challenges_retain(weft_challenges *challenges)
{
    if (challenges)
        weft_refs_add(&challenges->refs);
    return challenges;
}

void weft_challenges_release(weft_challenges *challenges)
{
    if (!challenges || !weft_refs_drop(&challenges->refs))
        return;
    weft_buffer_free(&challenges->items);
    weft_arena_free(&challenges->arena);
    free(challenges);
}

size_t weft_challenges_count(const weft_challenges *challenges)
{
    return weft_buffer_length(&challenges->items) / sizeof(challenge);
}

static challenge challenge_at(const weft_challenges *challenges, size_t index)
{
    const challenge *items = (const void *)challenges->items.memory;
    return index < weft_challenges_count(challenges) ? items[index] : (challenge){0};
}

weft_slice weft_challenges_scheme(const weft_challenges *challenges, size_t index)
{
    return challenge_at(challenges, index).scheme;
}

weft_slice weft_challenges_token(const weft_challenges *challenges, size_t index)
{
    return challenge_at(challenges, index).token;
}

weft_slice weft_challenges_parameter(const weft_challenges *challenges, size_t index,
                                     weft_slice name)
{
    return weft_parameters_get(challenge_at(challenges, index).parameters, name);
}
