/* Reads a multipart body, and writes down what was in it. */
#ifndef WEFT_TESTS_BODY_TRANSCRIPT_H
#define WEFT_TESTS_BODY_TRANSCRIPT_H

#include "base/buffer.h"

/* Appends "Name=value;" for each header and "[content]" for each part. Takes the source. */
weft_status transcribe_parts(weft_source *source, weft_slice content_type, weft_buffer *out);

#endif
