#include "results/sql.h"

#include <string.h>

/* Most of an insert's cost is that of running a statement, whatever its number of rows. */
enum { ROWS_AT_ONCE = 64 };

char *sql_file_uri(const char *path, const char *parameters)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    g_autofree char *escaped = g_uri_escape_string(absolute, "/", FALSE);
    return g_strdup_printf("file://%s?%s", escaped, parameters);
}

static bool fail_for(Results *results, int code)
{
    GError **error = &results->error;
    const char *cause = sqlite3_errmsg(results->db);
    results->is_out_of_room = code == SQLITE_FULL || code == SQLITE_IOERR;
    switch (code) {
    case SQLITE_NOTADB:
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: this is not a herdsim database; name another with --db", results->path);
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: its tables are not as herdsim left them (%s); undo the change, or name "
                    "another database with --db",
                    results->path, cause);
    case SQLITE_CORRUPT:
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: this database is damaged or cut short; restore a copy, or name another "
                    "with --db",
                    results->path);
    case SQLITE_FULL:
        return FAIL(error, STATUS_MACHINE,
                    "%s: the disk is full; make room, as with 'herdsim delete', or use --db",
                    results->path);
    case SQLITE_BUSY:
        if (results->wait.is_interrupted)
            return FAIL(error, STATUS_INTERRUPTED,
                        "%s: interrupted while another program kept it locked", results->path);
        return FAIL(error, STATUS_MACHINE,
                    "%s: another program keeps it locked; close that one, or use --db",
                    results->path);
    case SQLITE_NOMEM:
        return FAIL(error, STATUS_MACHINE, "%s: out of memory; free some, and try again",
                    results->path);
    default:
        return FAIL(error, STATUS_MACHINE,
                    "%s: %s; check the disk and the file's permissions, or use --db", results->path,
                    cause);
    }
}

bool sql_succeeded(Results *results, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    return !results->error && fail_for(results, code);
}

void sql_script(Results *results, const char *sql)
{
    if (!results->error)
        sql_succeeded(results, sqlite3_exec(results->db, sql, NULL, NULL, NULL));
}

void sql_end_transaction(Results *results)
{
    sql_script(results, "COMMIT");
    if (!sqlite3_get_autocommit(results->db))
        sqlite3_exec(results->db, "ROLLBACK", NULL, NULL, NULL);
}

static int bind(sqlite3_stmt *statement, int position, SqlValue value)
{
    if (value.type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, position, value.integer);
    if (value.type == SQLITE_FLOAT)
        return sqlite3_bind_double(statement, position, value.real);
    if (value.type == SQLITE_BLOB)
        return sqlite3_bind_blob64(statement, position, value.text, (sqlite3_uint64)value.integer,
                                   SQLITE_STATIC);
    return sqlite3_bind_text(statement, position, value.text, -1, SQLITE_STATIC);
}

sqlite3_stmt *sql_prepare(Results *results, const char *sql, const SqlValue *data, size_t count)
{
    if (results->error)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(results->statements, sql);
    if (!statement) {
        if (!sql_succeeded(results, sqlite3_prepare_v2(results->db, sql, -1, &statement, NULL)))
            return NULL;
        g_hash_table_insert(results->statements, (gpointer)sql, statement);
    }
    for (size_t i = 0; i < count; i++)
        if (!sql_succeeded(results, bind(statement, (int)i + 1, data[i])))
            return NULL;
    return statement;
}

bool sql_step(Results *results, sqlite3_stmt *statement)
{
    if (!statement)
        return false;
    const int code = sqlite3_step(statement);
    if (code == SQLITE_ROW)
        return true;
    sql_succeeded(results, code);
    sqlite3_reset(statement);
    return false;
}

int64_t sql_write(Results *results, const char *sql, const SqlValue *data, size_t count)
{
    sql_step(results, sql_prepare(results, sql, data, count));
    return sqlite3_last_insert_rowid(results->db);
}

/* Interned, so that like a literal it has one address. */
static const char *insert_text(const char *insert, size_t width, size_t rows)
{
    g_autoptr(GString) sql = g_string_new(insert);
    for (size_t i = 0; i < width; i++)
        g_string_append(sql, i == 0 ? " (?" : ",?");
    g_autofree char *row = g_strconcat(",", sql->str + strlen(insert), ")", NULL);
    g_string_append_c(sql, ')');
    for (size_t i = 1; i < rows; i++)
        g_string_append(sql, row);
    return g_intern_string(sql->str);
}

void sql_insert_rows(Results *results, const char *insert, const SqlValue *data, size_t width,
                     size_t row_count)
{
    for (size_t rows = ROWS_AT_ONCE; rows > 0; rows /= 8) {
        const char *sql = row_count >= rows ? insert_text(insert, width, rows) : NULL;
        for (; row_count >= rows; row_count -= rows, data += rows * width)
            sql_write(results, sql, data, rows * width);
    }
}

void *sql_read(Results *results, Arena *arena, Query query, const SqlValue *data, size_t count,
               size_t *row_count)
{
    GArray *rows = g_array_new(FALSE, TRUE, (guint)query.element_size);
    sqlite3_stmt *statement = sql_prepare(results, query.sql, data, count);
    while (sql_step(results, statement)) {
        g_array_set_size(rows, rows->len + 1);
        query.read(statement, arena, rows->data + (rows->len - 1) * query.element_size);
    }
    return arena_adopt_array(arena, rows, row_count);
}

int64_t sql_read_integer(Results *results, const char *sql, const SqlValue *data, size_t count)
{
    sqlite3_stmt *statement = sql_prepare(results, sql, data, count);
    if (!sql_step(results, statement))
        return 0;
    const int64_t value = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return value;
}
