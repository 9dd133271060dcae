#include "body/transcript.h"

#include "support/pieces.h"

weft_status transcribe_parts(weft_source *source, weft_slice content_type, weft_buffer *out)
{
    weft_multipart_reader *reader;
    weft_status status = weft_multipart_reader_new(source, content_type, &reader, NULL);
    weft_source_release(source);
    for (weft_source *part; status == WEFT_OK;) {
        status = weft_multipart_reader_next(reader, &part, NULL);
        if (status != WEFT_OK)
            break;
        size_t count;
        const weft_header *headers = weft_multipart_reader_headers(reader, &count);
        for (size_t i = 0; i < count; i++)
            weft_buffer_printf(out, "%s=%s;", headers[i].name.data, headers[i].value.data);
        weft_buffer_append_byte(out, '[');
        if (drain_source(part, out) == WEFT_END)
            weft_buffer_append_byte(out, ']');
        weft_source_release(part);
    }
    weft_multipart_reader_release(reader);
    return status;
}
