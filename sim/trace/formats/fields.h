/* Splits the rows of a text file into fields. This module handles delimited text such as CSV, with
 * libcsv for rows that have quotes. logs.h and json_lines.h fill the same list from other
 * formats. */
#pragma once

#include "trace/input.h"

#include <csv.h>
#include <jansson.h>

enum { FIELDS_MAX = 1024, NO_FIELD = -1 };

/* In the order of preference: commas are the likeliest to lie within a field. */
#define USUAL_DELIMITERS "\t;,|"

typedef enum Comments {
    COMMENTS_ANY,    /* every line that begins with # */
    COMMENTS_SPACED, /* only if a space follows, as a key such as #tag may begin a row */
    COMMENTS_NONE,
} Comments;

typedef struct Fields {
    char delimiter; /* a space stands for any run of them */
    bool has_quoting;
    Comments comments;
    size_t count;
    size_t needed;        /* a log's row may be split no further than this many fields */
    Text rest;            /* of a Redis command with several keys, from the next of them */
    GPtrArray *names;     /* of a JSON object's fields; NULL for one that is not needed */
    json_t *object;       /* the last one read */
    GStringChunk *copies; /* of the fields that the line does not hold as they are */
    struct csv_parser parser;
    bool has_row_ended;
    Text list[FIELDS_MAX]; /* trimmed, and valid until the next row */
} Fields;

/* Reads the next row that is not blank or a comment. False at the end, or after a problem. */
typedef bool RowReader(Fields *fields, InputFile *input);

void fields_open(Fields *fields);
void fields_close(Fields *fields);
void fields_set_delimiter(Fields *fields, char delimiter);

RowReader fields_next_row;

/* Calls `next_row`, skipping bad rows. That suits a title, whose quotes need not be balanced. */
bool fields_next_good_row(RowReader *next_row, Fields *fields, InputFile *input);

static inline bool line_is_comment(Text line, Comments comments)
{
    if (line.length == 0 || line.start[0] != '#' || comments == COMMENTS_NONE)
        return false;
    return comments == COMMENTS_ANY || line.length == 1 || g_ascii_isspace(line.start[1]);
}

/* Sets `row` to the line without the blanks around it. False if it is blank or a comment. */
static inline bool line_holds_row(Text line, Comments comments, Text *row)
{
    *row = text_trim(line);
    return row->length > 0 && !line_is_comment(*row, comments);
}

/* Reads the next line that is not blank or a comment, without splitting it. */
bool fields_next_line(const Fields *fields, InputFile *input, Text *line);

/* The fields as strings, in an array that frees them. */
GPtrArray *fields_copy(const Fields *fields);
