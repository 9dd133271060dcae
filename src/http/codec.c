#include "http/exchange.h"

void weft_codec_init(weft_codec *codec, const weft_codec_ops *ops, uint32_t capacity)
{
    *codec = (weft_codec){.ops = ops, .capacity = capacity};
    weft_list_init(&codec->exchanges);
}

void weft_codec_fail_all(weft_codec *codec, weft_error *error)
{
    codec->retired = true;
    for (weft_link *link; (link = weft_list_first(&codec->exchanges));)
        weft_exchange_fail(WEFT_OWNER(link, weft_exchange, link), weft_error_retain(error));
}
