#include "cli/config_file.h"

#include "cli/console.h"
#include "cli/text.h"

#include <string.h>

static char unescape(char letter)
{
    static const char letters[] = "tnrv";
    const char *found = strchr(letters, letter);
    if (!found)
        return letter;
    return "\t\n\r\v"[found - letters];
}

/* Removes the quotes of the value at `start`. Returns what follows it, or NULL if it never ends. */
static char *unquote(char *start)
{
    char *to = start;
    for (char *from = start + 1; *from; from++) {
        if (*from == '"') {
            *to = '\0';
            return from + 1;
        }
        if (*from == '\\' && from[1])
            *to++ = unescape(*++from);
        else
            *to++ = *from;
    }
    return NULL;
}

/* Ends the word at `start` at the first of `separators`, and returns what follows those. */
static char *end_word(char *start, const char *separators)
{
    char *end = start + strcspn(start, separators);
    char *next = end + strspn(end, separators);
    *end = '\0';
    return next;
}

bool config_next(const char *path, weft_slice *rest, config_line *line)
{
    weft_slice found;
    do {
        if (!slice_next_line(rest, &found))
            return false;
    } while (found.data[0] == '#');

    line->flag = (char *)found.data;
    line->flag[found.length] = '\0';
    char *value = end_word(line->flag, line->flag[0] == '-' ? " \t" : " \t=:");
    line->value = *value && *value != '#' ? value : NULL;
    if (!line->value)
        return true;
    const char *after = *value == '"' ? unquote(value) : end_word(value, " \t");
    if (!after)
        die(EXIT_USAGE, "%s: the value of %s lacks its closing quote", path, line->flag);
    after += strspn(after, " \t");
    if (*after && *after != '#')
        die(EXIT_USAGE, "%s: the value of %s has spaces, so it needs quotes", path, line->flag);
    return true;
}
