#include "websocket/peer.h"

#include <openssl/sha.h>

static weft_slice handshake(const test_request *request, const peer_script *script)
{
    const char *keyed = scratch_printf("%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
                                       scratch_copy(recorded_header(request, "Sec-WebSocket-Key")));
    unsigned char digest[SHA_DIGEST_LENGTH];
    SHA1((const unsigned char *)keyed, strlen(keyed), digest);
    weft_buffer accept = {0}, out = {0};
    weft_buffer_append_base64(&accept, (weft_slice){(char *)digest, sizeof digest});
    weft_buffer_printf(&out, "HTTP/1.1 101 Switching Protocols\r\n");
    weft_buffer_printf(&out,
                       script->head ? script->head
                                    : "Connection: upgrade\r\nUpgrade: WebSocket\r\n"
                                      "Sec-WebSocket-Accept: %s\r\n",
                       scratch_keep(&accept).data);
    weft_buffer_printf(&out, "%s\r\n", script->headers ? script->headers : "");
    weft_buffer_append(&out, script->greeting);
    return scratch_keep(&out);
}

static bool read_number(test_wire *wire, size_t size, uint64_t *number)
{
    weft_slice bytes = wire_read_exactly(wire, size);
    *number = 0;
    for (size_t i = 0; i < bytes.length; i++)
        *number = *number << 8 | (uint8_t)bytes.data[i];
    return bytes.length == size;
}

static bool read_frame(test_wire *wire, peer_frame *frame)
{
    uint64_t head, key;
    if (!read_number(wire, 2, &head))
        return false;
    REQUIRE(head & 0x80);
    uint64_t length = head & 0x7f;
    if ((length >= 126 && !read_number(wire, length == 126 ? 2 : 8, &length)) ||
        !read_number(wire, 4, &key))
        return false;
    weft_slice masked = length > 0 ? wire_read_exactly(wire, length) : WEFT_TEXT("");
    char *payload = scratch_alloc(masked.length + 1);
    for (size_t i = 0; i < masked.length; i++)
        payload[i] = (char)(masked.data[i] ^ (char)(key >> 8 * (3 - i % 4)));
    *frame = (peer_frame){(uint8_t)(head >> 8), (uint32_t)key, {payload, masked.length}};
    return masked.length == length;
}

void peer_encode(weft_buffer *out, uint8_t first_byte, weft_slice payload)
{
    size_t size = payload.length > UINT16_MAX ? 8 : payload.length > 125 ? 2 : 0;
    weft_buffer_append_byte(out, (char)first_byte);
    weft_buffer_append_byte(out, (char)(size == 8 ? 127 : size == 2 ? 126 : payload.length));
    while (size-- > 0)
        weft_buffer_append_byte(out, (char)((uint64_t)payload.length >> 8 * size));
    weft_buffer_append(out, payload);
}

static void answer(test_wire *wire, const peer_script *script, peer_frame frame)
{
    bool ping = frame.first_byte == 0x89, close = frame.first_byte == 0x88;
    if (ping ? script->ignores_pings : close ? script->ignores_close : !script->echoes)
        return;
    weft_buffer out = {0};
    peer_encode(&out, ping ? 0x8a : frame.first_byte, frame.payload);
    wire_write(wire, weft_buffer_slice(&out));
    weft_buffer_free(&out);
}

static void serve(test_exchange *exchange, void *user)
{
    test_peer *peer = user;
    const peer_script *script = &peer->script;
    weft_slice head = handshake(exchange_request(exchange), script);
    test_wire *wire = exchange_take_wire(exchange);
    wire_write(wire, head);
    if (script->hangs_up || (script->read_gate && !wire_await_gate(wire, script->read_gate)))
        return;
    for (peer_frame frame; read_frame(wire, &frame); peer->count++) {
        REQUIRE(peer->count < WEFT_COUNT(peer->frames));
        peer->frames[peer->count] = frame;
        answer(wire, script, frame);
    }
    peer->gone = true;
}

test_peer *peer_add(test_server *server, peer_script script)
{
    test_peer *peer = scratch_alloc(sizeof *peer);
    peer->script = script;
    server_add(server, (test_reply){.handler = serve, .user = peer});
    return peer;
}

peer_frame peer_await(test_peer *peer, size_t index)
{
    await_that(peer->count > index);
    return peer->frames[index];
}

weft_websocket *socket_new(fixture *f, const char *headers)
{
    const char *http_url = server_url(f->server, "/chat");
    weft_url *url;
    assert_ok(weft_websocket_parse_url(weft_str(scratch_printf("ws%s", http_url + strlen("http"))),
                                       &url, NULL));
    weft_request *request;
    assert_ok(weft_request_builder_build(
        request_builder("GET", weft_url_text(url).data, headers, NULL), &request, NULL));
    weft_websocket *socket;
    assert_ok(weft_websocket_new(f->client, request, &socket, NULL));
    weft_request_release(request);
    weft_url_release(url);
    return socket;
}

weft_websocket *socket_open(fixture *f)
{
    weft_websocket *socket = socket_new(f, NULL);
    assert_ok(weft_websocket_open(socket));
    return socket;
}

const char *receive_text(weft_websocket *socket)
{
    weft_message_kind kind;
    weft_slice message;
    assert_ok(weft_websocket_receive(socket, &kind, &message));
    assert_int_equal(kind, WEFT_MESSAGE_TEXT);
    assert_int_equal(strlen(message.data), message.length);
    return message.data;
}

weft_status receive_end(weft_websocket *socket)
{
    weft_message_kind kind;
    weft_slice message;
    weft_status status = weft_websocket_receive(socket, &kind, &message);
    assert_null(message.data);
    return status;
}
