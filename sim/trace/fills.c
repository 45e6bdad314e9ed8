#include "trace/fills.h"

#include "engine/random.h"
#include "request/request.h"

#include <math.h>

/* The longest that a client takes to fill the cache after a miss. */
static const Time MAX_FILL_DELAY = 5 * TIME_SECOND;

/* The longest between two commands that build one value, as a round trip to the server takes. */
static const Time MAX_GAP_IN_FILL = TIME_SECOND / 10;

/* These bound the matcher's memory. The keys are kept in a set-associative table, which doubles
 * when a set is full. At its largest size, it evicts the set's least recently used key instead. */
enum { MAX_HELD_ROWS = 1 << 20, FIRST_KEY_SETS = 16, MAX_KEY_SETS = 1 << 17, KEY_WAYS = 8 };

/* The progress of a key's latest misses: they await a fill, have their fill's size and TTL, or have
 * also had the EXPIRE that followed the fill. */
typedef enum MissState { MISSES_OPEN, MISSES_FILLED, MISSES_CLOSED } MissState;

/* What the log has shown of a key. Rows are numbered from 1. */
typedef struct KeyState {
    uint64_t key;
    uint64_t last_row;     /* 0 in a free slot */
    uint64_t last_request; /* its last row that is played */
    uint64_t last_miss;    /* the head of a list, through HeldRow.earlier_miss */
    Time last_read;
    Time fill_continues_until; /* a part that is stored before this time belongs to the last fill */
    Time expires;              /* at the real server; 0 if it is not known to be there */
    uint32_t size;
    float ttl; /* 0 until the log shows it */
    uint32_t unfilled_misses;
    uint8_t miss_state;
    bool was_read;           /* since it was last set */
    bool has_pending_expiry; /* an EXPIRE that the key's next read must apply */
} KeyState;

typedef struct HeldRow {
    TraceRow row;
    uint64_t earlier_miss;
} HeldRow;

struct FillMatcher {
    TraceOmissions *omissions;
    bool logs_misses; /* or else a read is taken for one if its key is not known to be there */
    bool takes_fills;
    FillRule rule;
    bool is_server_log;
    KeyState *keys;
    size_t key_sets; /* a power of two */
    GArray *held;
    uint64_t first_held; /* its number */
    GArray *released;
    /* Their mean size stands for that of a key that was cached before the log began. */
    uint64_t sets;
    uint64_t set_bytes;
};

FillMatcher *fill_matcher_open(TraceFile *file)
{
    const TraceFormat format = file->layout.format;
    const FillRule rule = file->spec->fills;
    const bool is_server_log = format == TRACE_TWITTER || format == TRACE_REDIS_MONITOR;
    const bool takes_fills = rule == FILLS_AFTER_READ || (rule == FILLS_AUTO && is_server_log);
    if (file->input.problem || !trace_file_has(file, COLUMN_KEY) ||
        !trace_file_has(file, COLUMN_OPERATION) ||
        !(takes_fills || is_server_log || trace_file_has(file, COLUMN_TTL)))
        return NULL;
    FillMatcher *matcher = g_new(FillMatcher, 1);
    *matcher = (FillMatcher){
        .omissions = &file->omissions,
        .logs_misses = format == TRACE_TWITTER,
        .takes_fills = takes_fills,
        .rule = rule,
        .is_server_log = is_server_log,
        .keys = g_new0(KeyState, (size_t)FIRST_KEY_SETS * KEY_WAYS),
        .key_sets = FIRST_KEY_SETS,
        .held = g_array_new(FALSE, FALSE, sizeof(HeldRow)),
        .first_held = 1,
        .released = g_array_new(FALSE, FALSE, sizeof(TraceRow)),
    };
    return matcher;
}

void fill_matcher_close(FillMatcher *matcher)
{
    g_free(matcher->keys);
    g_array_unref(matcher->held);
    g_array_unref(matcher->released);
    g_free(matcher);
}

size_t fill_matcher_held_rows(const FillMatcher *matcher)
{
    return matcher->held->len;
}

static KeyState *set_of(const FillMatcher *matcher, uint64_t key)
{
    return matcher->keys + (hash_number(key) & (matcher->key_sets - 1)) * KEY_WAYS;
}

/* The key's own slot, or else a free one, or else that of the least recently used key. */
static KeyState *find_slot(const FillMatcher *matcher, uint64_t key)
{
    KeyState *set = set_of(matcher, key);
    KeyState *oldest = set;
    for (KeyState *slot = set; slot < set + KEY_WAYS; slot++) {
        if (slot->last_row == 0 || slot->key == key)
            return slot;
        if (slot->last_row < oldest->last_row)
            oldest = slot;
    }
    return oldest;
}

static void double_keys(FillMatcher *matcher)
{
    g_autofree KeyState *old = matcher->keys;
    const size_t count = matcher->key_sets * KEY_WAYS;
    matcher->key_sets *= 2;
    matcher->keys = g_new0(KeyState, 2 * count);
    for (const KeyState *state = old; state < old + count; state++)
        if (state->last_row > 0)
            *find_slot(matcher, state->key) = *state;
}

static KeyState *state_of(FillMatcher *matcher, uint64_t key, uint64_t row_number)
{
    KeyState *state = find_slot(matcher, key);
    while (state->last_row > 0 && state->key != key && matcher->key_sets < MAX_KEY_SETS) {
        double_keys(matcher);
        state = find_slot(matcher, key);
    }
    if (state->last_row == 0 || state->key != key)
        *state = (KeyState){.key = key};
    state->last_row = row_number;
    return state;
}

static bool is_miss(const FillMatcher *matcher, const KeyState *key, const TraceRow *read)
{
    if (!matcher->takes_fills || matcher->rule == FILLS_AFTER_READ)
        return matcher->takes_fills;
    return matcher->logs_misses ? read->role == ROLE_MISS : read->time >= key->expires;
}

static void note_ttl(KeyState *key, Time now, float ttl)
{
    key->ttl = ttl;
    key->expires = time_add(now, time_of_recorded(ttl));
    key->has_pending_expiry = false;
}

/* Sets the row's TTL so that the simulated entry expires when the real one did. */
static void play_expiry(const KeyState *key, TraceRow *row)
{
    row->ttl = (float)time_seconds(key->expires - row->time);
    row->renews_ttl = row->operation == OPERATION_READ;
}

static void take_read_ttl(const FillMatcher *matcher, KeyState *key, TraceRow *read, bool missed)
{
    /* In a Redis log, only GETEX has a TTL. */
    if (read->ttl > 0 && matcher->is_server_log && !matcher->logs_misses) {
        read->renews_ttl = true;
        if (!missed)
            note_ttl(key, read->time, read->ttl);
    } else if (key->has_pending_expiry && read->time < key->expires) {
        play_expiry(key, read);
    } else if (read->ttl == 0) {
        read->ttl = key->ttl;
    }
    key->has_pending_expiry = false;
}

static void note_read(FillMatcher *matcher, KeyState *key, HeldRow *held)
{
    TraceRow *read = &held->row;
    const bool missed = is_miss(matcher, key, read);
    /* Redis logs no replies, and the size of a read's arguments is not that of its value. */
    const bool lacks_size = matcher->is_server_log && !matcher->logs_misses;
    if (lacks_size || (read->role == ROLE_MISS && key->size > 0))
        read->size = key->size;
    take_read_ttl(matcher, key, read, missed);
    key->was_read = true;
    if (read->time - key->last_read > MAX_FILL_DELAY)
        key->unfilled_misses = 0;
    key->last_read = read->time;
    if (!missed)
        return;
    /* Unless a fill follows, the real cache stored nothing. */
    if (read->role == ROLE_MISS) {
        read->ttl = TTL_NOT_STORED;
        read->renews_ttl = false;
    }
    if (key->miss_state == MISSES_OPEN)
        held->earlier_miss = key->last_miss;
    else
        key->unfilled_misses = 0;
    key->last_miss = key->last_row;
    key->miss_state = MISSES_OPEN;
    /* Under FILLS_AFTER_READ, hits cannot be told from misses, so a run of reads explains only one
     * fill. */
    key->unfilled_misses = matcher->rule == FILLS_AFTER_READ ? 1 : key->unfilled_misses + 1;
}

/* The row of this number, or NULL if it is not recent. */
static HeldRow *recent_row(const FillMatcher *matcher, uint64_t number, Time now)
{
    if (number < matcher->first_held || number - matcher->first_held >= matcher->held->len)
        return NULL;
    HeldRow *held = &g_array_index(matcher->held, HeldRow, number - matcher->first_held);
    return now - held->row.time <= MAX_FILL_DELAY ? held : NULL;
}

/* Copies the key's size and TTL to its recent misses. If the TTL was not known before, the
 * simulated cache may hold the key without one, so the read must set it even if it hits there. */
static void update_recent_misses(FillMatcher *matcher, const KeyState *key, Time now,
                                 bool is_first_ttl)
{
    for (HeldRow *miss = recent_row(matcher, key->last_miss, now); miss;
         miss = recent_row(matcher, miss->earlier_miss, now)) {
        miss->row.size = key->size;
        miss->row.ttl = key->ttl;
        miss->row.renews_ttl |= is_first_ttl;
    }
}

/* A client may fill a hash, a set or a list with a command for each part. */
static void note_further_part(FillMatcher *matcher, KeyState *key, const TraceRow *part)
{
    matcher->omissions->fills++;
    matcher->set_bytes += part->size;
    key->size = (uint32_t)MIN((uint64_t)key->size + part->size, UINT32_MAX);
    key->fill_continues_until = time_add(part->time, MAX_GAP_IN_FILL);
    HeldRow *miss = recent_row(matcher, key->last_miss, part->time);
    if (miss)
        miss->row.size = key->size;
    key->unfilled_misses -= key->unfilled_misses > 0;
}

/* Returns whether it is a fill. */
static bool note_store(FillMatcher *matcher, KeyState *key, const TraceRow *set)
{
    const bool is_part = set->role == ROLE_STORE_PART;
    if (is_part && set->time < key->fill_continues_until) {
        note_further_part(matcher, key, set);
        return true;
    }
    const bool is_first_ttl = key->ttl == 0;
    const bool follows_read = set->time - key->last_read <= MAX_FILL_DELAY;
    const bool is_fill = follows_read && key->unfilled_misses > 0;
    matcher->omissions->fills += is_fill;
    matcher->omissions->doubtful_writes +=
        matcher->takes_fills && !matcher->logs_misses && follows_read && key->was_read && !is_fill;
    matcher->sets++;
    matcher->set_bytes += set->size;
    key->size = set->size;
    key->fill_continues_until = is_fill && is_part ? time_add(set->time, MAX_GAP_IN_FILL) : 0;
    if (!is_part || set->ttl > 0 || set->time >= key->expires)
        note_ttl(key, set->time, set->ttl > 0 ? set->ttl : INFINITY);
    if (is_fill && key->miss_state == MISSES_OPEN) {
        update_recent_misses(matcher, key, set->time, is_first_ttl);
        key->miss_state = MISSES_FILLED;
    }
    key->unfilled_misses -= is_fill;
    key->was_read = false;
    return is_fill;
}

/* A delete at a cache server leaves the store's value, which the next miss fetches. Played as a
 * delete, it would make the key absent, and no cache would hold it again. */
static void note_delete(FillMatcher *matcher, KeyState *key, TraceRow *row)
{
    key->expires = key->fill_continues_until = 0;
    if (!matcher->takes_fills)
        return;
    matcher->omissions->invalidations++;
    row->operation = OPERATION_WRITE;
    row->role = ROLE_INVALIDATE;
    row->size = key->size;
    row->ttl = key->ttl;
}

/* EXPIRE is no request, so the one before it carries its TTL: the misses of a client that fills
 * with SET and then EXPIRE, the read of one that slides the expiry, or a write. */
static void note_expire(FillMatcher *matcher, KeyState *key, const TraceRow *expire)
{
    if (expire->ttl <= 0)
        return;
    note_ttl(key, expire->time, expire->ttl);
    HeldRow *last = recent_row(matcher, key->last_request, expire->time);
    const bool ends_fill = last && key->miss_state == MISSES_FILLED;
    if (ends_fill) {
        update_recent_misses(matcher, key, expire->time, false);
        key->miss_state = MISSES_CLOSED;
    }
    if (!last) {
        key->has_pending_expiry = true;
        matcher->omissions->lone_expiries++;
    } else if (!ends_fill || key->last_request != key->last_miss) {
        play_expiry(key, &last->row);
    }
}

/* Returns whether the row is a request to play. */
static bool note_row(FillMatcher *matcher, HeldRow *held)
{
    TraceRow *row = &held->row;
    KeyState *key = state_of(matcher, row->key, matcher->first_held + matcher->held->len);
    if (row->operation == OPERATION_READ) {
        note_read(matcher, key, held);
    } else if (row->operation == OPERATION_DELETE) {
        note_delete(matcher, key, row);
    } else if (row->role == ROLE_EXPIRE) {
        note_expire(matcher, key, row);
        return false;
    } else if (row->role == ROLE_STORE || row->role == ROLE_STORE_PART) {
        if (note_store(matcher, key, row))
            return false;
        row->ttl = key->ttl;
    } else if (row->ttl > 0) {
        note_ttl(key, row->time, row->ttl);
    } else {
        row->ttl = key->ttl;
    }
    key->last_request = key->last_row;
    return true;
}

/* Moves the rows that no later row can change to `released`. At the end, it moves all of them. */
static void release_rows(FillMatcher *matcher, bool is_end)
{
    const HeldRow *held = (const void *)matcher->held->data;
    const guint count = matcher->held->len;
    guint taken = 0;
    while (taken < count && (is_end || count - taken > MAX_HELD_ROWS ||
                             held[count - 1].row.time - held[taken].row.time > MAX_FILL_DELAY))
        taken++;
    const uint32_t mean_size =
        (uint32_t)MIN(matcher->set_bytes / MAX(matcher->sets, 1), UINT32_MAX);
    g_array_set_size(matcher->released, taken);
    for (guint i = 0; i < taken; i++) {
        TraceRow *row = &g_array_index(matcher->released, TraceRow, i);
        *row = held[i].row;
        if (matcher->is_server_log && row->size == 0)
            row->size = mean_size;
    }
    if (taken > 0)
        g_array_remove_range(matcher->held, 0, taken);
    matcher->first_held += taken;
}

TraceBlock fill_matcher_pass(FillMatcher *matcher, TraceBlock block)
{
    enum { PREFETCHED_AHEAD = 16 };
    for (size_t i = 0; i < block.count; i++) {
        if (i + PREFETCHED_AHEAD < block.count)
            __builtin_prefetch(set_of(matcher, block.rows[i + PREFETCHED_AHEAD].key));
        HeldRow held = {.row = block.rows[i]};
        if (note_row(matcher, &held))
            g_array_append_val(matcher->held, held);
    }
    release_rows(matcher, block.count == 0);
    block.rows = (const void *)matcher->released->data;
    block.count = matcher->released->len;
    return block;
}
