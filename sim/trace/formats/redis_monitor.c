#include "trace/formats/redis_monitor.h"

#include "keys/key_text.h"
#include "trace/formats/log_words.h"

const char *const REDIS_NAMES[] = {"size", "ttl", "time", "db", "client", "command", "key", NULL};

/* Returns the length that an argument had before Redis added escapes such as \" and \x00. */
static size_t unescaped_length(Text text)
{
    size_t length = text.length;
    for (const char *at = text.start; (at = find(text_between(at, text_end(text)), '\\'));) {
        const size_t escape = MIN(at[1] == 'x' ? 4 : 2, (size_t)(text_end(text) - at));
        length -= escape - 1;
        at += escape;
    }
    return length;
}

static G_GNUC_PRINTF(2, 3) Text print_field(Fields *fields, const char *format, ...)
{
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text_of(g_string_chunk_insert(fields->copies, text));
}

/* The options of SET and GETEX, and the commands that give a key its time to live. */
static const struct {
    const char *word;
    double seconds; /* in the unit of the number that follows */
    bool is_absolute;
} EXPIRIES[] = {
    {"ex", 1, false},          {"px", 1e-3, false},      {"exat", 1, true},
    {"pxat", 1e-3, true},      {"setex", 1, false},      {"psetex", 1e-3, false},
    {"expire", 1, false},      {"pexpire", 1e-3, false}, {"expireat", 1, true},
    {"pexpireat", 1e-3, true},
};

/* If `word` is in EXPIRIES, takes the number that follows it from `rest`, and sets the TTL
 * field. */
static void take_expiry(Fields *fields, Text word, Text *rest)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EXPIRIES); i++) {
        Text number;
        uint64_t amount = 0;
        if (!text_is(word, EXPIRIES[i].word) || !take_field(rest, &number) ||
            !digits_parse(number.start, number.length, &amount))
            continue;
        double seconds = (double)amount * EXPIRIES[i].seconds;
        if (EXPIRIES[i].is_absolute)
            seconds -= g_ascii_strtod(fields->list[REDIS_TIME].start, NULL);
        fields->list[REDIS_TTL] = print_field(fields, "%.3f", MAX(seconds, 1e-3));
    }
}

static bool is_one_of(Text word, const char *const *words)
{
    while (*words && !text_is(word, *words))
        words++;
    return *words != NULL;
}

/* Takes a key from `rest`, with its value and TTL. False if the last argument is cut off. */
static bool take_redis_key(Fields *fields, Text rest)
{
    static const char *const of_keys[] = {"mget", "del", "unlink", "exists", NULL};
    static const char *const of_pairs[] = {"mset", "msetnx", NULL};
    Text *list = fields->list;
    const Text command = list[REDIS_COMMAND];
    g_string_chunk_clear(fields->copies);
    list[REDIS_KEY] = list[REDIS_SIZE] = list[REDIS_TTL] = EMPTY_TEXT;
    if (!take_field(&rest, &list[REDIS_KEY]) || rest.length == 0)
        return rest.length == 0;
    if (is_one_of(command, of_keys)) {
        fields->rest = rest;
        return true;
    }
    take_expiry(fields, command, &rest);
    const bool is_getex = text_is(command, "getex");
    const bool has_options = text_is(command, "set");
    const bool has_more_keys = is_one_of(command, of_pairs);
    size_t size = unescaped_length(list[REDIS_KEY]);
    Text argument;
    for (size_t i = 0; !(has_more_keys && i > 0) && take_field(&rest, &argument); i++) {
        /* Such a set is played as the writes that leave a key's TTL alone. */
        if (has_options && i > 0 && text_is(argument, "keepttl"))
            list[REDIS_COMMAND] = text_of("update");
        else if (is_getex || (has_options && i > 0))
            take_expiry(fields, argument, &rest);
        else
            size += unescaped_length(argument);
    }
    list[REDIS_SIZE] = print_field(fields, "%zu", size);
    fields->rest = has_more_keys ? rest : EMPTY_TEXT;
    return has_more_keys || rest.length == 0;
}

bool redis_monitor_split(Text line, Fields *fields)
{
    Text *list = fields->list;
    list[REDIS_TIME] = take_word(&line);
    const Text db = take_word(&line);
    const Text client = take_word(&line);
    if (!text_starts_with_digit(list[REDIS_TIME]) || !text_starts_with(db, "[") ||
        client.length == 0 || text_end(client)[-1] != ']' || !text_starts_with(line, "\"") ||
        !take_field(&line, &list[REDIS_COMMAND]))
        return false;
    /* A key in the default database keeps its own text. */
    list[REDIS_DB] = text_is(db, "[0") ? EMPTY_TEXT : text_between(db.start + 1, text_end(db));
    list[REDIS_CLIENT] = (Text){client.start, client.length - 1};
    fields->count = REDIS_KEY + 1;
    if (!take_redis_key(fields, line))
        return false;
    /* Redis's SELECT picks a database, and is no read as SQL's is. */
    if (text_is(list[REDIS_COMMAND], "select"))
        list[REDIS_KEY] = EMPTY_TEXT;
    if (list[REDIS_KEY].length == 0)
        list[REDIS_COMMAND] = EMPTY_TEXT;
    return true;
}

bool redis_monitor_next_row(Fields *fields, InputFile *input)
{
    Text line = fields->rest;
    const bool has_more_keys = line.length > 0;
    fields->rest = EMPTY_TEXT;
    while (!has_more_keys && (line.length == 0 || text_is(line, "OK")))
        if (!fields_next_line(fields, input, &line))
            return false;
    return (has_more_keys ? take_redis_key(fields, line) : redis_monitor_split(line, fields)) ||
           input_fail(input, NULL,
                      "this line is not of Redis's MONITOR, which writes TIME [DB CLIENT] "
                      "\"COMMAND\" \"KEY\"; correct it, or check 'format'");
}
