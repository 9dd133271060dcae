/* Echoes every case of an Autobahn fuzzing server. Usage: autobahn_client ws://127.0.0.1:PORT */
#include <stdio.h>
#include <stdlib.h>

#include <weft.h>

static weft_websocket *open_socket(weft_client *client, const char *server, const char *path,
                                   long number)
{
    char text[256];
    snprintf(text, sizeof text, "%s/%s?agent=weft&case=%ld", server, path, number);
    weft_url *url = NULL;
    weft_request *request = NULL;
    weft_websocket *socket = NULL;
    weft_error *error = NULL;
    if (weft_websocket_parse_url(weft_str(text), &url, &error) != WEFT_OK ||
        weft_request_new_get(weft_url_text(url), &request, &error) != WEFT_OK ||
        weft_websocket_new(client, request, &socket, &error) != WEFT_OK ||
        weft_websocket_open(socket) != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", text,
                weft_error_message(socket ? weft_websocket_error(socket) : error));
        exit(EXIT_FAILURE);
    }
    weft_request_release(request);
    weft_url_release(url);
    return socket;
}

static void echo(weft_websocket *socket)
{
    weft_message_kind kind;
    weft_slice message;
    while (weft_websocket_receive(socket, &kind, &message) == WEFT_OK)
        weft_websocket_send(socket, kind, message);
    weft_websocket_release(socket);
}

int main(int argc, char **argv)
{
    weft_client *client;
    if (argc != 2 || weft_client_new(&client) != WEFT_OK)
        return EXIT_FAILURE;
    weft_websocket *socket = open_socket(client, argv[1], "getCaseCount", 0);
    weft_message_kind kind;
    weft_slice count;
    if (weft_websocket_receive(socket, &kind, &count) != WEFT_OK)
        return EXIT_FAILURE;
    long cases = strtol(count.data, NULL, 10);
    echo(socket);

    for (long number = 1; number <= cases; number++)
        echo(open_socket(client, argv[1], "runCase", number));
    echo(open_socket(client, argv[1], "updateReports", 0));
    weft_client_release(client);
    return EXIT_SUCCESS;
}
