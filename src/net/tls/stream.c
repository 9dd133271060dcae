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

static int bio_read(BIO *bio, char *buffer, size_t capacity, size_t *count)
{
    weft_tls_stream *stream = BIO_get_data(bio);
    weft_slice bytes = weft_slice_take(&stream->input, capacity);
    *count = bytes.length;
    if (bytes.length == 0) {
        BIO_set_retry_read(bio);
        return 0;
    }
    memcpy(buffer, bytes.data, bytes.length);
    return 1;
}

static void send_records(weft_tls_stream *stream, weft_slice *records)
{
    weft_transport *lower = stream->lower;
    if (!stream->write_failure)
        stream->blocked = lower->ops->write(lower, records, &stream->write_failure) == WEFT_AGAIN;
}

/* Keeps what cannot be sent now. False without memory. */
static bool send_or_keep(weft_tls_stream *stream, weft_slice records)
{
    if (weft_buffer_length(&stream->unsent) == 0)
        send_records(stream, &records);
    return records.length == 0 || stream->write_failure ||
           weft_buffer_append(&stream->unsent, records);
}

/* Never asks for a retry, so OpenSSL never holds on to a caller's bytes. */
static int bio_write(BIO *bio, const char *data, size_t length, size_t *count)
{
    weft_tls_stream *stream = BIO_get_data(bio);
    weft_slice records = {data, length};
    bool kept = stream->output ? weft_buffer_append(stream->output, records)
                               : send_or_keep(stream, records);
    if (!kept) {
        BIO_clear_retry_flags(bio);
        ERR_raise(ERR_LIB_BIO, ERR_R_MALLOC_FAILURE);
    }
    *count = kept ? length : 0;
    return kept;
}

static long bio_control(BIO *bio, int command, long number, void *pointer)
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
    if (ERR_peek_error())
        ERR_clear_error();
}

void weft_tls_flush(weft_tls_stream *stream)
{
    weft_slice records = weft_buffer_slice(&stream->unsent);
    if (records.length == 0 && !stream->blocked)
        return;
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

/* Refills `input`, asking for about enough to yield `wanted` bytes. False if nothing came. */
static bool receive(weft_tls_stream *stream, size_t wanted)
{
    weft_transport *lower = stream->lower;
    if (lower->ops->borrow && (stream->input = lower->ops->borrow(lower)).length > 0)
        return true;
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

static size_t decrypt(weft_tls_stream *stream, char *buffer, size_t capacity)
{
    size_t count = 0;
    clear_stale_errors();
    if (SSL_read_ex(stream->ssl, buffer, capacity, &count))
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

static weft_status tls_read(weft_transport *transport, char *buffer, size_t capacity, size_t *count,
                            weft_error **error)
{
    weft_tls_stream *stream = stream_of(transport);
    bool lent = false, drained = false;
    size_t filled = 0;
    while (filled < capacity && stream->end == WEFT_OK) {
        if (stream->input.length == 0 && SSL_pending(stream->ssl) == 0) {
            drained = (lent && stream->lower->drained) || !receive(stream, capacity - filled);
            if (drained)
                break;
            lent = true;
        }
        filled += decrypt(stream, buffer + filled, capacity - filled);
    }
    if (lent || stream->input.length == 0)
        keep_unread(stream);
    /* Reading can leave an alert to send. */
    if (weft_buffer_length(&stream->unsent) > 0 && !stream->blocked)
        weft_loop_gather(stream->loop, &stream->flush);

    *count = filled;
    transport->drained = drained && stream->end == WEFT_OK;
    if (filled > 0)
        return WEFT_OK;
    if (stream->failure)
        return weft_error_report(error, weft_error_retain(stream->failure));
    return stream->end == WEFT_END ? WEFT_END : WEFT_AGAIN;
}

static void encrypt_and_send(weft_tls_stream *stream, weft_slice plain)
{
    /* Several records gather for one system call. A lone one needs no copy. */
    weft_buffer *records = NULL;
    if (plain.length > SSL3_RT_MAX_PLAIN_LENGTH || weft_buffer_length(&stream->unsent) > 0) {
        records = stream->scratch;
        weft_buffer_clear(records);
        weft_buffer_append(records, weft_buffer_slice(&stream->unsent));
        weft_buffer_free(&stream->unsent);
    }
    size_t count = 0;
    clear_stale_errors();
    stream->output = records;
    bool encrypted = SSL_write_ex(stream->ssl, plain.data, plain.length, &count);
    stream->output = &stream->unsent;
    if (!encrypted)
        weft_error_keep_first(
            &stream->write_failure,
            weft_tls_failure(WEFT_ERR_TLS, "TLS with %s failed", stream->host.data));
    else if (records && !send_or_keep(stream, weft_buffer_slice(records)))
        stream->write_failure = weft_error_nomem();
}

static weft_status tls_write(weft_transport *transport, weft_slice *bytes, weft_error **error)
{
    weft_tls_stream *stream = stream_of(transport);
    if (stream->end == WEFT_ERR_TLS)
        return weft_error_report(error, weft_error_retain(stream->failure));
    if (stream->blocked || bytes->length == 0)
        weft_tls_flush(stream);
    while (bytes->length > 0 && !stream->blocked && !stream->write_failure)
        encrypt_and_send(stream, weft_slice_take(bytes, MAX_SEND));

    if (stream->write_failure)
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

static void on_lower_ready(void *owner)
{
    weft_tls_stream *stream = owner;
    weft_tls_flush(stream);
    if (stream->transport.on_ready)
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
