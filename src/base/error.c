#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_LIMIT = 1024
};

#define NOMEM(verdict)                                                                             \
    [verdict] = {.kind = WEFT_ERR_NOMEM, .delivery = (verdict), .message = "out of memory"}

/* One for each verdict, so that running out of memory never makes a sent request look unsent. */
static const weft_error out_of_memory[] = {
    NOMEM(WEFT_DELIVERY_NOT_SENT),
    NOMEM(WEFT_DELIVERY_REFUSED),
    NOMEM(WEFT_DELIVERY_MAYBE_PROCESSED),
};

static weft_error *nomem(weft_delivery delivery)
{
    return (weft_error *)&out_of_memory[delivery];
}

static bool is_static(const weft_error *error)
{
    return atomic_load_explicit(&error->refs, memory_order_relaxed) == 0;
}

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == 0x7f;
}

static weft_error *create(weft_status kind, weft_slice message)
{
    size_t size = message.length + 1;
    for (size_t i = 0; i < message.length; i++)
        size += is_control(message.data[i]) ? 3 : 0;
    weft_error *error = malloc(sizeof *error + size);
    if (!error)
        return weft_error_nomem();
    char *text = (char *)(error + 1);
    *error = (weft_error){.refs = 1, .kind = kind, .message = text};
    for (size_t i = 0; i < message.length; i++) {
        if (is_control(message.data[i]))
            text += snprintf(text, 5, "\\x%02x", (unsigned char)message.data[i]);
        else
            *text++ = message.data[i];
    }
    *text = '\0';
    return error;
}

weft_error *weft_error_nomem(void)
{
    return nomem(WEFT_DELIVERY_NOT_SENT);
}

weft_error *weft_error_forked(void)
{
    static const weft_error forked = {
        .kind = WEFT_ERR_FORKED,
        .delivery = WEFT_DELIVERY_MAYBE_PROCESSED,
        .message = "the client belongs to the parent process; make a new one"};
    return (weft_error *)&forked;
}

weft_error *weft_error_format(weft_status kind, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return create(kind, weft_str(message));
}

weft_error *weft_error_errno(weft_status kind, int code, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    char reason[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return weft_error_with_cause(
        weft_error_format(kind, "%s: %s", message, strerror_r(code, reason, sizeof reason)),
        WEFT_CAUSE_ERRNO, code);
}

weft_error *weft_error_from_status(weft_status kind)
{
    if (kind == WEFT_ERR_NOMEM)
        return weft_error_nomem();
    if (kind == WEFT_ERR_FORKED)
        return weft_error_forked();
    return weft_error_format(kind, "failed with the status %s", weft_status_name(kind));
}

/* The result is the caller's alone, or static. */
static weft_error *unshare(weft_error *error)
{
    if (atomic_load_explicit(&error->refs, memory_order_acquire) <= 1)
        return error;
    weft_error *copy = create(error->kind, weft_str(error->message));
    if (is_static(copy)) {
        copy = nomem(error->delivery);
    } else {
        copy->phase = error->phase;
        copy->delivery = error->delivery;
        copy->cause = error->cause;
        copy->cause_code = error->cause_code;
        copy->recoverable = error->recoverable;
        copy->crowded_out = error->crowded_out;
    }
    weft_error_release(error);
    return copy;
}

weft_error *weft_error_with_cause(weft_error *error, weft_cause cause, int64_t code)
{
    error = unshare(error);
    if (!is_static(error)) {
        error->cause = cause;
        error->cause_code = code;
    }
    return error;
}

weft_error *weft_error_with_phase(weft_error *error, weft_phase phase)
{
    if (error->phase == phase)
        return error;
    error = unshare(error);
    if (!is_static(error))
        error->phase = phase;
    return error;
}

weft_error *weft_error_with_delivery(weft_error *error, weft_delivery delivery)
{
    if (error->delivery == delivery)
        return error;
    error = unshare(error);
    if (is_static(error))
        return nomem(delivery);
    error->delivery = delivery;
    return error;
}

weft_error *weft_error_with_recoverable(weft_error *error, bool recoverable)
{
    if (error->recoverable == recoverable)
        return error;
    error = unshare(error);
    if (!is_static(error))
        error->recoverable = recoverable;
    return error;
}

weft_error *weft_error_with_crowded_out(weft_error *error)
{
    error = unshare(error);
    if (!is_static(error))
        error->crowded_out = true;
    return error;
}

bool weft_status_is_outage(weft_status kind)
{
    switch (kind) {
    case WEFT_ERR_TIMEOUT:
    case WEFT_ERR_DNS:
    case WEFT_ERR_CONNECT:
    case WEFT_ERR_PROXY:
    case WEFT_ERR_TLS:
    case WEFT_ERR_CONNECTION_LOST:
    case WEFT_ERR_STREAM_RESET:
    case WEFT_ERR_TRUNCATED:
        return true;
    default:
        return false;
    }
}

weft_status weft_error_report(weft_error **out, weft_error *error)
{
    weft_status kind = error->kind;
    if (out)
        *out = error;
    else
        weft_error_release(error);
    return kind;
}

weft_status weft_error_new(weft_status kind, weft_slice message, weft_error **error)
{
    *error = NULL;
    if (kind >= 0)
        return WEFT_ERR_INVALID;
    weft_error *made = create(kind, weft_slice_take(&message, MESSAGE_LIMIT));
    if (is_static(made))
        return WEFT_ERR_NOMEM;
    *error = made;
    return WEFT_OK;
}

weft_error *weft_error_retain(weft_error *error)
{
    if (error && !is_static(error))
        weft_refs_add(&error->refs);
    return error;
}

void weft_error_release(weft_error *error)
{
    if (error && !is_static(error) && weft_refs_drop(&error->refs))
        free(error);
}

weft_status weft_error_kind(const weft_error *error)
{
    return error ? error->kind : WEFT_OK;
}

weft_phase weft_error_phase(const weft_error *error)
{
    return error->phase;
}

weft_delivery weft_error_delivery(const weft_error *error)
{
    return error->delivery;
}

weft_cause weft_error_cause(const weft_error *error)
{
    return error->cause;
}

int64_t weft_error_cause_code(const weft_error *error)
{
    return error->cause_code;
}

const char *weft_error_message(const weft_error *error)
{
    return error ? error->message : "no error";
}
