/* Reads little-endian words for the hash functions, whatever the processor's byte order. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t read_le32(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

static inline uint64_t read_le64(const uint8_t *bytes)
{
    return (uint64_t)read_le32(bytes + 4) << 32 | read_le32(bytes);
}
