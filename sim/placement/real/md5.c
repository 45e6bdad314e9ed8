#include "placement/real/md5.h"

#include "placement/real/bytes.h"
#include "placement/simd.h"

enum { BLOCK_BYTES = 64, BLOCK_WORDS = 16, LENGTH_BYTES = 8, STEPS = 64 };

/* 2^32 |sin(i + 1)|, rounded down. */
static const uint32_t SINES[STEPS] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

static const unsigned ROTATIONS[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
static const unsigned FIRST_WORDS[4] = {0, 1, 5, 0};
static const unsigned WORD_STRIDES[4] = {1, 5, 3, 7};
static const uint32_t START[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

WITH_AVX2_CLONE static void compress(U32Vector *state, const U32Vector *words)
{
    U32Vector a = state[0];
    U32Vector b = state[1];
    U32Vector c = state[2];
    U32Vector d = state[3];
#pragma GCC unroll 64
    for (unsigned step = 0; step < STEPS; step++) {
        const unsigned round = step / BLOCK_WORDS;
        const U32Vector mixes[4] = {d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d)};
        const U32Vector sum =
            a + SINES[step] +
            words[(FIRST_WORDS[round] + WORD_STRIDES[round] * step) % BLOCK_WORDS] + mixes[round];
        const unsigned rotation = ROTATIONS[round][step % 4];
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

static size_t last_block(KeyText text)
{
    return (text.length + LENGTH_BYTES) / BLOCK_BYTES;
}

/* Loads one block of the padded text into one lane of `words`, which must be zero. */
static void load_block(U32Vector *words, size_t lane, KeyText text, size_t block)
{
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    size_t at = block * BLOCK_BYTES;
    size_t word = 0;
    for (; word < BLOCK_WORDS && at + 4 <= text.length; at += 4)
        words[word++][lane] = read_le32(bytes + at);
    if (word < BLOCK_WORDS && at <= text.length) {
        uint32_t tail = 0x80;
        for (size_t i = text.length; i > at; i--)
            tail = tail << 8 | bytes[i - 1];
        words[word][lane] = tail;
    }
    if (block == last_block(text)) {
        words[BLOCK_WORDS - 2][lane] = (uint32_t)(text.length << 3);
        words[BLOCK_WORDS - 1][lane] = (uint32_t)(text.length >> 29);
    }
}

static void digest_lanes(const KeyText *texts, Md5 *digests, size_t count)
{
    U32Vector state[4];
    for (size_t i = 0; i < 4; i++)
        state[i] = (U32Vector){0} + START[i];
    for (size_t block = 0, left = count; left > 0; block++) {
        U32Vector words[BLOCK_WORDS] = {0};
        for (size_t lane = 0; lane < count; lane++)
            load_block(words, lane, texts[lane], block);
        compress(state, words);
        for (size_t lane = 0; lane < count; lane++) {
            if (block != last_block(texts[lane]))
                continue;
            digests[lane] = (Md5){{state[0][lane], state[1][lane], state[2][lane], state[3][lane]}};
            left--;
        }
    }
}

void md5_digests(const KeyText *texts, Md5 *digests, size_t count)
{
    for (size_t done = 0; done < count; done += LANES)
        digest_lanes(texts + done, digests + done, MIN(count - done, LANES));
}
