/*
 * The SQLite index: its schema and its statements. For one thread at a time.
 *
 * The first failure is remembered in `failure` and later statements do nothing, so a transaction
 * may run many and check once.
 */
#ifndef WEFT_CACHE_INDEX_H
#define WEFT_CACHE_INDEX_H

#include "base/error.h"

/* Each with its parameters, and after the arrow its columns. */
typedef enum weft_statement {
    WEFT_SQL_FIND,  /* first id, last id -> id, record */
    WEFT_SQL_LIST,  /* -> key, url */
    WEFT_SQL_TOTAL, /* -> bytes */
    WEFT_SQL_RECOUNT,
    WEFT_SQL_LAST_USE,       /* -> used */
    WEFT_SQL_IDS,            /* first id, last id -> id, in order */
    WEFT_SQL_FILE_IN_USE,    /* file -> */
    WEFT_SQL_ADD_ENTRY,      /* id, key, variant, used, size, file, url */
    WEFT_SQL_ADD_RECORD,     /* id, record */
    WEFT_SQL_TOUCH,          /* id, used */
    WEFT_SQL_DELETE_RANGE,   /* first id, last id -> id, file */
    WEFT_SQL_DELETE_URL,     /* first id, last id, key -> id, file */
    WEFT_SQL_DELETE_VARIANT, /* first id, last id, variant -> id, file */
    WEFT_SQL_DELETE_SURPLUS, /* first id, last id, rows to keep -> id, file */
    WEFT_SQL_DELETE_OLDEST,  /* -> id, file */
    WEFT_SQL_BEGIN,
    WEFT_SQL_COMMIT,
    WEFT_SQL_COUNT
} weft_statement;

typedef enum weft_index_failure {
    WEFT_INDEX_OK,
    WEFT_INDEX_UNAVAILABLE, /* For now: busy, or out of space, memory or descriptors. */
    WEFT_INDEX_DAMAGED,
    WEFT_INDEX_NEWER
} weft_index_failure;

/* All zeroes is closed. */
typedef struct weft_index {
    struct sqlite3 *database;
    struct sqlite3_stmt *statements[WEFT_SQL_COUNT], *current;
    weft_index_failure failure;
    const char *cause; /* Static. */
} weft_index;

/* The numbers, followed by `bytes` unless that is absent. */
typedef struct weft_parameters {
    int64_t numbers[6];
    weft_slice bytes;
} weft_parameters;

/* Opens an index, or with `create` makes one of an empty file. It stays closed on failure. */
bool weft_index_open(weft_index *index, const char *path, bool create);
void weft_index_close(weft_index *index);

/* Runs a statement to its first row, if it has one. The bytes must outlive the last row. */
bool weft_index_query(weft_index *index, weft_statement statement, weft_parameters parameters);
bool weft_index_next(weft_index *index);

/* The columns of the current row. */
int64_t weft_index_number(weft_index *index, int column);
weft_slice weft_index_bytes(weft_index *index, int column);

/* Ends the work: rolls back what was not committed. Gives the failure, and forgets it. */
weft_index_failure weft_index_finish(weft_index *index);

#endif
