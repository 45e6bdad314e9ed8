/* Writes that a node has acknowledged and not yet saved in the next tier. They are kept apart from
 * the entries, so that expiry and eviction cannot lose them. */
#include "request/runaway.h"
#include "tiers/cache/cache.h"

#include <math.h>

static const LoopKind SAVING = {"tried to save writes", "give it a longer 'write_back_after'"};

/* Waits, and then sends one key's latest write on. */
typedef struct Saver {
    Frame frame;
    RecordId dirty; /* NO_RECORD once its node has crashed */
    bool is_sending;
} Saver;
FRAME_TYPE(Saver);

typedef struct Dirty {
    Record record;
    Saver *saver;
    Version version;
    uint32_t size;
} Dirty;

void cache_open_write_back(Cache *cache)
{
    Cluster *cluster = tier_cluster(cache->tier);
    key_table_open(&cache->dirty, cluster->memory, sizeof(Dirty));
    if (cache->spec->write_policy == WRITE_BACK)
        cache->write_back_queue =
            clock_delay_queue(&cluster->clock, cache->spec->write_back_after, RANK_COMPLETION);
}

double cache_expected_dirty_bytes(const TierSpec *tier, double seconds)
{
    const CacheSpec *spec = cache_spec(tier);
    if (spec->write_policy != WRITE_BACK)
        return 0;
    const double unsaved_for = fmin(seconds, time_seconds(spec->write_back_after));
    const double keys = key_space_written(&tier->keys, unsaved_for);
    return fmin(keys, cache_node_entries(tier) * tier->node_list.count) *
           (sizeof(Dirty) + FRAME_BYTES + sizeof(Event));
}

static void save(Actor *actor);

static void save_later(Cache *cache, Saver *saver)
{
    Clock *clock = &tier_cluster(cache->tier)->clock;
    saver->is_sending = false;
    saver->frame.actor.wake = save;
    clock_schedule(clock, cache->write_back_queue, RANK_COMPLETION,
                   time_add(clock->now, cache->spec->write_back_after), &saver->frame.actor);
}

static void count_lost(Cache *cache, uint64_t key, Version version)
{
    cache_tally(cache)->sums[SUM_LOST_WRITES] +=
        dataset_acknowledged(cache->tier->dataset, key) <= version;
}

static void make_clean(Cache *cache, Saver *saver)
{
    Frame *frame = &saver->frame;
    Entry *entry = key_table_get(&cache->contents.table, frame->request.key, frame->node);
    if (entry)
        entry->record.marks &= ~(uint32_t)MARK_DIRTY;
    tally_peak(cache_tally(cache), PEAK_DIRTY, (double)cache->dirty.count);
    key_table_remove(&cache->dirty, saver->dirty);
    frame_end(cache_frames(cache), frame);
}

static void saved(Frame *frame, const Reply *reply)
{
    Cache *cache = frame->owner;
    Saver *saver = (Saver *)frame;
    if (saver->dirty == NO_RECORD) {
        if (reply->outcome != OUTCOME_OK)
            count_lost(cache, frame->request.key, frame->request.version);
        frame_end(cache_frames(cache), frame);
        return;
    }
    const Dirty *dirty = key_table_at(&cache->dirty, saver->dirty);
    if (reply->outcome == OUTCOME_OK && dirty->version == frame->request.version)
        make_clean(cache, saver);
    else
        save_later(cache, saver);
}

static void save(Actor *actor)
{
    Saver *saver = (Saver *)actor;
    Cache *cache = saver->frame.owner;
    const Dirty *dirty = key_table_at(&cache->dirty, saver->dirty);
    Request *request = &saver->frame.request;
    request->version = dirty->version;
    request->size = dirty->size;
    request->operation =
        version_is_missing(request->key, dirty->version) ? OPERATION_DELETE : OPERATION_WRITE;
    saver->is_sending = true;
    runaway_count_turn(&cache->tier->component, &SAVING);
    layer_call(&cache->fetcher, &saver->frame);
}

void cache_add_dirty(Cache *cache, const Frame *frame)
{
    const Request *request = &frame->request;
    const RecordId id = key_table_ensure(&cache->dirty, request->key, frame->node);
    Dirty *dirty = key_table_at(&cache->dirty, id);
    if (request->version > dirty->version) {
        dirty->version = request->version;
        dirty->size = request->size;
    }
    tally_peak(cache_tally(cache), PEAK_DIRTY, (double)cache->dirty.count);
    if (dirty->saver)
        return;
    Saver *saver = frame_begin(cache_frames(cache), cache);
    saver->frame.resume = saved;
    saver->frame.request = *request;
    saver->frame.early_reply_until = NO_EARLY_REPLY;
    saver->frame.node = frame->node;
    saver->dirty = id;
    dirty->saver = saver;
    save_later(cache, saver);
}

Version cache_dirty_version(const Cache *cache, uint64_t key, uint32_t node)
{
    const Dirty *dirty = key_table_get(&cache->dirty, key, node);
    return dirty ? dirty->version : 0;
}

/* By an event, as the caller is in the middle of changing the contents. */
void cache_hasten_save(Cache *cache, const Entry *entry)
{
    const Dirty *dirty = key_table_get(&cache->dirty, entry->record.key, entry->record.holder);
    if (!dirty || dirty->saver->is_sending)
        return;
    Clock *clock = &tier_cluster(cache->tier)->clock;
    frame_renew(cache_frames(cache), &dirty->saver->frame);
    clock_schedule(clock, NULL, RANK_COMPLETION, clock->now, &dirty->saver->frame.actor);
}

/* A write that has been sent is lost only if the next tier then does not take it. */
static void lose(Cache *cache, RecordId id)
{
    const Dirty *dirty = key_table_at(&cache->dirty, id);
    Saver *saver = dirty->saver;
    if (saver->is_sending && saver->frame.request.version == dirty->version) {
        saver->dirty = NO_RECORD;
    } else {
        count_lost(cache, dirty->record.key, dirty->version);
        frame_end(cache_frames(cache), &saver->frame);
    }
    key_table_remove(&cache->dirty, id);
}

void cache_lose_dirty(Cache *cache, NodeRange nodes)
{
    for (RecordId id = NO_RECORD; (id = key_table_next(&cache->dirty, id)) != NO_RECORD;) {
        const uint32_t node = ((const Record *)key_table_at(&cache->dirty, id))->holder;
        if (range_has(nodes, node) && !tier_node_is_up(cache->tier, node))
            lose(cache, id);
    }
}
