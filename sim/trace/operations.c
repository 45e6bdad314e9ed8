#include "trace/operations.h"

#include "request/request.h"

/* The search is linear, so the commonest words come first. */
static const struct {
    const char *words;
    uint8_t operation;
    RowRole role;
} USUAL[] = {
    {"get read r gets head select options", OPERATION_READ, ROLE_NONE},
    {"set add", OPERATION_WRITE, ROLE_STORE},
    {"write w put post patch replace cas append prepend incr decr insert update", OPERATION_WRITE,
     ROLE_NONE},
    {"delete del d remove purge unlink getdel", OPERATION_DELETE, ROLE_NONE},
    {"setex psetex setnx mset msetnx", OPERATION_WRITE, ROLE_STORE},
    {"hset hmset sadd zadd rpush json.set", OPERATION_WRITE, ROLE_STORE_PART},
    {"expire pexpire expireat pexpireat", OPERATION_SKIP, ROLE_EXPIRE},
    {"trace connect propfind report mget getex exists strlen getrange getbit bitcount hget hmget "
     "hgetall hexists hkeys hvals hlen hscan lrange lindex llen smembers sismember smismember "
     "scard "
     "srandmember sscan zrange zrevrange zrangebyscore zrevrangebyscore zscore zmscore zrank "
     "zrevrank zcard zcount zscan pfcount xrange xrevrange xlen json.get",
     OPERATION_READ, ROLE_NONE},
    {"getset incrby decrby incrbyfloat setrange setbit hsetnx hdel hincrby hincrbyfloat lpush lpop "
     "rpop blpop brpop rpoplpush brpoplpush lmove blmove lrem lset ltrim srem spop zrem zincrby "
     "zpopmin zpopmax zremrangebyscore zremrangebyrank pfadd xadd xdel xtrim xack geoadd rename",
     OPERATION_WRITE, ROLE_NONE},
};

/* Redis's commands that ask for no value. A script's own commands are logged after its EVAL. */
static const char REDIS_SKIPPED[] =
    "ping echo auth hello client quit reset readonly info command config cluster dbsize time "
    "slowlog latency memory role replconf wait multi exec discard watch unwatch eval evalsha "
    "fcall script function publish subscribe psubscribe unsubscribe punsubscribe pubsub scan keys "
    "type ttl pttl persist touch object xread xreadgroup xgroup xinfo flushdb flushall";

static void add(GArray *words, Text text, uint8_t operation, RowRole role)
{
    g_array_append_vals(words, &(OperationWord){text, operation, (uint8_t)role}, 1);
}

static void add_each(GArray *words, const char *texts, uint8_t operation, RowRole role)
{
    for (const char *at = texts; *at; at += strspn(at, " ")) {
        const Text word = {at, strcspn(at, " ")};
        add(words, word, operation, role);
        at = text_end(word);
    }
}

GArray *operations_list(const TraceSpec *spec, TraceFormat format)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(OperationWord));
    for (int operation = 0; operation <= OPERATION_SKIP; operation++) {
        const Value *given = spec->operations[operation];
        const RowRole role = operation == OPERATION_WRITE ? ROLE_STORE : ROLE_NONE;
        if (given && given->kind == VALUE_TEXT)
            add(words, text_of(given->text), (uint8_t)operation, role);
        for (size_t i = 0; given && i < given->count; i++)
            add(words, text_of(given->items[i].value->text), (uint8_t)operation, role);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(USUAL); i++)
        add_each(words, USUAL[i].words, USUAL[i].operation, USUAL[i].role);
    if (format == TRACE_REDIS_MONITOR)
        add_each(words, REDIS_SKIPPED, OPERATION_SKIP, ROLE_NONE);
    return words;
}

const OperationWord *operations_find(const GArray *words, Text word)
{
    for (guint i = 0; i < words->len; i++) {
        const OperationWord *known = &g_array_index(words, OperationWord, i);
        if (known->text.length == word.length &&
            g_ascii_strncasecmp(known->text.start, word.start, word.length) == 0)
            return known;
    }
    return NULL;
}
