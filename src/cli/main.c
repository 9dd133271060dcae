/* The weft command. Its manual is docs/weft.1. */
#include "cli/batch.h"
#include "cli/console.h"
#include "cli/option_table.h"
#include "cli/stream.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

static void prepare_process(void)
{
    /* A closed pipe or a full quota is then a failed write, with a message and an exit code. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* A socket must not take the number of a closed standard stream, and get its output. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            _exit(EXIT_RESOURCES);
    }
    setlocale(LC_CTYPE, "");
}

static exit_code describe(const options *given)
{
    text words = {0};
    if (given->help)
        options_describe(&words);
    else
        text_printf(&words, "weft %s\n", weft_version());
    stdout_write(text_slice(&words));
    text_free(&words);
    outcome result = {0};
    if (!stdout_check(&result))
        die(result.code, "%s", result.message);
    return EXIT_OK;
}

static exit_code fetch(const options *given)
{
    session run;
    session_open(&run, given);
    if (given->websocket)
        websocket_run(&run);
    else if (given->server_events)
        server_events_run(&run);
    else
        batch_run(&run);
    return session_close(&run);
}

int main(int argc, char **argv)
{
    prepare_process();
    options given;
    options_parse(&given, argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    exit_code status = given.help || given.version ? describe(&given) : fetch(&given);
    options_free(&given);
    return (int)status;
}
