/* Prints the body at a URL. Build: cc get.c $(pkg-config --cflags --libs weft) */
#include <stdio.h>
#include <weft.h>

int main(int argc, char **argv)
{
    weft_client *client = NULL;
    weft_request *request = NULL;
    weft_call *call = NULL;
    weft_response *response = NULL;
    weft_error *bad_url = NULL;
    weft_slice body;

    weft_status status = weft_client_new(&client);
    if (status == WEFT_OK)
        status = weft_request_new_get(weft_str(argc > 1 ? argv[1] : ""), &request, &bad_url);
    if (status == WEFT_OK)
        status = weft_call_new(client, request, &call);
    if (status == WEFT_OK)
        status = weft_call_execute(call, &response);
    while (status == WEFT_OK &&
           (status = weft_source_read(weft_response_body(response), &body)) == WEFT_OK)
        fwrite(body.data, 1, body.length, stdout);

    if (status < 0) {
        weft_error *error = response ? weft_source_error(weft_response_body(response))
                            : call   ? weft_call_error(call)
                                     : bad_url;
        fprintf(stderr, "get: %s\n", error ? weft_error_message(error) : weft_status_name(status));
    }
    weft_response_release(response);
    weft_call_release(call);
    weft_request_release(request);
    weft_error_release(bad_url);
    weft_client_release(client);
    return status < 0 || fflush(stdout) != 0 || ferror(stdout);
}
