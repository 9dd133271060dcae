#include "cache/index.h"

#include <sqlite3.h>
#include <unistd.h>

enum {
    FORMAT_VERSION = 1,
    BUSY_TIMEOUT = 2000 /* For a reader and another process's commit to pass each other. */
};

/* Records have a table of their own, so that noting a use does not rewrite one. */
static const char schema[] =
    "PRAGMA page_size = 4096;"
    "PRAGMA auto_vacuum = FULL;"
    "BEGIN IMMEDIATE;"
    "CREATE TABLE entries(id INTEGER PRIMARY KEY, key INTEGER, variant INTEGER,"
    " used INTEGER, size INTEGER, file INTEGER, url BLOB);"
    "CREATE INDEX by_use ON entries(used);"
    "CREATE INDEX by_file ON entries(file) WHERE file != 0;"
    "CREATE TABLE records(id INTEGER PRIMARY KEY, record BLOB);"
    "CREATE TABLE total(bytes INTEGER);"
    "INSERT INTO total VALUES(0);"
    "CREATE TRIGGER added AFTER INSERT ON entries BEGIN"
    " UPDATE total SET bytes = bytes + new.size; END;"
    "CREATE TRIGGER removed AFTER DELETE ON entries BEGIN"
    " UPDATE total SET bytes = bytes - old.size; DELETE FROM records WHERE id = old.id; END;"
    "PRAGMA user_version = 1;"
    "COMMIT;";

/*
 * No lookup or exit waits for a sync. What a power cut may then damage is only a cache.
 * The journal is the default kind, since WAL maps a file, and a map that is cut short raises
 * SIGBUS.
 */
static const char settings[] = "PRAGMA synchronous = OFF;"
                               "PRAGMA mmap_size = 0;"
                               "PRAGMA secure_delete = FAST;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA cell_size_check = ON;";

#define IN_RANGE " id BETWEEN ?1 AND ?2"
#define DELETE_WHERE(condition) "DELETE FROM entries WHERE" condition " RETURNING id, file"

static const char *const texts[WEFT_SQL_COUNT] = {
    [WEFT_SQL_FIND] = "SELECT id, record FROM records WHERE" IN_RANGE,
    [WEFT_SQL_LIST] = "SELECT key, url FROM entries",
    [WEFT_SQL_TOTAL] = "SELECT bytes FROM total",
    [WEFT_SQL_RECOUNT] = "UPDATE total SET bytes = (SELECT total(size) FROM entries)",
    [WEFT_SQL_LAST_USE] = "SELECT max(used) FROM entries",
    [WEFT_SQL_IDS] = "SELECT id FROM entries WHERE" IN_RANGE " ORDER BY id",
    [WEFT_SQL_FILE_IN_USE] = "SELECT 1 FROM entries WHERE file = ?1 AND file != 0",
    [WEFT_SQL_ADD_ENTRY] = "INSERT INTO entries VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7)",
    [WEFT_SQL_ADD_RECORD] = "INSERT INTO records VALUES(?1, ?2)",
    [WEFT_SQL_TOUCH] = "UPDATE entries SET used = ?2 WHERE id = ?1",
    [WEFT_SQL_DELETE_RANGE] = DELETE_WHERE(IN_RANGE),
    [WEFT_SQL_DELETE_URL] = DELETE_WHERE(IN_RANGE " AND key = ?3"),
    [WEFT_SQL_DELETE_VARIANT] = DELETE_WHERE(IN_RANGE " AND variant = ?3"),
    [WEFT_SQL_DELETE_SURPLUS] = DELETE_WHERE(" id IN (SELECT id FROM entries WHERE" IN_RANGE
                                             " ORDER BY +used DESC LIMIT -1 OFFSET ?3)"),
    [WEFT_SQL_DELETE_OLDEST] = DELETE_WHERE(" id = (SELECT id FROM entries ORDER BY used LIMIT 1)"),
    [WEFT_SQL_BEGIN] = "BEGIN IMMEDIATE",
    [WEFT_SQL_COMMIT] = "COMMIT",
};

static bool fail(weft_index *index, weft_index_failure failure, const char *cause)
{
    if (index->failure == WEFT_INDEX_OK) {
        index->failure = failure;
        index->cause = cause;
    }
    return false;
}

/* Damage has many faces, such as a bad schema or a header that says read-only, so it is the
 * default. */
static bool check(weft_index *index, int code)
{
    switch (code & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return true;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PERM:
    case SQLITE_TOOBIG:
    case SQLITE_NOMEM:
    case SQLITE_IOERR:
    case SQLITE_FULL:
    case SQLITE_CANTOPEN:
        return fail(index, WEFT_INDEX_UNAVAILABLE, sqlite3_errstr(code));
    default:
        return fail(index, WEFT_INDEX_DAMAGED, sqlite3_errstr(code));
    }
}

static bool run_script(weft_index *index, const char *script)
{
    return check(index, sqlite3_exec(index->database, script, NULL, NULL, NULL));
}

static bool check_version(weft_index *index)
{
    sqlite3_stmt *query = NULL;
    bool ok = check(index,
                    sqlite3_prepare_v2(index->database, "PRAGMA user_version", -1, &query, NULL)) &&
              check(index, sqlite3_step(query));
    int version = ok ? sqlite3_column_int(query, 0) : 0;
    sqlite3_finalize(query);
    if (version > FORMAT_VERSION)
        return fail(index, WEFT_INDEX_NEWER, "it was written by a newer release");
    return version == FORMAT_VERSION || fail(index, WEFT_INDEX_DAMAGED, "its index is damaged");
}

bool weft_index_open(weft_index *index, const char *path, bool create)
{
    if (access(path, F_OK) != 0)
        return fail(index, WEFT_INDEX_DAMAGED, "its index is missing");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    if (check(index, sqlite3_open_v2(path, &index->database, flags, NULL)) &&
        check(index, sqlite3_busy_timeout(index->database, BUSY_TIMEOUT)) &&
        (create || check_version(index)) && run_script(index, settings) &&
        (!create || run_script(index, schema)))
        return true;
    weft_index_close(index);
    return false;
}

void weft_index_close(weft_index *index)
{
    if (!index->database)
        return;
    for (size_t i = 0; i < WEFT_SQL_COUNT; i++)
        sqlite3_finalize(index->statements[i]);
    sqlite3_close(index->database);
    *index = (weft_index){.failure = index->failure, .cause = index->cause};
}

/* A statement that is left on a row would block other processes' commits. */
static void reset_current(weft_index *index)
{
    if (index->current)
        check(index, sqlite3_reset(index->current));
    index->current = NULL;
}

bool weft_index_query(weft_index *index, weft_statement statement, weft_parameters parameters)
{
    reset_current(index);
    sqlite3_stmt **query = &index->statements[statement];
    if (index->failure != WEFT_INDEX_OK ||
        (!*query && !check(index, sqlite3_prepare_v3(index->database, texts[statement], -1,
                                                     SQLITE_PREPARE_PERSISTENT, query, NULL))))
        return false;
    int count = sqlite3_bind_parameter_count(*query);
    if (parameters.bytes.data)
        check(index, sqlite3_bind_blob64(*query, count--, parameters.bytes.data,
                                         parameters.bytes.length, SQLITE_STATIC));
    for (int i = 0; i < count; i++)
        sqlite3_bind_int64(*query, i + 1, parameters.numbers[i]);
    index->current = *query;
    return weft_index_next(index);
}

bool weft_index_next(weft_index *index)
{
    if (index->failure != WEFT_INDEX_OK)
        return false;
    int code = sqlite3_step(index->current);
    return check(index, code) && code == SQLITE_ROW;
}

int64_t weft_index_number(weft_index *index, int column)
{
    return sqlite3_column_int64(index->current, column);
}

weft_slice weft_index_bytes(weft_index *index, int column)
{
    const char *bytes = sqlite3_column_blob(index->current, column);
    return bytes ? (weft_slice){bytes, (size_t)sqlite3_column_bytes(index->current, column)}
                 : WEFT_TEXT("");
}

weft_index_failure weft_index_finish(weft_index *index)
{
    reset_current(index);
    if (index->database && !sqlite3_get_autocommit(index->database) &&
        !run_script(index, "ROLLBACK"))
        weft_index_close(index);
    weft_index_failure failure = index->failure;
    index->failure = WEFT_INDEX_OK;
    return failure;
}
