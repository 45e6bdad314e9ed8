/* On a local disk the database uses SQLite's write-ahead log (WAL), under which a reader never
 * holds up a run. The log's index is shared memory in a file beside the database, so it is unsafe
 * between machines, and cannot be made in a folder that is read-only or full. This file deals with
 * each of those. */
#include "results/connection.h"

#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { SILENT_WAIT_US = G_USEC_PER_SEC, LONGEST_SLEEP_MS = 50, ZFS_MAGIC = 0x2fc12fc1 };

static const ResultsObserver *observer;

void results_observe(const ResultsObserver *new_observer)
{
    observer = new_observer;
}

void connection_report_unstored(const Results *results)
{
    if (observer)
        observer->on_unstored(results->storing_error);
}

/* SQLite's busy handler. Brief waits are usual among runs that share a file, so they are silent and
 * are not interrupted: a run that has been interrupted still has that to record. */
static int keep_waiting(void *data, int tries)
{
    Results *results = data;
    if (tries == 0)
        results->wait = (LockWait){.began_us = g_get_monotonic_time()};
    LockWait *wait = &results->wait;
    const gint64 waited_us = g_get_monotonic_time() - wait->began_us;
    if (observer && waited_us > SILENT_WAIT_US) {
        wait->is_interrupted = atomic_load(observer->interrupt);
        if (wait->is_interrupted)
            return false;
        if (!wait->is_reported)
            observer->on_wait(results->path);
        wait->is_reported = true;
    }
    sqlite3_sleep(MIN(tries + 1, LONGEST_SLEEP_MS));
    return waited_us < (gint64)RESULTS_LONGEST_WAIT_SECONDS * G_USEC_PER_SEC;
}

/* Whether the file is in WAL mode, and has no log. Nobody has it open then, and it is whole. */
static bool is_idle_wal(const char *path)
{
    enum { READ_VERSION_OFFSET = 19, WAL_VERSION = 2 };
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const bool is_wal =
        fseek(file, READ_VERSION_OFFSET, SEEK_SET) == 0 && fgetc(file) == WAL_VERSION;
    (void)fclose(file);
    return is_wal && !g_file_test(log, G_FILE_TEST_EXISTS);
}

static bool is_writable(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(path, W_OK) == 0 && access(folder, W_OK) == 0;
}

/* Someone who may only read the file cannot make a log for it, or would leave one behind that its
 * owner cannot write. SQLite needs none for a file that is "immutable". */
static void open_file(Results *results, Access access)
{
    const bool is_immutable = !is_writable(results->path) && is_idle_wal(results->path);
    g_autofree char *uri = sql_file_uri(results->path, is_immutable ? "immutable=1" : "");
    /* A reader may have to roll back what a killed writer left, and falls back to read-only. */
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                      (access == ACCESS_READ ? 0 : SQLITE_OPEN_CREATE);
    if (sql_succeeded(results, sqlite3_open_v2(uri, &results->db, flags, NULL)))
        sqlite3_busy_handler(results->db, keep_waiting, results);
}

void connection_open(Results *results, Access access)
{
    /* A limit on the size of files then fails a write, where it would kill the process. */
    (void)signal(SIGXFSZ, SIG_IGN);
    open_file(results, access);
    if (access != ACCESS_READ)
        return;
    /* On a full disk the log's index can be in this process's own memory, if it locks out others.
     */
    sql_script(results, "PRAGMA schema_version");
    if (results->is_out_of_room) {
        sqlite3_close(results->db);
        results_forget_failure(results);
        open_file(results, access);
        sql_script(results, "PRAGMA locking_mode = EXCLUSIVE");
    }
}

/* Any kind of file system that is not listed may be a network's. */
static bool is_on_local_disk(const char *path)
{
    static const uint32_t LOCAL[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC, TMPFS_MAGIC,
                                     ZFS_MAGIC};
    struct statfs system;
    if (statfs(path, &system) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        if ((uint32_t)system.f_type == LOCAL[i])
            return true;
    return false;
}

void connection_choose_journal(Results *results, Access access)
{
    if (!is_on_local_disk(results->path)) {
        sql_script(results, "PRAGMA journal_mode = DELETE");
        return;
    }
    /* A part is read on another machine, to which even a local disk may be exported. */
    if (access == ACCESS_WRITE_PART || results->error)
        return;
    /* This fails while another program uses the file. It is then left to a later run. */
    sqlite3_busy_handler(results->db, NULL, NULL);
    sqlite3_exec(results->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    sqlite3_busy_handler(results->db, keep_waiting, results);
}

/* A commit goes to the log, and is copied to the file later. If the disk had no room for that copy,
 * the log could never be emptied, and no run could be deleted. */
void connection_reserve_room(Results *results)
{
    if (results->storing_error)
        return;
    int page = (int)sql_read_integer(results, "PRAGMA page_size", NULL, 0);
    sqlite3_int64 bytes = page * sql_read_integer(results, "PRAGMA page_count", NULL, 0);
    if (results->error)
        return;
    /* SQLite allocates on a hint only once it has a chunk size. */
    sqlite3_file_control(results->db, "main", SQLITE_FCNTL_CHUNK_SIZE, &page);
    if (sqlite3_file_control(results->db, "main", SQLITE_FCNTL_SIZE_HINT, &bytes) != SQLITE_OK)
        sql_succeeded(results, SQLITE_FULL);
}
