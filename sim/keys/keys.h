/* The `keys` settings of a workload: how many keys there are, and how popular each is. */
#pragma once

#include "schema/setting.h"

typedef struct Celebrity {
    uint64_t key;
    double share;
} Celebrity;

typedef struct Celebrities {
    const Celebrity *list;
    size_t count;
    double share; /* of all of them */
} Celebrities;

typedef enum KeyOrder { ORDER_RANDOM, ORDER_MONOTONIC } KeyOrder;

enum { KEY_FORMAT_MAX_BYTES = 200 };

typedef struct KeyFormat {
    const char *text; /* NULL if none was given */
    size_t length;
    size_t placeholder; /* where its `{}` is */
} KeyFormat;

typedef struct KeysSpec {
    uint64_t count;
    uint64_t first;
    double zipf; /* 0 is uniform */
    Celebrities celebrities;
    KeyOrder order;
    double absent;
    uint64_t size;
    KeyFormat format;
} KeysSpec;

/* `absent` reads ask for keys that never exist. Such a key is an ordinary number with this bit
 * set. */
#define ABSENT_KEY (UINT64_C(1) << 63)

static inline bool key_is_absent(uint64_t key)
{
    return key >= ABSENT_KEY;
}

static inline uint64_t key_number(uint64_t key)
{
    return key & ~ABSENT_KEY;
}

extern const Setting KEYS_SETTINGS[];

/* Reads KEYS_SETTINGS, as the row's `group`, into a KeysSpec. */
extern const SettingType TYPE_KEYS;
