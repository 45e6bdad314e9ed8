#include "trace/input.h"

#include "base/units.h"
#include "base/words.h"

#define ZLIB_CONST
#include <archive.h>
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Small enough to stay in the processor's cache between its copy and its use. */
enum { BLOCK_BYTES = 1 << 16 };

/* A line of Redis's MONITOR holds a whole value, and a Prometheus reply is one line. */
enum { LONGEST_LINE = 64 << 20 };

bool input_fail(InputFile *input, const char *where, const char *format, ...)
{
    if (input->problem)
        return false;
    g_autoptr(GString) message = g_string_new(input->name);
    const uintptr_t offset = (uintptr_t)where - (uintptr_t)input->line.start;
    if (input->line_number > 0)
        g_string_append_printf(message, ":%" PRIu64 ":%" PRIuPTR, input->line_number,
                               offset <= input->line.length ? offset + 1 : 1);
    g_string_append(message, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    input->problem = words_printable(message->str);
    return false;
}

bool input_check_text(InputFile *input, Text text)
{
    const char *zero = memchr(text.start, '\0', text.length);
    return !zero || input_fail(input, zero,
                               "this is a zero byte, as in UTF-16 or a binary file; convert the "
                               "file to UTF-8 text");
}

bool input_stop(InputFile *input)
{
    assert(input->problem);
    input->is_stopped = input->is_drained = true;
    input->next = input->end;
    return false;
}

bool input_recover(InputFile *input)
{
    if (!input->problem || input->is_stopped)
        return false;
    g_clear_pointer(&input->problem, g_free);
    return true;
}

static bool fail_to_unpack(InputFile *input, const char *cause)
{
    input_fail(input, NULL, "the file is truncated or damaged (%s); get a whole copy",
               cause ? cause : "it cannot be decompressed");
    return input_stop(input);
}

static bool fail_to_read(InputFile *input, int error)
{
    input_fail(input, NULL, "cannot read this file (%s); check its path", g_strerror(error));
    return input_stop(input);
}

/* Whether `unread` has bytes, after fetching the next block if it had none. */
static bool has_unread(InputFile *input)
{
    while (input->unread.length == 0) {
        const void *block = NULL;
        size_t length = 0;
        la_int64_t offset = 0;
        const int status = archive_read_data_block(input->archive, &block, &length, &offset);
        if (status == ARCHIVE_EOF)
            return false;
        if (status != ARCHIVE_OK)
            return fail_to_unpack(input, archive_error_string(input->archive));
        input->unread = (Text){block, length};
    }
    return true;
}

static size_t copy_block(InputFile *input, char *to)
{
    if (!has_unread(input)) {
        /* libarchive reports no error for a bzip2 stream that is truncated within its header. */
        if (input->is_compressed &&
            (uint64_t)archive_filter_bytes(input->archive, -1) < input->file_bytes)
            fail_to_unpack(input, "its last bytes are not a whole stream");
        return 0;
    }
    const size_t length = MIN(input->unread.length, BLOCK_BYTES);
    memcpy(to, input->unread.start, length);
    input->unread = text_between(input->unread.start + length, text_end(input->unread));
    return length;
}

/* libarchive does not check gzip's CRC, so zlib decompresses that format. */
static size_t inflate_block(InputFile *input, char *to)
{
    z_stream *gzip = input->gzip;
    gzip->next_out = (Bytef *)to;
    gzip->avail_out = BLOCK_BYTES;
    while (gzip->avail_out > 0 && has_unread(input)) {
        gzip->next_in = (const Bytef *)input->unread.start;
        gzip->avail_in = (uInt)input->unread.length;
        const int status = inflate(gzip, Z_NO_FLUSH);
        input->unread = (Text){(const char *)gzip->next_in, gzip->avail_in};
        if (status == Z_STREAM_END)
            inflateReset(gzip);
        else if (status != Z_OK)
            return fail_to_unpack(input, gzip->msg);
    }
    /* A reset clears the count, so any input since then is part of an unfinished member. */
    if (gzip->avail_out > 0 && gzip->total_in > 0)
        return fail_to_unpack(input, "it ends within a gzip member");
    return BLOCK_BYTES - gzip->avail_out;
}

static void close_archive(InputFile *input)
{
    archive_read_free(input->archive);
    if (input->gzip)
        inflateEnd(input->gzip);
    g_clear_pointer(&input->gzip, g_free);
}

bool input_seek(InputFile *input, uint64_t offset)
{
    enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };
    if (input->is_stopped)
        return false;
    close_archive(input);
    input->archive = archive_read_new();
    input->next = input->end = input->buffer;
    input->unread = (Text){"", 0};
    input->line_number = 0;
    if (offset == 0) {
        archive_read_support_filter_bzip2(input->archive);
        archive_read_support_filter_xz(input->archive);
        archive_read_support_filter_zstd(input->archive);
    }
    archive_read_support_format_empty(input->archive);
    archive_read_support_format_raw(input->archive);
    lseek(input->descriptor, (off_t)offset, SEEK_SET);
    struct archive_entry *entry = NULL;
    int status = archive_read_open_fd(input->archive, input->descriptor, BLOCK_BYTES);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(input->archive, &entry);
    if (status < ARCHIVE_OK)
        return fail_to_unpack(input, archive_error_string(input->archive));
    input->is_drained = status != ARCHIVE_OK || !has_unread(input);
    if (offset == 0 && text_starts_with(input->unread, "\x1f\x8b\x08")) {
        input->gzip = g_new0(z_stream, 1);
        if (inflateInit2(input->gzip, GZIP_WINDOW_BITS) != Z_OK)
            g_error("out of memory");
    }
    input->is_compressed = input->gzip || archive_filter_count(input->archive) > 1;
    return !input->is_stopped;
}

const char *input_name(const char *path)
{
    return g_str_equal(path, "-") ? "standard input" : path;
}

/* Takes over the descriptor, which is -1 if opening it has failed with `errno`. */
static bool open_descriptor(InputFile *input, const char *path, int descriptor, bool must_seek)
{
    const int error = errno;
    *input = (InputFile){.name = input_name(path),
                         .descriptor = descriptor,
                         .capacity = 2 * (size_t)BLOCK_BYTES,
                         .line_end = '\n',
                         .longest_line = LONGEST_LINE};
    input->next = input->end = input->buffer = g_malloc0(input->capacity);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail_to_read(input, error);
    if (S_ISDIR(status.st_mode))
        return fail_to_read(input, EISDIR);
    if (must_seek && !S_ISREG(status.st_mode)) {
        input_fail(input, NULL,
                   "this is read more than once, so it cannot be a pipe or a device; name a file, "
                   "or '-' for standard input");
        return input_stop(input);
    }
    input->file_bytes = (uint64_t)status.st_size;
    return input_seek(input, 0);
}

bool input_open(InputFile *input, const char *path)
{
    const int descriptor =
        g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    return open_descriptor(input, path, descriptor, false);
}

/* The descriptor of the copy, or a negative errno. */
static gpointer copy_standard_input(gpointer unused)
{
    (void)unused;
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "herdsim-XXXXXX", NULL);
    const int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        return GINT_TO_POINTER(-errno); /* NOLINT(performance-no-int-to-ptr) */
    unlink(path);
    FILE *copy = fdopen(dup(descriptor), "wb");
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    bool ok = copy != NULL;
    for (size_t length = 0; ok && (length = fread(block, 1, BLOCK_BYTES, stdin)) > 0;)
        ok = fwrite(block, 1, length, copy) == length;
    ok = copy && fclose(copy) == 0 && ok && !ferror(stdin);
    return GINT_TO_POINTER(ok ? descriptor : -errno); /* NOLINT(performance-no-int-to-ptr) */
}

static bool open_standard_input(InputFile *input)
{
    static GOnce once = G_ONCE_INIT;
    const int copy = GPOINTER_TO_INT(g_once(&once, copy_standard_input, NULL));
    if (copy < 0) {
        *input = (InputFile){.name = input_name("-"), .descriptor = -1};
        input_fail(input, NULL, "cannot copy it to %s (%s); set TMPDIR, or name a file",
                   g_get_tmp_dir(), g_strerror(-copy));
        return input_stop(input);
    }
    /* Opened anew, so that each reader has its own position. */
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", copy);
    return open_descriptor(input, "-", open(path, O_RDONLY | O_CLOEXEC), true);
}

bool input_open_seekable(InputFile *input, const char *path)
{
    if (g_str_equal(path, "-"))
        return open_standard_input(input);
    /* Without O_NONBLOCK, a named pipe would be waited on before it could be refused. */
    return open_descriptor(input, path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), true);
}

void input_close(InputFile *input)
{
    close_archive(input);
    if (input->descriptor >= 0)
        close(input->descriptor);
    g_free(input->buffer);
    g_free(input->problem);
}

/* Moves what is still needed to the start of the buffer, with room for a block after it. */
static void make_room(InputFile *input)
{
    const char *first = input->mark ? input->mark : input->next;
    const size_t kept = (size_t)(input->end - first);
    const size_t used = (size_t)(input->next - first);
    if (first != input->buffer)
        memmove(input->buffer, first, kept);
    if (kept + BLOCK_BYTES + INPUT_PADDING > input->capacity) {
        input->capacity *= 2;
        input->buffer = g_realloc(input->buffer, input->capacity);
    }
    input->mark = input->mark ? input->buffer : NULL;
    input->next = input->buffer + used;
    input->end = input->buffer + kept;
}

bool input_fill(InputFile *input)
{
    if (input->is_drained)
        return false;
    make_room(input);
    char *to = input->buffer + (input->end - input->buffer);
    const size_t added = input->gzip ? inflate_block(input, to) : copy_block(input, to);
    input->is_drained |= added == 0;
    input->end += input->is_drained ? 0 : added;
    return !input->is_drained;
}

void input_look_for_damage(InputFile *input)
{
    if (!input->is_compressed)
        return;
    char *problem = g_steal_pointer(&input->problem);
    input->is_stopped = false;
    for (bool ok = input_seek(input, 0); ok; ok = input_fill(input))
        input->next = input->end;
    if (input->problem)
        g_free(problem);
    else
        input->problem = problem;
}

double input_progress(const InputFile *input)
{
    const double used = (double)archive_filter_bytes(input->archive, -1);
    return used / (double)input->file_bytes;
}

/* A zero byte within the length of one binary record marks a binary file. One that comes later is
 * reported with its line. */
enum { SNIFFED_BYTES = 24 };

bool input_start_text(InputFile *input)
{
    if (!input_fill(input))
        return !input->problem;
    const Text start = text_between(input->next, input->end);
    if (text_starts_with(start, "\xff\xfe") || text_starts_with(start, "\xfe\xff"))
        input_fail(input, NULL, "this file is in UTF-16; save it as UTF-8");
    else if (memchr(start.start, '\0', MIN(start.length, SNIFFED_BYTES)))
        input_fail(input, NULL,
                   "this is not UTF-8 text, plain or compressed with gzip, zstd, xz or bzip2; "
                   "convert it, or for a trace of binary records set 'format: oracle-general'");
    if (input->problem)
        return input_stop(input);
    if (!memchr(start.start, '\n', start.length) && memchr(start.start, '\r', start.length))
        input->line_end = '\r';
    if (text_starts_with(start, BYTE_ORDER_MARK))
        input->next += strlen(BYTE_ORDER_MARK);
    return true;
}

bool input_rewind(InputFile *input, uint64_t lines)
{
    bool ok = input_seek(input, 0) && input_start_text(input);
    while (ok && input->line_number < lines)
        ok = input_next_line(input);
    return !input->problem;
}

bool input_finish_line(InputFile *input)
{
    for (;;) {
        const size_t searched = (size_t)(input->end - input->next);
        if (searched >= input->longest_line) {
            input->line_number++;
            input_fail(input, NULL, "this line has %s or more; put one key or row on each line",
                       unit_format(UNIT_BYTES, (double)input->longest_line).text);
            return input_stop(input);
        }
        if (!input_fill(input))
            return input->next < input->end && input_take_line(input, input->end, input->end);
        const Text added = text_between(input->next + searched, input->end);
        const char *end = memchr(added.start, input->line_end, added.length);
        if (end)
            return input_take_line(input, end, end + 1);
    }
}
