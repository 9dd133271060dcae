#include "cli/settings.h"

#include "cli/address.h"
#include "cli/console.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_limits(const options *given, weft_client_builder *builder)
{
    weft_client_builder_set_public_only(builder,
                                        given->public_only); /* It has limits of its own. */
    if (given->max_time > 0)
        weft_client_builder_set_call_timeout(builder, given->max_time);
    if (given->max_body_bytes >= 0)
        weft_client_builder_set_max_response_bytes(builder, (uint64_t)given->max_body_bytes);
    weft_client_builder_set_connect_timeout(builder, given->connect_timeout);
    weft_client_builder_set_read_timeout(builder, 0);
    weft_client_builder_set_write_timeout(builder, 0);

    weft_client_builder_set_follow_redirects(builder, given->follow);
    weft_client_builder_set_follow_insecure_redirects(builder, given->follow);
    bool limited = given->max_redirects >= 0 && given->max_redirects < UINT32_MAX;
    if (given->follow)
        weft_client_builder_set_max_follow_ups(builder, limited ? (uint32_t)given->max_redirects
                                                                : UINT32_MAX);
}

/* The waits are curl's: from a second up to ten minutes. */
static void set_retries(const options *given, weft_client_builder *builder)
{
    uint32_t retries = given->retries < UINT32_MAX ? (uint32_t)given->retries : UINT32_MAX;
    weft_client_builder_set_backoff(builder, retries, 1000, 600 * 1000,
                                    retries > 100 ? retries : 100);
}

static void set_resolver(const options *given, weft_client_builder *builder)
{
    if (given->doh_url && given->doh_url[0])
        weft_client_builder_set_doh(builder, weft_str(given->doh_url), (weft_slice){0},
                                    WEFT_DOH_POST | WEFT_DOH_PRIVATE_NAMES);
}

static void set_transport(const options *given, weft_client_builder *builder)
{
    weft_client_builder_set_protocols(builder, given->protocols);
    weft_client_builder_set_ip_version(builder, given->ip_version);
    weft_client_builder_set_unix_socket(builder, weft_str(given->unix_socket));
    const char *key_log = getenv("SSLKEYLOGFILE");
    if (key_log && key_log[0])
        weft_client_builder_set_key_log_file(builder, weft_str(key_log));
}

/* [+]HOST:PORT:ADDRESS[,ADDRESS]..., where IPv6 addresses may have brackets. */
static void add_override(weft_client_builder *builder, const char *argument)
{
    weft_slice rest = weft_str(argument);
    slice_skip(&rest, "+");
    weft_slice host = slice_split(&rest, ':');
    weft_slice digits = slice_split(&rest, ':');
    char *end = NULL;
    long port = rest.data ? strtol(digits.data, &end, 10) : 0;
    if (port < 1 || port > UINT16_MAX || end != digits.data + digits.length)
        die(EXIT_OPTION_SYNTAX, "--resolve needs HOST:PORT:ADDRESS, not \"%s\"", argument);
    weft_client_builder_add_dns_override(builder, host, (uint16_t)port, rest);
}

static void set_overrides(const options *given, weft_client_builder *builder)
{
    for (size_t i = 0; i < given->resolves.count; i++)
        add_override(builder, given->resolves.items[i].value);
}

static void set_proxy(const options *given, weft_client_builder *builder)
{
    weft_client_builder_set_proxy(builder, weft_str(given->proxy));
    weft_client_builder_set_no_proxy(builder, weft_str(given->no_proxy));
}

static void set_trust(const options *given, weft_client_builder *builder)
{
    weft_client_builder_set_insecure_skip_verify(builder, given->insecure);
    weft_client_builder_set_ca_file(builder, weft_str(given->ca_file));
    weft_client_builder_set_ca_directory(builder, weft_str(given->ca_directory));
    weft_client_builder_set_proxy_ca_file(builder, weft_str(given->proxy_ca_file));
}

/* FILE[:PASSWORD], where "\:" is a colon of the file's name. */
static void set_identity(const options *given, weft_client_builder *builder)
{
    if (!given->certificate)
        return;
    text path = {0};
    const char *next = given->certificate;
    for (; *next && *next != ':'; next++) {
        next += next[0] == '\\' && (next[1] == ':' || next[1] == '\\');
        text_add(&path, (weft_slice){next, 1});
    }
    weft_client_builder_set_client_certificate_file(
        builder, text_slice(&path), weft_str(given->key), weft_str(*next ? next + 1 : NULL));
    text_free(&path);
}

static void set_pins(const options *given, weft_client_builder *builder)
{
    weft_slice every_host = weft_str("**");
    weft_slice pins = weft_str(given->pins);
    if (pins.data && strncmp(pins.data, "sha256//", strlen("sha256//")) != 0) {
        weft_client_builder_add_pin_file(builder, every_host, pins);
        return;
    }
    while (pins.data)
        weft_client_builder_add_pin(builder, every_host, slice_split(&pins, ';'));
}

/* Each group's failure has an exit code of its own. */
static const struct {
    void (*apply)(const options *given, weft_client_builder *builder);
    exit_code failure;
} groups[] = {
    {set_limits, EXIT_USAGE},
    {set_retries, EXIT_USAGE},
    {set_resolver, EXIT_URL},
    {set_transport, EXIT_USAGE},
    {set_overrides, EXIT_OPTION_SYNTAX},
    {set_proxy, EXIT_PROXY_NAME},
    {set_trust, EXIT_CA_FILE},
    {set_identity, EXIT_CLIENT_CERTIFICATE},
    {set_pins, EXIT_PIN},
};

/* Splits USER:PASSWORD, and asks on the terminal for a password that was left out. */
static weft_slice split_login(const char *login, const char *prompt, weft_slice *password)
{
    *password = weft_str(login);
    weft_slice user = slice_split(password, ':');
    if (!password->data)
        *password = weft_str(getpass(prompt));
    if (!password->data)
        die(EXIT_USAGE, "no password was given for %s", login);
    return user;
}

/* The login is for the origins of the URLs that were typed, not for those that they lead to. */
static void set_login(const options *given, weft_client_builder *builder)
{
    weft_slice password;
    weft_slice user = split_login(given->user, "Password: ", &password);
    weft_url *previous = NULL;
    for (size_t i = 0; i < given->urls.count; i++) {
        outcome ignored = {0}; /* The URL's own transfer reports it. */
        weft_url *url = address_parse(given->urls.items[i].value, &ignored);
        free(ignored.message);
        if (url && !(previous && address_same_origin(url, previous)))
            weft_client_builder_add_basic_credentials(builder, weft_url_text(url), user, password);
        weft_url_release(previous);
        previous = url;
    }
    weft_url_release(previous);
}

static void set_proxy_login(const options *given, weft_client_builder *builder)
{
    weft_slice password;
    weft_slice user = split_login(given->proxy_user, "Proxy password: ", &password);
    weft_client_builder_set_proxy_credentials(builder, user, password);
}

/* A builder does not say which setter failed, so each group is tried alone. */
static void die_of_failing_group(const options *given)
{
    for (size_t i = 0; i < COUNT(groups); i++) {
        weft_client *client;
        weft_error *error;
        weft_client_builder *builder = weft_client_builder_new(NULL);
        groups[i].apply(given, builder);
        if (weft_client_builder_build(builder, &client, &error) != WEFT_OK)
            die(groups[i].failure, "%s", weft_error_message(error));
        weft_client_release(client);
    }
}

weft_client *settings_build(const options *given, weft_client_builder *builder)
{
    for (size_t i = 0; i < COUNT(groups); i++)
        groups[i].apply(given, builder);
    if (given->user)
        set_login(given, builder);
    if (given->proxy_user)
        set_proxy_login(given, builder);

    weft_client *client;
    weft_error *error;
    weft_status status = weft_client_builder_build(builder, &client, &error);
    if (status != WEFT_OK && exit_code_of(error) != EXIT_RESOURCES)
        die_of_failing_group(given);
    require(status, &error);
    return client;
}
