#include "keys/key_text.h"

#include <string.h>

enum { MAX_DIGITS = 20 };

static const KeyFormat PLAIN_NUMBER = {.text = "{}", .length = 2};

static const ListedKey *find_listed(const KeySpace *space, uint64_t key)
{
    const ListedKey *found = NULL;
    for (size_t i = 0; !found && i < space->demand_count; i++)
        found = space->demands[i].listed ? key_list_find(space->demands[i].listed, key) : NULL;
    return found;
}

static bool covers(const KeysSpec *keys, uint64_t number)
{
    return number >= keys->first &&
           (number - keys->first < keys->count || keys->order == ORDER_MONOTONIC);
}

/* A key that is outside every range, such as a celebrity or a key that a `set` event adds, takes
 * the first format that any workload has. */
static const KeyFormat *format_of(const KeySpace *space, uint64_t number)
{
    const KeyFormat *first = NULL;
    bool is_covered = false;
    for (size_t i = 0; i < space->demand_count; i++) {
        const KeysSpec *keys = space->demands[i].keys;
        if (keys->format.text && covers(keys, number))
            return &keys->format;
        is_covered |= covers(keys, number);
        if (keys->format.text && !first)
            first = &keys->format;
    }
    return first && !is_covered ? first : &PLAIN_NUMBER;
}

/* Writes the digits backwards from a fixed offset, and then copies the format's text around
 * them. */
KeyText key_text(const KeySpace *space, uint64_t key, char *buffer)
{
    const ListedKey *listed = find_listed(space, key);
    if (listed && listed->text)
        return (KeyText){listed->text, strlen(listed->text)};
    uint64_t number = key_number(key);
    const KeyFormat *format = listed ? &PLAIN_NUMBER : format_of(space, number);
    const size_t after = format->length - format->placeholder - 2;
    char *const end = buffer + format->placeholder + MAX_DIGITS;
    char *start = end;
    do {
        *--start = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    if (key_is_absent(key))
        *--start = '~';
    start -= format->placeholder;
    if (format->length > 2) {
        memcpy(start, format->text, format->placeholder);
        memcpy(end, format->text + format->placeholder + 2, after);
    }
    return (KeyText){start, (size_t)(end - start) + after};
}

bool key_text_check(Reader *reader, Location at, const KeySpace *space)
{
    for (size_t i = 0; i < space->demand_count; i++) {
        const KeysSpec *one = space->demands[i].keys;
        for (size_t j = 0; one->format.text && j < i; j++) {
            const KeysSpec *other = space->demands[j].keys;
            if (other->format.text && strcmp(one->format.text, other->format.text) != 0 &&
                (covers(one, other->first) || covers(other, one->first)))
                return reader_fail(reader, at,
                                   "key %" G_GUINT64_FORMAT " has the formats '%s' and '%s'; use "
                                   "one, or set the workloads' keys apart with 'first'",
                                   MAX(one->first, other->first), other->format.text,
                                   one->format.text);
        }
    }
    return true;
}
