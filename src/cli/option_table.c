#include "cli/option_table.h"

#include <string.h>

#define HEADING(title)                                                                             \
    {                                                                                              \
        .help = (title), .type = OPTION_HEADING                                                    \
    }
#define SETS(type, member) OPTION_##type, offsetof(options, member)

/* clang-format off */
static const option table[] = {
    HEADING("Request"),
    {0,   "url", "URL", "A URL to fetch, as a plain argument is", SETS(LIST, urls)},
    {'X', "request", "METHOD", "Use this method", SETS(STRING, method)},
    {'I', "head", NULL, "Use HEAD, and print the headers", SETS(SWITCH, head)},
    {'H', "header", "'NAME: VALUE'", "Add a header; 'NAME:' removes one", SETS(LIST, headers)},
    {'A', "user-agent", "NAME", "Send this User-Agent", SETS(STRING, user_agent)},
    {'u', "user", "USER:PASSWORD", "Log in with Basic authentication", SETS(STRING, user)},
    {'b', "cookie", "NAME=VALUE|FILE", "Send these cookies", SETS(LIST, cookies)},
    {'c', "cookie-jar", "FILE", "Keep cookies, and save them here", SETS(STRING, cookie_jar)},
    {0,   "compressed", NULL, "Offer and decode gzip, deflate, br and zstd",
          SETS(SWITCH, compressed)},

    HEADING("Request body"),
    {'d', "data", "DATA|@FILE", "POST a form's text", SETS(LIST, data), DATA_TEXT},
    {0,   "data-binary", "DATA|@FILE", "The same, keeping the file's line ends",
          SETS(LIST, data), DATA_BINARY},
    {0,   "data-raw", "DATA", "The same, with no meaning to @", SETS(LIST, data), DATA_RAW},
    {0,   "data-urlencode", "NAME=TEXT", "The same, escaping the text",
          SETS(LIST, data), DATA_URLENCODE},
    {0,   "json", "DATA|@FILE", "POST JSON", SETS(LIST, data), DATA_JSON},
    {'F', "form", "NAME=TEXT|@FILE", "POST a part of a multipart form",
          SETS(LIST, form), FORM_PARSED},
    {0,   "form-string", "NAME=TEXT", "The same, with no meaning to @, < or ;",
          SETS(LIST, form), FORM_LITERAL},
    {'T', "upload-file", "FILE", "PUT a file, or - for standard input", SETS(LIST, uploads)},

    HEADING("Output"),
    {'o', "output", "FILE", "Write one URL's body to this file",
          SETS(LIST, outputs), OUTPUT_NAMED},
    {'O', "remote-name", NULL, "The same, to the file that the URL names",
          SETS(LIST, outputs), OUTPUT_REMOTE_NAME},
    {'i', "include", NULL, "Write the headers before the body", SETS(SWITCH, include)},
    {'f', "fail", NULL, "Fail, with no body, on a status from 400 up", SETS(SWITCH, fail)},
    {'w', "write-out", "FORMAT", "Print facts such as %{http_code} afterwards",
          SETS(STRING, write_out)},
    {'s', "silent", NULL, "Show no progress, warnings or errors", SETS(SWITCH, silent)},
    {'S', "show-error", NULL, "Show errors despite -s", SETS(SWITCH, show_error)},
    {'v', "verbose", NULL, "Show connections and headers", SETS(SWITCH, verbose)},
    {0,   "no-progress-meter", NULL, "Show no progress", SETS(SWITCH, no_progress)},
    {0,   "sse", NULL, "Print server-sent events as lines of JSON", SETS(SWITCH, server_events)},
    {0,   "waterfall", NULL, "Chart each request's time and connection", SETS(SWITCH, waterfall)},
    {0,   "har", "FILE", "Record the run here, for a browser to open", SETS(STRING, har)},

    HEADING("Transfers"),
    {'L', "location", NULL, "Follow redirects", SETS(SWITCH, follow)},
    {0,   "max-redirs", "COUNT", "Follow at most this many (50; -1 for any)",
          SETS(NUMBER, max_redirects), -1},
    {'m', "max-time", "SECONDS", "Time limit for each transfer", SETS(SECONDS, max_time)},
    {0,   "connect-timeout", "SECONDS", "Time limit for connecting (300)",
          SETS(SECONDS, connect_timeout)},
    {0,   "max-filesize", "BYTES", "Size limit for each body", SETS(NUMBER, max_body_bytes)},
    {0,   "retry", "COUNT", "Retry 429, 5xx and failures of the network", SETS(NUMBER, retries)},
    {'Z', "parallel", NULL, "Run the transfers at the same time", SETS(SWITCH, parallel)},
    {0,   "parallel-max", "COUNT", "At most this many at once (50)", SETS(NUMBER, parallel_max)},
    {0,   "cache-dir", "DIRECTORY", "Keep an HTTP cache here", SETS(STRING, cache_directory)},

    HEADING("Connections"),
    {0,   "http1.1", NULL, "Use HTTP/1.1 only",
          SETS(CHOICE, protocols), WEFT_PROTOCOLS_HTTP_1_1},
    {0,   "http2", NULL, "Use HTTP/2 where TLS offers it (the default)",
          SETS(CHOICE, protocols), WEFT_PROTOCOLS_NEGOTIATE},
    {0,   "http2-prior-knowledge", NULL, "Use HTTP/2 for http URLs too",
          SETS(CHOICE, protocols), WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE},
    {'4', "ipv4", NULL, "Use IPv4 only", SETS(CHOICE, ip_version), WEFT_IP_V4},
    {'6', "ipv6", NULL, "Use IPv6 only", SETS(CHOICE, ip_version), WEFT_IP_V6},
    {0,   "resolve", "HOST:PORT:ADDRESS", "Use these addresses, not DNS", SETS(LIST, resolves)},
    {0,   "doh-url", "URL", "Resolve names with DNS over HTTPS", SETS(STRING, doh_url)},
    {0,   "unix-socket", "PATH", "Connect to this Unix socket", SETS(STRING, unix_socket)},
    {'x', "proxy", "URL", "Use this HTTP, HTTPS or SOCKS5 proxy", SETS(STRING, proxy)},
    {'U', "proxy-user", "USER:PASSWORD", "Log in to the proxy", SETS(STRING, proxy_user)},
    {0,   "noproxy", "HOSTS", "Reach these without the proxy", SETS(STRING, no_proxy)},
    {0,   "public-only", NULL, "Refuse loopback, private and special addresses",
          SETS(SWITCH, public_only)},

    HEADING("TLS"),
    {0,   "cacert", "FILE", "Trust the authorities in this file", SETS(STRING, ca_file)},
    {0,   "capath", "DIRECTORY", "Trust those in this directory", SETS(STRING, ca_directory)},
    {0,   "proxy-cacert", "FILE", "Trust these for an HTTPS proxy", SETS(STRING, proxy_ca_file)},
    {'k', "insecure", NULL, "Accept any certificate", SETS(SWITCH, insecure)},
    {'E', "cert", "FILE[:PASSWORD]", "Show this client certificate", SETS(STRING, certificate)},
    {0,   "key", "FILE", "Its private key", SETS(STRING, key)},
    {0,   "pinnedpubkey", "FILE|HASHES", "Require this public key", SETS(STRING, pins)},

    HEADING("Other"),
    {'K', "config", "FILE", "Read more flags from a file, one a line", OPTION_CONFIG},
    {'g', "globoff", NULL, "No effect: [] and {} in URLs are always plain", OPTION_IGNORED},
    {'N', "no-buffer", NULL, "No effect: output is never held back", OPTION_IGNORED},
    {'h', "help", NULL, "Print this help", SETS(SWITCH, help)},
    {'V', "version", NULL, "Print the version", SETS(SWITCH, version)},
};
/* clang-format on */

const option *option_named(weft_slice name)
{
    for (const option *row = table; row < table + COUNT(table); row++) {
        if (row->name && name.length > 0 && row->name[0] == name.data[0] &&
            strncmp(row->name, name.data, name.length) == 0 && row->name[name.length] == '\0')
            return row;
    }
    return NULL;
}

const option *option_lettered(char letter)
{
    for (const option *row = table; row < table + COUNT(table); row++) {
        if (row->letter == letter)
            return row;
    }
    return NULL;
}

void options_describe(text *help)
{
    text_printf(help, "Usage: weft [FLAG...] URL...\n"
                      "Fetches URLs over HTTP/2 or HTTP/1.1. The flags mean what curl's do.\n"
                      "A ws or wss URL sends lines of input, and prints the messages that come.\n");
    for (const option *row = table; row < table + COUNT(table); row++) {
        if (row->type == OPTION_HEADING) {
            text_printf(help, "\n%s:\n", row->help);
            continue;
        }
        const char letter[] = {'-', row->letter, ',', '\0'};
        text_printf(help, " %3s --%s %-*s %s\n", row->letter ? letter : "", row->name,
                    25 - (int)strlen(row->name), row->argument ? row->argument : "", row->help);
    }
}
