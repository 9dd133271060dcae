/* The client's options for trust, client certificates and pins. */
#include "client/network_options.h"
#include "http/body/path.h"

/* Gives the slot a context that nobody else has used, so that it can change. */
static weft_tls_context *own_context(weft_client_builder *builder, weft_tls_context **slot)
{
    if (atomic_load(&(*slot)->refs) == 1 && !(*slot)->ssl)
        return *slot;
    weft_tls_context *copy = weft_tls_context_new(*slot);
    if (!copy) {
        weft_client_builder_fail(builder, weft_error_nomem());
        return NULL;
    }
    weft_tls_context_release(*slot);
    return *slot = copy;
}

static weft_tls_context *edit(weft_client_builder *builder)
{
    weft_network *network = weft_client_builder_network(builder);
    return network ? own_context(builder, &network->tls) : NULL;
}

static void set_in(weft_client_builder *builder, weft_tls_context *context, weft_tls_text which,
                   weft_slice value)
{
    if (context && weft_client_builder_check_text(builder, value, "a TLS path or PEM text") &&
        !weft_tls_context_set(context, which, value))
        weft_client_builder_fail(builder, weft_error_nomem());
}

/* Unsetting what is unset keeps the parent's context, and with it the parent's connections. */
static void set(weft_client_builder *builder, weft_tls_text which, weft_slice value)
{
    weft_network *network = weft_client_builder_network(builder);
    if (network && (value.data || network->tls->settings.texts[which]))
        set_in(builder, edit(builder), which, value);
}

void weft_client_builder_set_ca_file(weft_client_builder *builder, weft_slice path)
{
    set(builder, WEFT_TLS_CA_FILE, path);
}

void weft_client_builder_set_ca_directory(weft_client_builder *builder, weft_slice path)
{
    /* Handshakes read from it, and the working directory may have changed by then. */
    char *absolute = NULL;
    if (path.data)
        weft_client_builder_fail(builder, weft_path_absolute(path, &absolute));
    set(builder, WEFT_TLS_CA_DIRECTORY, weft_str(absolute));
    free(absolute);
}

void weft_client_builder_set_ca_pem(weft_client_builder *builder, weft_slice pem)
{
    set(builder, WEFT_TLS_CA_PEM, pem);
}

void weft_client_builder_set_keep_system_cas(weft_client_builder *builder, bool keep)
{
    weft_tls_context *context = edit(builder);
    if (context)
        context->settings.keep_system_cas = keep;
}

void weft_client_builder_set_proxy_ca_file(weft_client_builder *builder, weft_slice path)
{
    weft_network *network = weft_client_builder_network(builder);
    if (network)
        set_in(builder, own_context(builder, &network->proxy_tls), WEFT_TLS_CA_FILE, path);
}

void weft_client_builder_set_insecure_skip_verify(weft_client_builder *builder, bool skip)
{
    weft_tls_context *context = edit(builder);
    if (context)
        context->settings.skip_verify = skip;
}

static void set_identity(weft_client_builder *builder, weft_slice certificate, weft_slice key,
                         weft_slice password, bool in_files)
{
    weft_tls_context *context = edit(builder);
    set_in(builder, context, WEFT_TLS_CERTIFICATE, certificate);
    set_in(builder, context, WEFT_TLS_KEY, key);
    set_in(builder, context, WEFT_TLS_KEY_PASSWORD, password);
    if (context)
        context->settings.identity_in_files = in_files;
}

void weft_client_builder_set_client_certificate_file(weft_client_builder *builder,
                                                     weft_slice certificate, weft_slice key,
                                                     weft_slice password)
{
    set_identity(builder, certificate, key, password, true);
}

void weft_client_builder_set_client_certificate_pem(weft_client_builder *builder,
                                                    weft_slice certificate, weft_slice key,
                                                    weft_slice password)
{
    set_identity(builder, certificate, key, password, false);
}

static void add_parsed_pin(weft_client_builder *builder, weft_slice pattern, const weft_pin *pin)
{
    weft_network *network = weft_client_builder_network(builder);
    if (!network)
        return;
    if (weft_slice_equal(pattern, WEFT_TEXT("**"))) {
        weft_network_add_pin(network, pattern, WEFT_ABSENT, pin);
        return;
    }
    size_t prefix = weft_slice_starts_with(pattern, WEFT_TEXT("**."))  ? 3
                    : weft_slice_starts_with(pattern, WEFT_TEXT("*.")) ? 2
                                                                       : 0;
    weft_slice wildcard = weft_slice_take(&pattern, prefix);
    weft_url *url = weft_client_builder_parse_host(builder, pattern);
    if (url)
        weft_network_add_pin(network, wildcard, url->host, pin);
    weft_url_release(url);
}

void weft_client_builder_add_pin(weft_client_builder *builder, weft_slice pattern, weft_slice pin)
{
    weft_pin parsed;
    if (weft_pin_parse(pin, &parsed))
        add_parsed_pin(builder, pattern, &parsed);
    else
        weft_client_builder_fail(
            builder, weft_error_format(WEFT_ERR_INVALID,
                                       "\"%.*s\" is not a pin: sha256/ and 44 characters of base64",
                                       WEFT_SHOW(pin)));
}

void weft_client_builder_add_pin_file(weft_client_builder *builder, weft_slice pattern,
                                      weft_slice path)
{
    if (!weft_client_builder_check_text(builder, path, "the pinned key's path"))
        return;
    weft_pin pin;
    char *name = weft_slice_duplicate(path);
    weft_error *error = name ? weft_pin_from_file(name, &pin) : weft_error_nomem();
    free(name);
    if (error)
        weft_client_builder_fail(builder, error);
    else
        add_parsed_pin(builder, pattern, &pin);
}

void weft_client_builder_set_tls_versions(weft_client_builder *builder, weft_tls_version min,
                                          weft_tls_version max)
{
    weft_tls_context *context = edit(builder);
    if (min < WEFT_TLS_1_2 || min > max || max > WEFT_TLS_1_3) {
        weft_client_builder_fail(
            builder,
            weft_error_format(WEFT_ERR_INVALID, "TLS versions must lie from 1.2 up to 1.3"));
    } else if (context) {
        context->settings.min_version = min;
        context->settings.max_version = max;
    }
}

void weft_client_builder_set_tls_ciphers(weft_client_builder *builder, weft_slice tls_1_2,
                                         weft_slice tls_1_3)
{
    set(builder, WEFT_TLS_CIPHERS_1_2, tls_1_2);
    set(builder, WEFT_TLS_CIPHERS_1_3, tls_1_3);
}

void weft_client_builder_set_tls_resumption(weft_client_builder *builder, bool resume)
{
    weft_tls_context *context = edit(builder);
    if (context)
        context->settings.no_resumption = !resume;
}

void weft_client_builder_set_key_log_file(weft_client_builder *builder, weft_slice path)
{
    set(builder, WEFT_TLS_KEY_LOG_FILE, path);
}
