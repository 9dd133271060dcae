#include "http/syntax/date.h"

#include <stdio.h>
#include <time.h>

#define FIRST_YEAR 1601
#define FIRST_SECOND (-11644473600)
#define LAST_SECOND 253402300799

/* strptime and strftime would use the names of the process's locale. */
static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};

/* A part that has not been read is -1. January is month 0. */
typedef struct date_parts {
    int year, month, day, hour, minute, second;
} date_parts;

static const date_parts no_parts = {-1, -1, -1, -1, -1, -1};

static bool take_word(weft_slice *text, weft_slice word)
{
    return weft_slice_starts_with_nocase(*text, word) &&
           weft_slice_take(text, word.length).length > 0;
}

/* Takes a whole run of `least` to `most` digits. */
static bool take_number(weft_slice *text, size_t least, size_t most, int *value)
{
    size_t count = 0;
    int number = 0;
    for (; count < text->length && count <= most && weft_is_digit(text->data[count]); count++)
        number = number * 10 + (text->data[count] - '0');
    if (count < least || count > most)
        return false;
    weft_slice_take(text, count);
    *value = number;
    return true;
}

static bool take_month(weft_slice *text, int *month)
{
    for (size_t i = 0; i < WEFT_COUNT(months); i++)
        if (take_word(text, (weft_slice){months[i], 3})) {
            *month = (int)i;
            return true;
        }
    return false;
}

static bool take_weekday(weft_slice *text)
{
    for (size_t i = 0; i < WEFT_COUNT(weekdays); i++)
        if (take_word(text, (weft_slice){weekdays[i], strlen(weekdays[i])}) ||
            take_word(text, (weft_slice){weekdays[i], 3}))
            return true;
    return false;
}

/* A failure changes neither `text` nor `date`. */
static bool take_time(weft_slice *text, size_t least_digits, date_parts *date)
{
    weft_slice rest = *text;
    date_parts read = *date;
    if (!take_number(&rest, least_digits, 2, &read.hour) || !take_word(&rest, WEFT_TEXT(":")) ||
        !take_number(&rest, least_digits, 2, &read.minute) || !take_word(&rest, WEFT_TEXT(":")) ||
        !take_number(&rest, least_digits, 2, &read.second))
        return false;
    *text = rest;
    *date = read;
    return true;
}

static int full_year(int year)
{
    if (year < 0 || year > 99)
        return year;
    return year + (year < 70 ? 2000 : 1900);
}

/* Not timegm, which takes a process-wide lock and turns 31 April into 1 May. */
static bool to_seconds(date_parts date, int64_t *seconds)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (date.year < FIRST_YEAR || date.month < 0 || date.day < 1 || date.hour < 0 ||
        date.hour > 23 || date.minute > 59 || date.second > 59)
        return false;
    bool leap = date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
    int day_of_year = days_before[date.month] + (leap && date.month > 1) + date.day - 1;
    if (day_of_year >= days_before[date.month + 1] + (leap && date.month > 0))
        return false;
    int64_t years = date.year - FIRST_YEAR;
    int64_t days = years * 365 + years / 4 - years / 100 + years / 400 + day_of_year;
    *seconds = FIRST_SECOND + ((days * 24 + date.hour) * 60 + date.minute) * 60 + date.second;
    return true;
}

static bool take_part(weft_slice *text, char symbol, date_parts *date)
{
    switch (symbol) {
    case 'w':
        return take_weekday(text);
    case 'd':
        return take_number(text, 2, 2, &date->day);
    case 'e':
        take_word(text, WEFT_TEXT(" "));
        return take_number(text, 1, 2, &date->day);
    case 'm':
        return take_month(text, &date->month);
    case 'Y':
        return take_number(text, 4, 4, &date->year);
    case 'y':
        if (!take_number(text, 2, 2, &date->year))
            return false;
        date->year = full_year(date->year);
        return true;
    case 't':
        return take_time(text, 2, date);
    default:
        return take_word(text, (weft_slice){&symbol, 1});
    }
}

bool weft_date_parse(weft_slice text, int64_t *seconds)
{
    static const char *const formats[] = {"w, d m Y t GMT", "w, d-m-y t GMT", "w m e t Y"};
    for (size_t i = 0; i < WEFT_COUNT(formats); i++) {
        weft_slice rest = weft_slice_trim(text);
        date_parts date = no_parts;
        const char *symbol = formats[i];
        while (*symbol && take_part(&rest, *symbol, &date))
            symbol++;
        if (*symbol || rest.length > 0)
            continue;
        if (date.second == 60) /* A leap second. */
            date.second = 59;
        return to_seconds(date, seconds);
    }
    return false;
}

static bool is_cookie_delimiter(char c)
{
    return c == '\t' || (c >= ' ' && c <= '/') || (c >= ';' && c <= '@') ||
           (c >= '[' && c <= '`') || (c >= '{' && c <= '~');
}

static void read_cookie_token(weft_slice token, date_parts *date)
{
    if ((date->hour < 0 && take_time(&token, 1, date)) ||
        (date->day < 0 && take_number(&token, 1, 2, &date->day)) ||
        (date->month < 0 && take_month(&token, &date->month)))
        return;
    if (date->year < 0)
        take_number(&token, 2, 4, &date->year);
}

bool weft_cookie_date_parse(weft_slice text, int64_t *seconds)
{
    date_parts date = no_parts;
    while (text.length > 0) {
        size_t length = 0;
        while (length < text.length && !is_cookie_delimiter(text.data[length]))
            length++;
        read_cookie_token(weft_slice_take(&text, length), &date);
        weft_slice_take(&text, 1);
    }
    date.year = full_year(date.year);
    return to_seconds(date, seconds);
}

weft_slice weft_date_format(int64_t seconds, char text[WEFT_DATE_SIZE])
{
    time_t clamped = (time_t)WEFT_MAX(FIRST_SECOND, WEFT_MIN(seconds, LAST_SECOND));
    struct tm date = {0};
    gmtime_r(&clamped, &date);
    int length = snprintf(text, WEFT_DATE_SIZE, "%.3s, %02d %s %04d %02d:%02d:%02d GMT",
                          weekdays[date.tm_wday], date.tm_mday, months[date.tm_mon],
                          date.tm_year + 1900, date.tm_hour, date.tm_min, date.tm_sec);
    return (weft_slice){text, WEFT_MIN((size_t)length, WEFT_DATE_SIZE - 1)};
}
