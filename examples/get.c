/* Prints the body at a URL. Build: cc get.c $(pkg-config --cflags --libs weft) */
#include <stdio.h>
#include <weft.h>

int main(int argc, char **argv)
{
    weft_client *client;
    weft_response *response;
    weft_error *error;
    if (weft_client_new(&client) != WEFT_OK)
        return 1;

    weft_status status =
        weft_client_get(client, weft_str(argc > 1 ? argv[1] : ""), &response, &error);
    if (status == WEFT_OK) {
        weft_source *body = weft_response_body(response);
        for (weft_slice piece; (status = weft_source_read(body, &piece)) == WEFT_OK;)
            fwrite(piece.data, 1, piece.length, stdout);
        error = weft_error_retain(weft_source_error(body));
    }
    if (error)
        fprintf(stderr, "get: %s\n", weft_error_message(error));

    weft_error_release(error);
    weft_response_release(response);
    weft_client_release(client);
    return status != WEFT_END || fflush(stdout) != 0 || ferror(stdout);
}
