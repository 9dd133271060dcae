/*
 * Reading and writing records. OpenSSL's own read-ahead moves its whole buffer down after every
 * record, so the reading ahead is done here, and OpenSSL is handed one record at a time.
 */
#include "net/tls/stream.h"

#include <openssl/err.h>

#include "net/tls/failure.h"

#define MAX_RECEIVE (256 * WEFT_KIB)
#define MAX_SEND (128 * WEFT_KIB)
#define RECORD_SIZE (17 * WEFT_KIB)
#define FEW_CONNECTIONS 64

static weft_tls_stream *stream_of(weft_transport *transport)
{
    return WEFT_OWNER(transport, weft_tls_stream, transport);
}

WEFT_HOT static int bio_read(BIO *bio, char *buffer, size_t capacity, size_t *count)
{
    weft_tls_stream *stream = BIO_get_data(bio);
    weft_slice bytes = weft_slice_take(&stream->input, capacity);
    *count = bytes.length;
    if (WEFT_UNLIKELY(bytes.length == 0)) {
        BIO_set_retry_read(bio);
        return 0;
    }
    memcpy(buffer, bytes.data, bytes.length);
    return 1;
}

static void send_records(weft_tls_stream *stream, weft_slice *records)
{
    weft_transport *lower = stream->lower;
    if (WEFT_LIKELY(!stream->write_failure))
        stream->blocked = lower->ops->write(lower, records, &stream->write_failure) == WEFT_AGAIN;
}

/* Never asks for a retry, so OpenSSL never holds on to a caller's bytes. */
WEFT_HOT static int bio_write(BIO *bio, const char *data, size_t length, size_t *count)
{
    weft_tls_stream *stream = BIO_get_data(bio);
    bool kept = weft_buffer_append(stream->output, (weft_slice){data, length});
    if (WEFT_UNLIKELY(!kept)) {
        BIO_clear_retry_flags(bio);
        ERR_raise(ERR_LIB_BIO, ERR_R_MALLOC_FAILURE);
    }
    *count = kept ? length : 0;
    return kept;
}

WEFT_HOT static long bio_control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

BIO_METHOD *weft_tls_bio_method_new(void)
{
    BIO_METHOD *method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "weft");
    if (method) {
        BIO_meth_set_read_ex(method, bio_read);
        BIO_meth_set_write_ex(method, bio_write);
        BIO_meth_set_ctrl(method, bio_control);
    }
    return method;
}

/* The queue is the host program's too, and a stale entry would turn a wait into a failure. */
static void clear_stale_errors(void)
{
    if (WEFT_UNLIKELY(ERR_peek_error()))
        ERR_clear_error();
}

static bool has_unsent(const weft_tls_stream *stream)
{
    return WEFT_UNLIKELY(weft_buffer_length(&stream->unsent) > 0 || stream->blocked);
}

void weft_tls_flush(weft_tls_stream *stream)
{
    if (!has_unsent(stream))
        return;
    weft_slice records = weft_buffer_slice(&stream->unsent);
    send_records(stream, &records);
    if (records.length == 0 || stream->write_failure)
        weft_buffer_free(&stream->unsent);
    else
        weft_buffer_consume(&stream->unsent, weft_buffer_length(&stream->unsent) - records.length);
}

/* Takes `failure`, which is NULL for an orderly end. */
static void end_reading(weft_tls_stream *stream, weft_error *failure)
{
    stream->failure = failure;
    stream->end = failure ? failure->kind : WEFT_END;
}

WEFT_OUT_OF_LINE bool read_lower(weft_tls_stream *stream, size_t wanted)
{
    weft_transport *lower = stream->lower;
    size_t capacity = WEFT_MIN(wanted, MAX_RECEIVE) + RECORD_SIZE, count = 0;
    weft_buffer_clear(stream->scratch);
    char *room = weft_buffer_reserve(stream->scratch, capacity);
    if (!room) {
        end_reading(stream, weft_error_nomem());
        return false;
    }
    weft_error *error = NULL;
    weft_status status = lower->ops->read(lower, room, capacity, &count, &error);
    if (status == WEFT_OK)
        stream->input = (weft_slice){room, count};
    else if (status == WEFT_END)
        end_reading(stream, weft_error_format(WEFT_ERR_CONNECTION_LOST,
                                              "%s closed the connection without ending TLS",
                                              stream->host.data));
    else if (status != WEFT_AGAIN)
        end_reading(stream, error);
    return status == WEFT_OK;
}

/* Refills `input`, asking for about enough to yield `wanted` bytes. False if nothing came. */
static bool receive(weft_tls_stream *stream, size_t wanted)
{
    weft_transport *lower = stream->lower;
    return WEFT_LIKELY(lower->ops->borrow &&
                       (stream->input = lower->ops->borrow(lower)).length > 0) ||
           read_lower(stream, wanted);
}

static bool has_input(const weft_tls_stream *stream)
{
    return WEFT_UNLIKELY(stream->input.length > 0 || stream->pending);
}

static size_t decrypt(weft_tls_stream *stream, char *buffer, size_t capacity)
{
    size_t count = 0;
    clear_stale_errors();
    bool decrypted = SSL_read_ex(stream->ssl, buffer, capacity, &count);
    stream->pending = WEFT_UNLIKELY(count == capacity) && SSL_pending(stream->ssl) > 0;
    if (WEFT_LIKELY(decrypted))
        return count;
    int reason = SSL_get_error(stream->ssl, 0);
    if (reason == SSL_ERROR_ZERO_RETURN)
        end_reading(stream, NULL);
    else if (reason != SSL_ERROR_WANT_READ)
        end_reading(stream,
                    weft_tls_failure(WEFT_ERR_TLS, "TLS with %s failed", stream->host.data));
    return 0;
}

/* Copies what is left of `input` from where it was lent. */
static void keep_unread(weft_tls_stream *stream)
{
    weft_buffer_free(&stream->unread);
    if (stream->input.length > 0 && !weft_buffer_append(&stream->unread, stream->input) &&
        stream->end == WEFT_OK)
        end_reading(stream, weft_error_nomem());
    stream->input = weft_buffer_slice(&stream->unread);
}

WEFT_HOT static weft_status tls_read(weft_transport *transport, char *buffer, size_t capacity,
                                     size_t *count, weft_error **error)
{
    weft_tls_stream *stream = stream_of(transport);
    bool lent = false, drained = false;
    size_t filled = 0;
    while (WEFT_LIKELY(filled < capacity && stream->end == WEFT_OK)) {
        if (!has_input(stream)) {
            drained = !receive(stream, capacity - filled);
            if (WEFT_UNLIKELY(drained))
                break;
            lent = true;
        }
        filled += decrypt(stream, buffer + filled, capacity - filled);
        if (WEFT_LIKELY(!has_input(stream) && lent && stream->lower->drained)) {
            drained = true;
            break;
        }
    }
    if (WEFT_UNLIKELY(stream->input.length > 0 ? lent : stream->unread.memory != NULL))
        keep_unread(stream);
    /* Reading can leave an alert to send. */
    if (WEFT_UNLIKELY(weft_buffer_length(&stream->unsent) > 0 && !stream->blocked))
        weft_loop_gather(stream->loop, &stream->flush);

    *count = filled;
    transport->drained = drained && stream->end == WEFT_OK;
    if (WEFT_LIKELY(filled > 0))
        return WEFT_OK;
    if (stream->failure)
        return weft_error_report(error, weft_error_retain(stream->failure));
    return stream->end == WEFT_END ? WEFT_END : WEFT_AGAIN;
}

/* Writes spare themselves clear_stale_errors(), so only the latest entry is sure to be ours. */
WEFT_RARE static void fail_to_write(weft_tls_stream *stream)
{
    unsigned long code = ERR_peek_last_error();
    ERR_clear_error();
    ERR_raise(ERR_GET_LIB(code), ERR_GET_REASON(code));
    weft_error_keep_first(&stream->write_failure,
                          weft_tls_failure(WEFT_ERR_TLS, "TLS with %s failed", stream->host.data));
}

/* The records gather for one system call, behind any that are still unsent. */
static void encrypt_and_send(weft_tls_stream *stream, weft_slice plain)
{
    weft_buffer *gathered = stream->output = stream->scratch;
    weft_buffer_clear(gathered);
    if (WEFT_UNLIKELY(stream->unsent.memory)) {
        weft_buffer_append(gathered, weft_buffer_slice(&stream->unsent));
        weft_buffer_free(&stream->unsent);
    }
    size_t count = 0;
    bool encrypted = SSL_write_ex(stream->ssl, plain.data, plain.length, &count);
    stream->output = &stream->unsent;
    if (!encrypted) {
        fail_to_write(stream);
        return;
    }
    weft_slice records = weft_buffer_slice(gathered);
    send_records(stream, &records);
    if (WEFT_UNLIKELY(records.length > 0) && !stream->write_failure &&
        !weft_buffer_append(&stream->unsent, records))
        stream->write_failure = weft_error_nomem();
}

WEFT_HOT static weft_status tls_write(weft_transport *transport, weft_slice *bytes,
                                      weft_error **error)
{
    weft_tls_stream *stream = stream_of(transport);
    if (WEFT_UNLIKELY(stream->end == WEFT_ERR_TLS))
        return weft_error_report(error, weft_error_retain(stream->failure));
    if (WEFT_UNLIKELY(stream->blocked || bytes->length == 0))
        weft_tls_flush(stream);
    while (bytes->length > 0 && WEFT_LIKELY(!stream->blocked && !stream->write_failure)) {
        encrypt_and_send(stream, weft_slice_take(bytes, MAX_SEND));
        if (WEFT_LIKELY(bytes->length == 0))
            break;
    }

    if (WEFT_UNLIKELY(stream->write_failure))
        return weft_error_report(error, weft_error_retain(stream->write_failure));
    return stream->blocked ? WEFT_AGAIN : WEFT_OK;
}

static void tls_recheck(weft_transport *transport)
{
    weft_transport *lower = stream_of(transport)->lower;
    lower->ops->recheck(lower);
}

void weft_tls_stream_free(weft_tls_stream *stream)
{
    SSL_free(stream->ssl);
    weft_session_free(stream->offered);
    weft_peer_release(stream->peer);
    weft_buffer_free(&stream->unread);
    weft_buffer_free(&stream->unsent);
    weft_error_release(stream->failure);
    weft_error_release(stream->write_failure);
    weft_tls_context_release(stream->context);
    free(stream);
}

static void say_goodbye(weft_tls_stream *stream)
{
    /* A peer that has closed would answer with a reset. */
    if (!stream->handshaking && stream->end == WEFT_OK && !stream->write_failure &&
        SSL_shutdown(stream->ssl) < 0)
        ERR_clear_error();
    weft_tls_flush(stream);
}

static void tls_close(weft_transport *transport)
{
    weft_tls_stream *stream = stream_of(transport);
    weft_task_cancel(&stream->flush);
    if (!stream->busy)
        say_goodbye(stream);
    stream->lower->ops->close(stream->lower);
    stream->lower = NULL;
    if (!stream->busy)
        weft_tls_stream_free(stream);
}

const weft_transport_ops weft_tls_ops = {tls_read, tls_write, tls_recheck, tls_close};

WEFT_HOT static void on_lower_ready(void *owner)
{
    weft_tls_stream *stream = owner;
    if (has_unsent(stream))
        weft_tls_flush(stream);
    if (WEFT_LIKELY(stream->transport.on_ready))
        stream->transport.on_ready(stream->transport.owner);
}

static void run_flush(weft_task *task)
{
    weft_tls_flush(WEFT_OWNER(task, weft_tls_stream, flush));
}

void weft_tls_establish(weft_tls_stream *stream)
{
    stream->handshaking = false;
    /* Keeping its 34 KiB of buffers spares a connection two allocations for each record. */
    if (stream->loop->watch_count <= FEW_CONNECTIONS)
        SSL_clear_mode(stream->ssl, SSL_MODE_RELEASE_BUFFERS);
    stream->lower->on_ready = on_lower_ready;
    /* The handshake's last message waits for the first request, to share its packet. */
    stream->flush.run = run_flush;
    weft_loop_gather(stream->loop, &stream->flush);
}
