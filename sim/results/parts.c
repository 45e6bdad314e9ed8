#include "results/parts.h"

#include "results/columns.h"

#define FINISHED_PARTS                                                                             \
    "stored_parts JOIN runs USING (run) WHERE status = printf('part %d/%d', number, count)"

char *part_status(RunPart part)
{
    return g_strdup_printf("part %u/%u", part.number, part.count);
}

void results_add_part(Results *results, int64_t run, RunPart part, const char *chosen)
{
    sql_write(results, "INSERT INTO stored_parts VALUES (?, ?, ?, ?)",
              DATA(INTEGER(run), INTEGER(part.number), INTEGER(part.count), TEXT(chosen)));
}

void results_add_replication(Results *results, int64_t run, uint64_t job, GBytes *bytes)
{
    sql_write(results, "INSERT INTO stored_replications VALUES (?, ?, ?)",
              DATA(INTEGER(run), INTEGER(job),
                   BLOB(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))));
}

static void read_part(sqlite3_stmt *row, Arena *arena, void *element)
{
    *(PartRecord *)element = (PartRecord){
        .run = sqlite3_column_int64(row, 0),
        .part = {(unsigned)sqlite3_column_int(row, 1), (unsigned)sqlite3_column_int(row, 2)},
        .seed = sql_size(row, 3),
        .version = sql_text(row, 4, arena),
        .source = sql_text(row, 5, arena),
        .file = sql_text(row, 6, arena),
        .chosen = sql_text(row, 7, arena),
    };
}

const PartRecord *results_read_parts(Results *results, Arena *arena, size_t *count)
{
    static const Query query = {
        "SELECT run, number, count, seed, version, source, file, chosen FROM " FINISHED_PARTS
        " AND number BETWEEN 1 AND count AND count <= ? ORDER BY run",
        read_part, sizeof(PartRecord)};
    return sql_read(results, arena, query, DATA(INTEGER(MAX_PARTS)), count);
}

void results_gather_replications(Results *results, Results *source)
{
    sql_script(results,
               "CREATE TEMP TABLE IF NOT EXISTS gathered (job INTEGER PRIMARY KEY, bytes BLOB);"
               "BEGIN");
    sqlite3_stmt *row =
        sql_prepare(source,
                    "SELECT job, bytes FROM stored_replications WHERE run IN (SELECT run "
                    "FROM " FINISHED_PARTS ")",
                    NULL, 0);
    while (sql_step(source, row))
        sql_write(results, "INSERT INTO gathered VALUES (?, ?)",
                  DATA(INTEGER(sqlite3_column_int64(row, 0)),
                       BLOB(sqlite3_column_blob(row, 1), sqlite3_column_bytes(row, 1))));
    sql_end_transaction(results);
}

GBytes *results_read_gathered(Results *results, uint64_t job)
{
    GBytes *bytes = NULL;
    sqlite3_stmt *row =
        sql_prepare(results, "SELECT bytes FROM gathered WHERE job = ?", DATA(INTEGER(job)));
    while (sql_step(results, row))
        bytes = g_bytes_new(sqlite3_column_blob(row, 0), (size_t)sqlite3_column_bytes(row, 0));
    return bytes;
}
