/*
 * The handshake alternates between two places. Under the lock it only moves bytes between its
 * buffers and the lower transport. A job without the lock does everything that involves OpenSSL.
 */
#include <openssl/err.h>

#include "net/endpoint.h"
#include "net/tls/failure.h"
#include "net/tls/peer.h"
#include "net/tls/stream.h"

#define FLIGHT_SIZE (16 * WEFT_KIB)

/*
 * A context's trust never changes, so the same certificates for the same name get the same verdict
 * until one runs out. Checking their signatures again would be a sixth of the handshake.
 */
static weft_error *identify(weft_tls_stream *stream, X509_STORE_CTX *store, weft_peer **peer)
{
    weft_tls_context *context = stream->context;
    weft_fingerprint fingerprint;
    if (!weft_peer_fingerprint(store, &fingerprint))
        return weft_error_nomem();
    weft_peer *known =
        weft_sessions_find_verdict(&context->sessions, stream->host, stream->port, &fingerprint);
    if (known && !weft_peer_expired(known, stream->started_at)) {
        *peer = known;
        return NULL;
    }
    weft_peer_release(known);

    X509_STORE_CTX_set_time(store, 0, (time_t)(stream->started_at / 1000));
    weft_error *error = weft_peer_verify(store, stream->host, !context->settings.skip_verify, peer);
    if (!error)
        weft_sessions_put_verdict(&context->sessions, stream->host, stream->port, &fingerprint,
                                  *peer);
    return error;
}

static int check_peer(X509_STORE_CTX *store, void *unused)
{
    (void)unused;
    SSL *ssl = X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx());
    weft_tls_stream *stream = SSL_get_app_data(ssl);
    weft_peer *peer = NULL;
    weft_error *error = identify(stream, store, &peer);
    if (!error && !weft_peer_passes_pins(peer, stream->pins)) {
        error = weft_peer_pin_error(peer, stream->host);
        X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
    }
    if (error) {
        weft_peer_release(peer);
        weft_error_keep_first(&stream->failure, error);
        return 0;
    }
    weft_peer_release(stream->peer);
    stream->peer = peer;
    return 1;
}

/* A resumed session shows no certificates, and rests on those that were verified for it. */
static weft_peer *peer_of(const weft_tls_stream *stream)
{
    return SSL_session_reused(stream->ssl) ? stream->offered.peer : stream->peer;
}

static int keep_session(SSL *ssl, SSL_SESSION *ticket)
{
    weft_tls_stream *stream = SSL_get_app_data(ssl);
    /* OpenSSL spoils the original if this connection ends abruptly. */
    SSL_SESSION *copy = peer_of(stream) ? SSL_SESSION_dup(ticket) : NULL;
    if (copy)
        weft_sessions_put(&stream->context->sessions, stream->host, stream->port,
                          (weft_session){copy, weft_peer_retain(peer_of(stream))});
    return 0;
}

void weft_tls_set_callbacks(SSL_CTX *ssl, bool resume)
{
    SSL_CTX_set_verify(ssl, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_cert_verify_callback(ssl, check_peer, NULL);
    SSL_CTX_set_session_cache_mode(ssl, resume
                                            ? SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL |
                                                  SSL_SESS_CACHE_NO_AUTO_CLEAR
                                            : SSL_SESS_CACHE_OFF);
    SSL_CTX_sess_set_new_cb(ssl, keep_session);
}

/* Trust and name are the same as when the session was made. Pins and the date may not be. */
static bool offer_session(weft_tls_stream *stream)
{
    weft_session session =
        weft_sessions_take(&stream->context->sessions, stream->host, stream->port);
    if (!session.ticket || weft_peer_expired(session.peer, stream->started_at) ||
        !weft_peer_passes_pins(session.peer, stream->pins)) {
        weft_session_free(session);
        return true;
    }
    stream->offered = session;
    return SSL_set_session(stream->ssl, session.ticket);
}

static bool set_server_name(weft_tls_stream *stream)
{
    /* RFC 6066 section 3 allows neither an address nor a final dot. */
    weft_endpoint address;
    weft_slice name = weft_host_without_dot(stream->host);
    char text[TLSEXT_MAXLEN_host_name + 1];
    if (weft_endpoint_parse(name, &address) || name.length >= sizeof text)
        return true;
    weft_slice_copy_to(text, name);
    return SSL_set_tlsext_host_name(stream->ssl, text);
}

static bool offer_protocols(weft_tls_stream *stream)
{
    weft_slice list =
        stream->offer_http_2 ? WEFT_TEXT("\2h2\10http/1.1") : WEFT_TEXT("\10http/1.1");
    return SSL_set_alpn_protos(stream->ssl, (const unsigned char *)list.data,
                               (unsigned)list.length) == 0;
}

static weft_error *prepare(weft_tls_stream *stream)
{
    weft_error *error = weft_tls_context_load(stream->context);
    if (error)
        return error;
    stream->ssl = SSL_new(stream->context->ssl);
    BIO *bio = stream->ssl ? BIO_new(stream->context->bio_method) : NULL;
    if (bio) {
        BIO_set_data(bio, stream);
        BIO_set_init(bio, 1);
        SSL_set_bio(stream->ssl, bio, bio);
        SSL_set_connect_state(stream->ssl);
    }
    if (bio && SSL_set_app_data(stream->ssl, stream) && set_server_name(stream) &&
        offer_protocols(stream) && offer_session(stream))
        return NULL;
    return weft_tls_failure(WEFT_ERR_TLS, "could not start TLS with %s", stream->host.data);
}

/* Without the lock. True once the handshake has ended, well or badly. */
static bool compute(weft_tls_stream *stream)
{
    if (!stream->ssl && (stream->failure = prepare(stream)))
        return true;
    ERR_clear_error();
    int result = SSL_do_handshake(stream->ssl);
    if (result != 1 && SSL_get_error(stream->ssl, result) == SSL_ERROR_WANT_READ)
        return false;

    if (result != 1)
        weft_error_keep_first(
            &stream->failure,
            weft_tls_failure(WEFT_ERR_TLS, "the TLS handshake with %s failed", stream->host.data));
    else if (!peer_of(stream))
        stream->failure =
            weft_error_format(WEFT_ERR_CERTIFICATE, "%s showed no certificate", stream->host.data);
    else if (SSL_session_reused(stream->ssl) && SSL_version(stream->ssl) == TLS1_2_VERSION)
        keep_session(stream->ssl, SSL_get_session(stream->ssl)); /* No new one replaces it. */
    return true;
}

static void conclude(weft_tls_stream *stream)
{
    if (stream->failure)
        stream->lower->on_ready = NULL;
    else
        weft_tls_establish(stream);
    stream->transport.on_ready(stream->transport.owner);
}

static void start_job(weft_tls_stream *stream)
{
    weft_loop *loop = weft_loop_retain(stream->loop);
    stream->busy = true;
    /* With nothing else in flight this thread would only wait, so it spares the hand-off. */
    if (loop->exchanges == 0 || !weft_workers_submit(&loop->handshakes, &stream->job))
        weft_defer(&stream->job);
}

/* Takes `cause`, which is NULL for an orderly end. */
static weft_error *interruption(const weft_tls_stream *stream, weft_error *cause)
{
    if (cause && cause->kind != WEFT_ERR_CONNECTION_LOST)
        return cause;
    weft_error *error = weft_error_format(
        WEFT_ERR_TLS, "%s closed the connection during the TLS handshake", stream->host.data);
    if (cause)
        error = weft_error_with_cause(error, cause->cause, cause->cause_code);
    weft_error_release(cause);
    return error;
}

static void exchange_flights(void *owner)
{
    weft_tls_stream *stream = owner;
    if (stream->busy)
        return;
    /* If this fails, so will the read, perhaps after an alert that says why. */
    weft_tls_flush(stream);

    size_t count = 0;
    weft_error *error = NULL;
    char *room = weft_buffer_reserve(&stream->unread, FLIGHT_SIZE);
    weft_status status =
        room ? stream->lower->ops->read(stream->lower, room, FLIGHT_SIZE, &count, &error)
             : weft_error_report(&error, weft_error_nomem());
    if (status == WEFT_OK) {
        stream->input = (weft_slice){room, count};
        start_job(stream);
    } else if (status != WEFT_AGAIN) {
        stream->failure = interruption(stream, error);
        conclude(stream);
    }
}

static void run_job(weft_job *job)
{
    weft_tls_stream *stream = WEFT_OWNER(job, weft_tls_stream, job);
    weft_loop *loop = stream->loop;
    bool ended = compute(stream);

    weft_loop_lock(loop);
    stream->busy = false;
    if (!stream->lower)
        weft_tls_stream_free(stream);
    else if (ended)
        conclude(stream);
    else
        exchange_flights(stream);
    weft_loop_unlock(loop);
    weft_loop_release(loop);
}

weft_transport *weft_tls_connect(weft_loop *loop, weft_transport *lower, const weft_tls_plan *plan)
{
    weft_tls_stream *stream = malloc(sizeof *stream + plan->host.length + plan->pins.length + 2);
    if (!stream) {
        lower->ops->close(lower);
        return NULL;
    }
    *stream = (weft_tls_stream){
        .transport.ops = &weft_tls_ops,
        .loop = loop,
        .lower = lower,
        .scratch = plan->scratch,
        .job.run = run_job,
        .handshaking = true,
        .output = &stream->unsent,
        .context = weft_tls_context_retain(plan->context),
        .started_at = weft_loop_wall_time(loop),
        .offer_http_2 = plan->offer_http_2,
        .port = plan->port,
    };
    stream->host = weft_slice_copy_to(stream->text, plan->host);
    stream->pins = weft_slice_copy_to(stream->text + plan->host.length + 1, plan->pins);
    lower->on_ready = exchange_flights;
    lower->owner = stream;
    start_job(stream);
    return &stream->transport;
}

weft_error *weft_tls_outcome(weft_transport *transport, weft_handshake *handshake,
                             weft_protocol *protocol)
{
    weft_tls_stream *stream = WEFT_OWNER(transport, weft_tls_stream, transport);
    if (stream->failure)
        return weft_error_retain(stream->failure);
    *handshake = (weft_handshake){
        .version = SSL_version(stream->ssl) == TLS1_2_VERSION ? WEFT_TLS_1_2 : WEFT_TLS_1_3,
        .resumed = SSL_session_reused(stream->ssl),
        .cipher = SSL_CIPHER_standard_name(SSL_get_current_cipher(stream->ssl)),
        .peer = peer_of(stream),
    };
    const unsigned char *name = NULL;
    unsigned length = 0;
    SSL_get0_alpn_selected(stream->ssl, &name, &length);
    bool http_2 = weft_slice_equal((weft_slice){(const char *)name, length}, WEFT_TEXT("h2"));
    *protocol = http_2 && stream->offer_http_2 ? WEFT_HTTP_2 : WEFT_HTTP_1_1;
    return NULL;
}
