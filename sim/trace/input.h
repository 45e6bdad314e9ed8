/* A buffered reader of bytes or lines, for every trace, rate curve and list of keys. It
 * decompresses gzip, zstd, xz and bzip2 as it reads, and records the first problem with its line
 * and column. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Not ended by a NUL. */
typedef struct Text {
    const char *start;
    size_t length;
} Text;

/* This many bytes after any line can be read, though they mean nothing. */
enum { INPUT_PADDING = 8 };

typedef struct InputFile {
    const char *name; /* for messages */
    char *problem;
    bool is_stopped; /* the problem is with the whole file, so there is no next row to go on to */
    int descriptor;
    uint64_t file_bytes; /* 0 for a pipe */
    struct archive *archive;
    Text unread;             /* of the archive's last block */
    struct z_stream_s *gzip; /* NULL unless the file is in that format */
    bool is_compressed;
    bool is_drained;

    char *buffer;
    size_t capacity;
    const char *next; /* what has been read and not yet used, up to `end` */
    const char *end;
    const char *mark; /* an earlier `next` that the buffer keeps, to return to; or NULL */
    char line_end;
    size_t longest_line;
    Text line;            /* the last one read */
    uint64_t line_number; /* from 1; 0 in a file that has no lines */
} InputFile;

/* `path` may be "-" for standard input. That, or a pipe, can be read only once, and cannot seek.
 * The input needs closing even if this fails. */
bool input_open(InputFile *input, const char *path);

/* Like input_open, for a file that will be read more than once. Standard input is first copied to a
 * temporary file, which lasts as long as the process. */
bool input_open_seekable(InputFile *input, const char *path);

void input_close(InputFile *input);

/* What a message calls the file at this path. */
const char *input_name(const char *path);

/* Seeks to a byte offset, which must be 0 in a compressed file. Lines are counted from there. */
bool input_seek(InputFile *input, uint64_t offset);

/* Appends more of the file to the buffer. Returns false at the end, or after a problem. */
bool input_fill(InputFile *input);

/* Roughly how much of the file has been used, from 0 to 1. */
double input_progress(const InputFile *input);

/* Prepares to read lines from a file that is at its start: checks that it is text, and passes a
 * byte order mark. */
bool input_start_text(InputFile *input);

/* Goes back to the start of a text, and passes this many lines. */
bool input_rewind(InputFile *input, uint64_t lines);

/* Reads on to the end of a line of which the buffer holds only part, and takes that. */
bool input_finish_line(InputFile *input);

/* Records a problem at `where` in the last line, or at its start for NULL. Returns false. */
bool input_fail(InputFile *input, const char *where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Refuses a part of the last line that has a zero byte. */
bool input_check_text(InputFile *input, Text text);

/* Marks the problem as one of the whole file. Returns false. */
bool input_stop(InputFile *input);

/* Forgets a problem with one row, in order to go on with the next. False if it cannot. */
bool input_recover(InputFile *input);

/* Corruption in a compressed file garbles rows before the checksum reveals it. This reads such a
 * file to its end, and if it is corrupt, reports that in place of the current problem. */
void input_look_for_damage(InputFile *input);

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline const char *text_end(Text text)
{
    return text.start + text.length;
}

/* Whether the text equals the word, ignoring case. */
static inline bool text_is(Text text, const char *word)
{
    return strlen(word) == text.length && g_ascii_strncasecmp(text.start, word, text.length) == 0;
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool text_starts_with_digit(Text text)
{
    return text.length > 0 && g_ascii_isdigit(text.start[0]);
}

/* Empty, or the dash that logs write for a value that they lack. */
static inline bool text_is_absent(Text text)
{
    return text.length == 0 || (text.length == 1 && text.start[0] == '-');
}

static inline Text text_trim(Text text)
{
    while (text.length > 0 && (text.start[0] == ' ' || text.start[0] == '\t'))
        text = (Text){text.start + 1, text.length - 1};
    while (text.length > 0 &&
           (text.start[text.length - 1] == ' ' || text.start[text.length - 1] == '\t'))
        text.length--;
    return text;
}

static inline bool input_take_line(InputFile *input, const char *end, const char *next)
{
    while (end > input->next && end[-1] == '\r')
        end--;
    input->line = text_between(input->next, end);
    input->line_number++;
    input->next = next;
    return true;
}

/* As input_next_line, if the buffer holds a whole line. The lines before it then stay valid. */
static inline bool input_next_buffered_line(InputFile *input)
{
    const char *end = memchr(input->next, input->line_end, (size_t)(input->end - input->next));
    return end && input_take_line(input, end, end + 1);
}

/* Sets `line`, without its ending. False at the end, or after a problem. */
static inline bool input_next_line(InputFile *input)
{
    return input_next_buffered_line(input) || input_finish_line(input);
}

/* The arguments for "%.*s", cut to a length that suits a message. */
#define TEXT_SHOWN(text) (int)MIN((text).length, 60), (text).start

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
