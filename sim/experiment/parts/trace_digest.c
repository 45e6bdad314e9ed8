#include "experiment/parts/packing.h"

#include <errno.h>
#include <stdio.h>
#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 20 };

static bool hash_file(const char *path, const atomic_bool *interrupt, uint64_t *hash,
                      GError **error)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    FILE *stream = fopen(path, "rb");
    size_t length = 0;
    while (stream && !atomic_load(interrupt) && (length = fread(block, 1, BLOCK_BYTES, stream)) > 0)
        *hash = XXH3_64bits_withSeed(block, length, *hash);
    const int failure = !stream || ferror(stream) ? errno : 0;
    if (stream)
        (void)fclose(stream);
    if (failure != 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot read this trace (%s); check its path",
                    path, g_strerror(failure));
    return !atomic_load(interrupt) || FAIL(error, STATUS_INTERRUPTED, "interrupted");
}

static const uint64_t *hash_of(Reader *reader, const char *path, const atomic_bool *interrupt,
                               GError **error)
{
    g_autofree char *name = g_strconcat("digest ", path, NULL);
    uint64_t *hash = g_hash_table_lookup(reader->memos, name);
    if (hash)
        return hash;
    hash = ARENA_NEW(reader->memo_arena, uint64_t, 1);
    if (!hash_file(path, interrupt, hash, error))
        return NULL;
    g_hash_table_insert(reader->memos, (gpointer)arena_copy(reader->memo_arena, name), hash);
    return hash;
}

bool trace_digest(const SweepPoint *point, const atomic_bool *interrupt, uint64_t *digest,
                  GError **error)
{
    const Model *model = &point->variant.model;
    *digest = 0;
    for (const WorkloadSpec *spec = model->workloads;
         spec < model->workloads + model->workload_count; spec++) {
        const char *path = spec->trace.file ? spec->trace.path : spec->rate_curve.path;
        if (!path)
            continue;
        if (g_str_equal(path, "-"))
            return FAIL(error, STATUS_BAD_INPUT,
                        "the parts of a run cannot share standard input; save it to a file");
        const uint64_t *hash = hash_of(point->reader, path, interrupt, error);
        if (!hash)
            return false;
        *digest = XXH3_64bits_withSeed(hash, sizeof *hash, *digest);
    }
    return true;
}
