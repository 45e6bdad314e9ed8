/* Converts between a key's number and its text, which is what the schemes of real programs hash. */
#pragma once

#include "keys/key_space.h"

/* Any bytes, with no terminator. */
typedef struct KeyText {
    const char *bytes;
    size_t length;
} KeyText;

/* The size of a buffer that holds any format and any number. */
enum { KEY_TEXT_ROOM = KEY_FORMAT_MAX_BYTES + 24 };

/* Returns a listed key's own text, or else formats the key into `buffer`, which has KEY_TEXT_ROOM
 * bytes. An absent key has a `~` before its number. */
KeyText key_text(const KeySpace *space, uint64_t key, char *buffer);

/* Parses a decimal number. Returns false if it is empty, has anything but digits, or overflows. */
static inline bool digits_parse(const char *digits, size_t length, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned digit = (unsigned char)(digits[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *number = sum;
    return length > 0;
}

/* Whether the text is a number as key_text would write one: 007 and 7 are different keys. */
static inline bool key_text_as_number(KeyText text, uint64_t *number)
{
    return (text.length < 2 || text.bytes[0] != '0') &&
           digits_parse(text.bytes, text.length, number);
}

/* Refuses workloads that give one key two texts. */
bool key_text_check(Reader *reader, Location at, const KeySpace *space);
