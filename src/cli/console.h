/* Standard error: messages, and one status line that they never run into. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "cli/exit_code.h"

/* Until this is called, everything is shown. */
void console_configure(bool show_warnings, bool show_errors);

/* The width of the terminal, or 80 without one. */
size_t console_columns(void);

void console_write(weft_slice bytes);

/* These add the command's name and the line's end, and escape control bytes. */
__attribute__((format(printf, 1, 2))) void console_warn(const char *format, ...);
void console_report(exit_code code, const char *message);

/* Replaces the status line. */
void console_show_status(const char *line);
void console_erase_status(void);
/* Leaves the status line on the screen for good. */
void console_keep_status(void);

/* For what goes wrong before any transfer has started. */
__attribute__((format(printf, 2, 3))) _Noreturn void die(exit_code code, const char *format, ...);
_Noreturn void die_without_memory(void);

/* Dies if `status` is a failure. `error` may be NULL, and is read after `status` is computed. */
void require(weft_status status, weft_error *const *error);

#endif
