#include "cli/console.h"

#include "cli/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_COLUMNS = 80,
    MESSAGE_LIMIT = 4096
};

static bool warnings_shown = true;
static bool errors_shown = true;
static bool status_shown;

void console_configure(bool show_warnings, bool show_errors)
{
    warnings_shown = show_warnings;
    errors_shown = show_errors;
}

size_t console_columns(void)
{
    struct winsize size;
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? size.ws_col : DEFAULT_COLUMNS;
}

void console_write(weft_slice bytes)
{
    console_erase_status();
    fwrite(bytes.data, 1, bytes.length, stderr);
}

static void write_message(const char *label, const char *message)
{
    text line = {0};
    text_printf(&line, "weft: %s ", label);
    text_add_escaped(&line, weft_str(message));
    text_printf(&line, "\n");
    console_write(text_slice(&line));
    text_free(&line);
}

void console_warn(const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (warnings_shown)
        write_message("warning:", message);
}

void console_report(exit_code code, const char *message)
{
    char label[16];
    snprintf(label, sizeof label, "(%d)", code);
    if (errors_shown)
        write_message(label, message);
}

void console_show_status(const char *line)
{
    fprintf(stderr, "\r%s\033[K", line);
    status_shown = true;
}

void console_erase_status(void)
{
    if (status_shown)
        fputs("\r\033[K", stderr);
    status_shown = false;
}

void console_keep_status(void)
{
    if (status_shown)
        fputc('\n', stderr);
    status_shown = false;
}

void die(exit_code code, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    errors_shown |= code == EXIT_USAGE;
    console_report(code, message);
    _Exit((int)code);
}

void die_without_memory(void)
{
    fprintf(stderr, "weft: (%d) out of memory\n", EXIT_RESOURCES);
    _Exit(EXIT_RESOURCES);
}

void require(weft_status status, weft_error *const *error)
{
    if (status >= 0)
        return;
    outcome result = {0};
    outcome_fail_with(&result, status, error ? *error : NULL);
    die(result.code, "%s", result.message);
}
