/* MD5 (RFC 1321) of several texts at once, one in each SIMD lane. Each step of MD5 depends on the
 * one before, so hashing a single text leaves most of the processor idle. */
#pragma once

#include "keys/key_text.h"

typedef struct Md5 {
    uint32_t words[4]; /* the digest, read as little-endian */
} Md5;

void md5_digests(const KeyText *texts, Md5 *digests, size_t count);
