/* Running SQL, for the other files of this folder. Nothing is done once a call has failed. */
#pragma once

#include "results/results.h"

#include <sqlite3.h>

typedef struct LockWait {
    gint64 began_us;
    bool is_reported;
    bool is_interrupted;
} LockWait;

struct Results {
    sqlite3 *db;
    char *path;
    GHashTable *statements; /* by the address of their text */
    Access access;
    int format; /* a file that is only read keeps the one that it has */
    GError *error;
    bool is_out_of_room;   /* the error may be that of a full disk */
    GError *storing_error; /* why `db` is in memory; NULL if it is the file */
    LockWait wait;         /* the latest */
    unsigned depth;        /* of results_begin_reading and results_begin_writing */
};

/* A value to bind. NaN and a NULL text are SQL's NULL. */
typedef struct SqlValue {
    int type;
    int64_t integer; /* or a blob's size */
    double real;
    const char *text;
} SqlValue;

#define INTEGER(value) ((SqlValue){.type = SQLITE_INTEGER, .integer = (int64_t)(value)})
#define REAL(value) ((SqlValue){.type = SQLITE_FLOAT, .real = (value)})
#define BLOB(bytes, size)                                                                          \
    ((SqlValue){.type = SQLITE_BLOB, .integer = (int64_t)(size), .text = (bytes)})
#define TEXT(value) ((SqlValue){.type = SQLITE_TEXT, .text = (value)})
/* The two arguments for a statement's parameters. */
#define DATA(...)                                                                                  \
    (const SqlValue[]){__VA_ARGS__}, sizeof((const SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)

/* For the caller to g_free. Unlike a plain name, such as ":memory:", it always means that file. */
char *sql_file_uri(const char *path, const char *parameters);

/* Records the failure that `code` stands for, if any. */
bool sql_succeeded(Results *results, int code);

/* Any number of statements, without parameters. */
void sql_script(Results *results, const char *sql);

/* Commits, or rolls back if anything has failed. */
void sql_end_transaction(Results *results);

/* `sql` must be a literal, as its statement is kept. NULL after a failure. */
sqlite3_stmt *sql_prepare(Results *results, const char *sql, const SqlValue *data, size_t count);
/* Whether there is another row. Call it until there is not. */
bool sql_step(Results *results, sqlite3_stmt *statement);

/* The two together. Returns the row's id. */
int64_t sql_write(Results *results, const char *sql, const SqlValue *data, size_t count);

/* Inserts `row_count` rows of `width` values, many to a statement. `insert` ends with VALUES. */
void sql_insert_rows(Results *results, const char *insert, const SqlValue *data, size_t width,
                     size_t row_count);

/* Fills in one zeroed element from the statement's row. */
typedef void RowReader(sqlite3_stmt *row, Arena *arena, void *element);

typedef struct Query {
    const char *sql; /* a literal */
    RowReader *read;
    size_t element_size;
} Query;

/* An array with an element for each row. */
void *sql_read(Results *results, Arena *arena, Query query, const SqlValue *data, size_t count,
               size_t *row_count);

/* The first column of the first row; 0 if there is none. */
int64_t sql_read_integer(Results *results, const char *sql, const SqlValue *data, size_t count);

/* The verdict of the variant `v`, which counts only once its run is complete. */
#define FINAL_VERDICT "(SELECT v.verdict FROM runs WHERE run = v.run AND status = 'complete')"

/* A variant's id, from two parameters: its run and its name. */
#define VARIANT_BY_NAME "(SELECT id FROM stored_variants WHERE run = ? AND name = ?)"
