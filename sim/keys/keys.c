#include "keys/keys.h"

#include <string.h>

enum { MAX_CELEBRITIES = 1000 };

static bool read_celebrity(Reader *reader, const Item *item, Celebrity *celebrity)
{
    static const Setting key_row = {.name = "a celebrity's key number", .type = &TYPE_COUNT};
    static const Setting share_row = {.name = "a celebrity's share", .type = &TYPE_SHARE};
    return setting_read(reader, &key_row, item->key, &celebrity->key) &&
           setting_read(reader, &share_row, item->value, &celebrity->share);
}

static bool read_celebrities(Reader *reader, const Setting *setting, const Value *value,
                             void *field)
{
    if (value->kind != VALUE_MAP || value->count > MAX_CELEBRITIES)
        return reader_fail(reader, value->at,
                           "'%s' takes up to %d key numbers with their shares; write {0: 40%%}",
                           setting->name, MAX_CELEBRITIES);
    Celebrity *list = ARENA_NEW(reader->arena, Celebrity, value->count);
    Celebrities *celebrities = field;
    *celebrities = (Celebrities){.list = list};
    for (size_t i = 0; i < value->count; i++) {
        if (value->items[i].value->kind == VALUE_NULL)
            continue;
        if (!read_celebrity(reader, &value->items[i], &list[celebrities->count]))
            return false;
        celebrities->share += list[celebrities->count++].share;
    }
    if (celebrities->share > 1 + 1e-9)
        return reader_fail(reader, value->at,
                           "celebrities: the shares add up to %s; keep within 100%%",
                           unit_format(UNIT_SHARE, celebrities->share).text);
    celebrities->share = MIN(celebrities->share, 1);
    return true;
}

static const SettingType TYPE_CELEBRITIES = {
    .name = "key: share, ...", .size = sizeof(Celebrities), .read = read_celebrities};

static bool read_format(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    const char *placeholder = strstr(value->text, "{}");
    if (!placeholder || strstr(placeholder + 2, "{}") || strlen(value->text) > KEY_FORMAT_MAX_BYTES)
        return reader_fail(reader, value->at,
                           "'%s' takes up to %d bytes of text with one {} for the key's number; "
                           "write \"user:{}\", in quotes",
                           setting->name, KEY_FORMAT_MAX_BYTES);
    *(KeyFormat *)field =
        (KeyFormat){value->text, strlen(value->text), (size_t)(placeholder - value->text)};
    return true;
}

static const SettingType TYPE_FORMAT = {
    .name = "text", .size = sizeof(KeyFormat), .read = read_format};

static const char *const ORDERS[] = {"random", "monotonic", NULL};

const Setting KEYS_SETTINGS[] = {
    {SETTING(KeysSpec, count, "count", TYPE_COUNT), .default_text = "1M", .min = 1, .max = 1e15,
     .traits = SETTING_LIVE, .help = "How many keys there are."},
    {SETTING(KeysSpec, first, "first", TYPE_COUNT), .default_text = "0", .traits = SETTING_LIVE,
     .help = "The number of the first key. All workloads share one space of numbers."},
    {SETTING(KeysSpec, zipf, "zipf", TYPE_NUMBER), .default_text = "0", .max = 20,
     .traits = SETTING_LIVE,
     .help = "Rank k has weight k to the minus this; 0 is uniform. Each replication scatters the "
             "ranks over the numbers anew."},
    {SETTING(KeysSpec, celebrities, "celebrities", TYPE_CELEBRITIES), .traits = SETTING_LIVE,
     .help = "Keys that take a share of the requests first, as `{0: 40%}`. The rest are drawn as "
             "usual."},
    {SETTING(KeysSpec, order, "order", TYPE_CHOICE), .default_text = "random", .choices = ORDERS,
     .help = "Under `monotonic` each write makes the next key after the last, and reads cover the "
             "newest `count` keys, the newest being rank 1."},
    {SETTING(KeysSpec, absent, "absent", TYPE_SHARE), .default_text = "0", .traits = SETTING_LIVE,
     .help = "The share of reads that ask for keys which do not exist. There are `count` of those "
             "too, as unevenly popular as the rest."},
    {SETTING(KeysSpec, size, "size", TYPE_BYTES), .default_text = "1KiB", .min = 1,
     .max = UINT32_MAX, .traits = SETTING_LIVE,
     .help = "Of each value, for a cache whose capacity is in bytes."},
    {SETTING(KeysSpec, format, "format", TYPE_FORMAT),
     .help = "The text that the schemes of real programs hash, as `\"user:{}\"`, with the key's "
             "number for the `{}`. Without it, the number alone."},
    {0},
};

static bool read_keys(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    const KeysSpec *keys = field;
    if (!settings_read_group(reader, setting, value, field))
        return false;
    if (keys->order == ORDER_MONOTONIC)
        return settings_forbid(reader, value, "celebrities", "with 'order: monotonic'");
    return true;
}

const SettingType TYPE_KEYS = {.name = "map", .size = sizeof(KeysSpec), .read = read_keys};
