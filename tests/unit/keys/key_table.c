#include "keys/key_table.h"

#include <criterion/criterion.h>

Test(key_table, agrees_with_a_plain_array)
{
    enum { KEYS = 20000, HOLDERS = 3 };
    static RecordId expected[KEYS][HOLDERS];
    Memory memory;
    memory_open(&memory, &(Halt){0}, SIZE_MAX);
    KeyTable table;
    key_table_open(&table, &memory, sizeof(Record));
    Random random = random_stream(1, "table");
    for (int step = 0; step < 300000; step++) {
        const uint64_t index = random_below(&random, KEYS);
        const uint32_t holder = (uint32_t)random_below(&random, HOLDERS);
        const uint64_t key = index << (index % 2 ? 40 : 0);
        RecordId *id = &expected[index][holder];
        if (key_table_find(&table, key, holder) != *id)
            cr_assert_fail("step %d", step);
        if (*id == NO_RECORD) {
            *id = key_table_add(&table, key, holder);
        } else if (random_chance(&random, 0.5)) {
            key_table_remove(&table, *id);
            *id = NO_RECORD;
        }
    }
    size_t walked = 0;
    for (RecordId id = NO_RECORD; (id = key_table_next(&table, id)) != NO_RECORD;)
        walked++;
    cr_expect_eq(walked, table.count);
    memory_close(&memory);
}

Test(key_table, keys_that_share_a_bucket_spill_round_the_end_and_are_all_found)
{
    enum { COLLIDING_KEYS = 40 };
    Memory memory;
    memory_open(&memory, &(Halt){0}, SIZE_MAX);
    KeyTable table;
    key_table_open(&table, &memory, sizeof(Record));
    const KeyBucket *last = &table.buckets[table.bucket_count - 1];
    uint64_t keys[COLLIDING_KEYS];
    RecordId ids[COLLIDING_KEYS];
    for (uint64_t key = 0, count = 0; count < COLLIDING_KEYS; key++) {
        if (key_table_home(&table, key_table_hash(key, 0)) != last)
            continue;
        keys[count] = key;
        ids[count++] = key_table_add(&table, key, 0);
    }
    cr_assert(bucket_has_overflowed(&table.buckets[0]));
    for (size_t removed = 0; removed < COLLIDING_KEYS; removed++) {
        key_table_remove(&table, ids[removed]);
        for (size_t i = 0; i < COLLIDING_KEYS; i++)
            cr_assert_eq(key_table_confirm(&table, ids[0], keys[i], 0),
                         i > removed ? ids[i] : NO_RECORD);
    }
    for (size_t i = 0; i < table.bucket_count; i++)
        cr_expect_eq(table.buckets[i].tags, 0);
    memory_close(&memory);
}
