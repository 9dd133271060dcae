#include "support/fields.h"

bool next_field(weft_slice *lines, weft_slice *name, weft_slice *value)
{
    if (lines->length == 0)
        return false;
    weft_slice_cut(lines, '\n', value);
    value->length -= value->length > 0 && value->data[value->length - 1] == '\r';
    /* The first byte may be the colon of a pseudo-header. */
    weft_slice first = weft_slice_take(value, 1);
    weft_slice_cut(value, ':', name);
    *name = (weft_slice){first.data, first.length + name->length};
    *value = weft_slice_trim(*value);
    return true;
}

weft_slice find_field(const char *lines, const char *name)
{
    weft_slice rest = weft_str(lines), found, value;
    while (next_field(&rest, &found, &value))
        if (weft_slice_equal_nocase(found, weft_str(name)))
            return value.data ? value : WEFT_TEXT("");
    return WEFT_ABSENT;
}
