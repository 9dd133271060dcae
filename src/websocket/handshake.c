#include "websocket/handshake.h"

#include "base/openssl.h"

#include <errno.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <unistd.h>

#define EXTENSIONS WEFT_TEXT("Sec-WebSocket-Extensions")
#define PROTOCOL WEFT_TEXT("Sec-WebSocket-Protocol")
#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

enum {
    NONCE_LENGTH = 16,
    KEY_LENGTH = 24
};

static weft_error *add_key(weft_upgrade *upgrade)
{
    unsigned char nonce[NONCE_LENGTH], digest[SHA_DIGEST_LENGTH];
    char key[KEY_LENGTH + sizeof KEY_SUFFIX];
    if (getentropy(nonce, sizeof nonce) != 0)
        return weft_error_errno(WEFT_ERR_SYSTEM, errno, "cannot make a WebSocket key");
    EVP_EncodeBlock((unsigned char *)key, nonce, sizeof nonce);
    weft_slice_copy_to(key + KEY_LENGTH, WEFT_TEXT(KEY_SUFFIX));
    weft_openssl_prepare();
    if (!SHA1((unsigned char *)key, sizeof key - 1, digest))
        return weft_error_format(WEFT_ERR_SYSTEM, "cannot hash the WebSocket key with SHA-1");
    EVP_EncodeBlock((unsigned char *)upgrade->accept, digest, sizeof digest);
    return weft_fields_set_checked(&upgrade->request->fields, WEFT_TEXT("Sec-WebSocket-Key"),
                                   (weft_slice){key, KEY_LENGTH});
}

weft_error *weft_upgrade_init(weft_upgrade *upgrade, weft_request *base, weft_body *frames)
{
    static const weft_header fixed[] = {
        {WEFT_SLICE_OF("Upgrade"), WEFT_SLICE_OF("websocket")},
        {WEFT_SLICE_OF("Connection"), WEFT_SLICE_OF("Upgrade")},
        {WEFT_SLICE_OF("Sec-WebSocket-Version"), WEFT_SLICE_OF("13")},
        {WEFT_SLICE_OF("Sec-WebSocket-Extensions"), WEFT_SLICE_OF(WEFT_DEFLATE_OFFER)},
    };
    if (!weft_request_is(base, WEFT_TEXT("GET")) || base->body)
        return weft_error_format(WEFT_ERR_INVALID, "a WebSocket needs a GET without a body");
    if (weft_fields_get_named(&base->fields, EXTENSIONS).data)
        return weft_error_format(WEFT_ERR_INVALID, "only weft may set Sec-WebSocket-Extensions");

    weft_request *request = weft_request_derive(base, 0, WEFT_COUNT(fixed) + 1);
    if (!request)
        return weft_error_nomem();
    upgrade->request = request;
    request->flags &= ~(uint32_t)WEFT_REQUEST_DUPLEX;
    request->flags |= WEFT_REQUEST_UPGRADE | WEFT_REQUEST_LONG_LIVED;
    request->body = weft_body_retain(frames);
    weft_error *error = add_key(upgrade);
    for (size_t i = 0; i < WEFT_COUNT(fixed) && !error; i++)
        error = weft_fields_set_checked(&request->fields, fixed[i].name, fixed[i].value);
    return error;
}

weft_error *weft_upgrade_offer_deflate(weft_upgrade *upgrade, bool offer)
{
    return weft_fields_set_checked(&upgrade->request->fields, EXTENSIONS,
                                   offer ? WEFT_TEXT(WEFT_DEFLATE_OFFER) : WEFT_ABSENT);
}

/* As weft_fields_next_item(), for a field that has no number. */
static bool next_item(const weft_fields *fields, weft_slice name, weft_fields_cursor *cursor,
                      weft_slice *item)
{
    while (!weft_slice_next_item(&cursor->rest, item)) {
        if (cursor->index == fields->count)
            return false;
        const weft_header *header = &fields->items[cursor->index++];
        if (weft_slice_equal_nocase(header->name, name))
            cursor->rest = header->value;
    }
    return true;
}

static bool offers_protocol(const weft_request *request, weft_slice protocol)
{
    weft_fields_cursor cursor = {0};
    for (weft_slice offer; next_item(&request->fields, PROTOCOL, &cursor, &offer);)
        if (weft_slice_equal(offer, protocol))
            return true;
    return false;
}

static weft_error *bad_answer(const char *problem, weft_slice value)
{
    weft_error *error =
        weft_error_format(WEFT_ERR_PROTOCOL, "the server's WebSocket handshake has %s: \"%.*s\"",
                          problem, WEFT_SHOW(value));
    return weft_error_with_phase(error, WEFT_PHASE_RESPONSE_HEADERS);
}

weft_error *weft_upgrade_check(const weft_upgrade *upgrade, const weft_response *response)
{
    const weft_fields *fields = &response->fields;
    if (!weft_fields_has_token(fields, WEFT_FIELD_CONNECTION, WEFT_TEXT("upgrade")))
        return bad_answer("the wrong Connection", weft_fields_get(fields, WEFT_FIELD_CONNECTION));
    weft_slice target = weft_fields_get(fields, WEFT_FIELD_UPGRADE);
    if (!weft_slice_equal_nocase(target, WEFT_TEXT("websocket")))
        return bad_answer("the wrong Upgrade", target);
    weft_slice accept = weft_fields_get_named(fields, WEFT_TEXT("Sec-WebSocket-Accept"));
    if (!weft_slice_equal(accept, weft_str(upgrade->accept)))
        return bad_answer("the wrong Sec-WebSocket-Accept", accept);

    /* An interceptor may have made the offer, so the request that counts is the response's. */
    weft_fields_cursor cursor = {0};
    weft_slice protocol;
    if (next_item(fields, PROTOCOL, &cursor, &protocol) &&
        !offers_protocol(response->request, protocol))
        return bad_answer("a subprotocol that was not offered", protocol);
    if (next_item(fields, PROTOCOL, &cursor, &protocol))
        return bad_answer("a second subprotocol", protocol);
    return NULL;
}

weft_error *weft_upgrade_terms(const weft_upgrade *upgrade, const weft_response *response,
                               weft_deflate_terms *terms)
{
    bool offered = weft_fields_get_named(&upgrade->request->fields, EXTENSIONS).data != NULL;
    weft_fields_cursor cursor = {0};
    for (weft_slice item; next_item(&response->fields, EXTENSIONS, &cursor, &item);)
        if (!offered || !weft_deflate_accept(terms, item))
            return bad_answer("an extension that does not fit the offer", item);
    return NULL;
}
