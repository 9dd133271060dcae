#include "cache/range.h"

static bool parse_position(weft_slice text, uint64_t max, uint64_t *position)
{
    return weft_slice_to_decimal(text, max, position) != WEFT_ERR_INVALID;
}

bool weft_range_resolve(const weft_fields *request, uint64_t length, weft_span *span)
{
    weft_fields_cursor cursor = {0};
    weft_slice text, second, unit, first;
    if (length == 0 || !weft_fields_next_item(request, WEFT_FIELD_RANGE, &cursor, &text) ||
        weft_fields_next_item(request, WEFT_FIELD_RANGE, &cursor, &second) ||
        !weft_slice_cut(&text, '=', &unit) || !weft_slice_equal_nocase(unit, WEFT_TEXT("bytes")) ||
        !weft_slice_cut(&text, '-', &first))
        return false;

    if (first.length == 0) {
        if (!parse_position(text, length, &span->length))
            return false;
        span->offset = length - span->length;
        return span->length > 0;
    }
    uint64_t last = length - 1;
    if (!parse_position(first, length, &span->offset) ||
        (text.length > 0 && !parse_position(text, length - 1, &last)) || span->offset > last)
        return false;
    span->length = last - span->offset + 1;
    return true;
}
