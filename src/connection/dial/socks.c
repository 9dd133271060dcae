#include "connection/dial/socks.h"

#include "net/endpoint.h"

enum {
    SOCKS_VERSION = 5,
    METHOD_NONE = 0,
    METHOD_PASSWORD = 2,
    ADDRESS_IPV4 = 1,
    ADDRESS_NAME = 3,
    ADDRESS_IPV6 = 4
};

static void append_counted(weft_buffer *out, weft_slice text)
{
    weft_buffer_append_byte(out, (char)text.length);
    weft_buffer_append(out, text);
}

weft_error *weft_socks_begin(weft_socks *socks, weft_buffer *out)
{
    if (socks->host.length > UINT8_MAX || socks->username.length > UINT8_MAX ||
        socks->password.length > UINT8_MAX)
        return weft_error_format(WEFT_ERR_PROXY,
                                 "SOCKS5 takes at most 255 bytes of host, username or password");
    weft_buffer_append(out, socks->username.data ? WEFT_TEXT("\5\2\0\2") : WEFT_TEXT("\5\1\0"));
    return NULL;
}

size_t weft_socks_wanted(const weft_socks *socks)
{
    size_t length = 2;
    if (socks->awaiting == WEFT_SOCKS_CONNECTION && socks->received >= 5) {
        uint8_t type = socks->reply[3];
        length = 6 + (type == ADDRESS_IPV4 ? 4 : type == ADDRESS_IPV6 ? 16 : 1U + socks->reply[4]);
    } else if (socks->awaiting == WEFT_SOCKS_CONNECTION && socks->received >= 2) {
        length = 5;
    }
    return length - socks->received;
}

static weft_status refuse(weft_error **error, const char *why)
{
    return weft_error_report(error, weft_error_format(WEFT_ERR_PROXY, "%s", why));
}

static weft_status request_connection(weft_socks *socks, weft_buffer *out)
{
    weft_buffer_append(out, WEFT_TEXT("\5\1\0"));
    weft_endpoint address;
    if (weft_endpoint_parse(socks->host, &address)) {
        weft_buffer_append_byte(out,
                                address.any.sa_family == AF_INET ? ADDRESS_IPV4 : ADDRESS_IPV6);
        weft_buffer_append(out, weft_endpoint_bytes(&address));
    } else {
        weft_buffer_append_byte(out, ADDRESS_NAME);
        append_counted(out, socks->host);
    }
    weft_buffer_append_byte(out, (char)(socks->port >> 8));
    weft_buffer_append_byte(out, (char)socks->port);
    socks->awaiting = WEFT_SOCKS_CONNECTION;
    socks->received = 0;
    return WEFT_AGAIN;
}

static weft_status on_method(weft_socks *socks, weft_buffer *out, weft_error **error)
{
    if (socks->reply[1] == METHOD_NONE)
        return request_connection(socks, out);
    if (!socks->username.data)
        return refuse(error, "it requires authentication");
    if (socks->reply[1] != METHOD_PASSWORD)
        return refuse(error, "it does not accept a username and password");
    weft_buffer_append_byte(out, 1);
    append_counted(out, socks->username);
    append_counted(out, socks->password);
    socks->awaiting = WEFT_SOCKS_AUTHENTICATION;
    socks->received = 0;
    return WEFT_AGAIN;
}

static weft_status on_connection(const weft_socks *socks, weft_error **error)
{
    static const char *const reasons[] = {
        [1] = "it reported a general failure",
        [2] = "its rules forbid the connection",
        [3] = "it found the network unreachable",
        [4] = "it found the host unreachable",
        [5] = "the host refused its connection",
        [6] = "its connection timed out",
        [7] = "it does not support making connections",
        [8] = "it does not support the address type",
    };
    uint8_t code = socks->reply[1], type = socks->reply[3];
    if (code != 0)
        return refuse(error, code < WEFT_COUNT(reasons) ? reasons[code] : reasons[1]);
    if (socks->received >= 5 && type != ADDRESS_IPV4 && type != ADDRESS_NAME &&
        type != ADDRESS_IPV6)
        return refuse(error, "its reply has an unknown address type");
    return weft_socks_wanted(socks) == 0 ? WEFT_OK : WEFT_AGAIN;
}

static weft_status on_reply(weft_socks *socks, weft_buffer *out, weft_error **error)
{
    /* Servers disagree about the version byte of this one reply. */
    if (socks->awaiting == WEFT_SOCKS_AUTHENTICATION)
        return socks->reply[1] == 0 ? request_connection(socks, out)
                                    : refuse(error, "it rejected the username and password");
    if (socks->reply[0] != SOCKS_VERSION)
        return refuse(error, "its reply is not SOCKS5");
    return socks->awaiting == WEFT_SOCKS_METHOD ? on_method(socks, out, error)
                                                : on_connection(socks, error);
}

weft_status weft_socks_receive(weft_socks *socks, weft_slice *in, weft_buffer *out,
                               weft_error **error)
{
    weft_status status = WEFT_AGAIN;
    while (status == WEFT_AGAIN && in->length > 0) {
        size_t wanted = weft_socks_wanted(socks);
        weft_slice part = weft_slice_take(in, wanted);
        memcpy(socks->reply + socks->received, part.data, part.length);
        socks->received += part.length;
        if (part.length == wanted)
            status = on_reply(socks, out, error);
    }
    return status;
}
