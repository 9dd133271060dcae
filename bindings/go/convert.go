package weft

// #include "shim.h"
import "C"

import (
	"encoding/binary"
	"math"
	"net/http"
	"time"
	"unsafe"
)

// absent is the slice of a value that is missing, as opposed to empty.
var absent C.weft_slice

// lend gives C a view of text for the length of one call.
func lend(text string) C.weft_slice {
	data := unsafe.StringData(text)
	if text == "" {
		data = unsafe.StringData("\x00")
	}
	return C.weft_slice{data: (*C.char)(unsafe.Pointer(data)), length: C.size_t(len(text))}
}

func lendBytes(bytes []byte) C.weft_slice {
	return lend(unsafe.String(unsafe.SliceData(bytes), len(bytes)))
}

// lendOptional is lend for which empty text is absent.
func lendOptional(text string) C.weft_slice {
	if text == "" {
		return absent
	}
	return lend(text)
}

// view is weft's own memory, and lives no longer than the handle that it came from.
func view(slice C.weft_slice) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(slice.data)), slice.length)
}

func text(slice C.weft_slice) string { return string(view(slice)) }

func texts(first *C.weft_slice, count C.size_t) []string {
	result := make([]string, count)
	for i, slice := range unsafe.Slice(first, count) {
		result[i] = text(slice)
	}
	return result
}

func clamp(count int) C.uint32_t {
	return C.uint32_t(min(uint64(max(count, 0)), math.MaxUint32))
}

// millis rounds up, since 0 means no timeout.
func millis(duration time.Duration) C.uint32_t {
	if duration <= 0 {
		return 0
	}
	return C.uint32_t(min((duration-1)/time.Millisecond+1, math.MaxUint32))
}

// packed is a list in the form that shim.h describes.
type packed []byte

func (p packed) length(length uint32) packed { return binary.NativeEndian.AppendUint32(p, length) }

func (p packed) item(text string) packed { return append(p.length(uint32(len(text))), text...) }

func (p packed) absent() packed { return p.length(C.WEFTGO_ABSENT) }

func (p packed) field(name string, values ...string) packed {
	for _, value := range values {
		p = p.item(name).item(value)
	}
	return p
}

func packHeader(header http.Header) (p packed) {
	for name, values := range header {
		p = p.field(name, values...)
	}
	return p
}

// goHeader copies fields with one allocation for all their text and one for all their values.
func goHeader(first *C.weft_header, count C.size_t) http.Header {
	fields := unsafe.Slice(first, count)
	size := 0
	for i := range fields {
		size += int(fields[i].name.length + fields[i].value.length)
	}
	block := make([]byte, size)
	values := make([]string, len(fields))
	header := make(http.Header, len(fields))
	for i := range fields {
		name := block[:copy(block, view(fields[i].name))]
		canonicalize(name)
		block = block[len(name):]
		value := block[:copy(block, view(fields[i].value))]
		block = block[len(value):]

		key := unsafe.String(unsafe.SliceData(name), len(name))
		values[i] = unsafe.String(unsafe.SliceData(value), len(value))
		if earlier, found := header[key]; found {
			header[key] = append(earlier, values[i])
		} else {
			header[key] = values[i : i+1 : i+1]
		}
	}
	return header
}

// canonicalize is [http.CanonicalHeaderKey] in place, for a name that weft has checked.
func canonicalize(name []byte) {
	upper := true
	for i, c := range name {
		if upper && 'a' <= c && c <= 'z' || !upper && 'A' <= c && c <= 'Z' {
			name[i] = c ^ ('a' - 'A')
		}
		upper = c == '-'
	}
}

func bit(set bool, value C.uint32_t) C.uint32_t {
	if set {
		return value
	}
	return 0
}
