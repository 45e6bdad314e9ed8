/* Recordings of nginx 1.22.1 and Varnish 7.1.1: Poisson reads of one key at 100/s, a TTL of 3 s and
 * an origin of 201 ms. A hit took about 0.5 ms at the median. */
#include "support/accuracy.h"

static const char PROXY[] =
    "duration: 1004s\nwarmup: 4s\nreplications: 6\n"
    "workloads: {w: {to: proxy, rate: 100/s, keys: {count: 1}}}\n"
    "tiers: {proxy: {kind: cache, like: nginx, ttl: 3s, service_time: 500us, next: origin},"
    " origin: {kind: store, service_time: 201ms}}";

static const char NGINX[] = "nginx 1.22.1";
static const char VARNISH[] = "Varnish 7.1.1";

Test(proxies, nginx_with_a_hot_key)
{
    g_autoptr(Trial) trial = TRIAL(PROXY, "variants={plain: {}, lock: {proxy.coalesce: node},"
                                          " stale: {proxy.stale_while_revalidate: 1h}}");
    const char *what = "A hot key expires";
    EXPECT_CLAIM(trial, what, NGINX, .variant = "plain", "proxy.herd_mean", 21.17, 0.59);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "plain", "origin.rate", 5.29303, 0.14767);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "plain", "proxy.hit_ratio", 0.94707, 0.00152);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "plain", "w.latency_mean", 0.01170295, 0.00031941);
    what = "A hot key expires, with proxy_cache_lock";
    EXPECT_CLAIM(trial, what, NGINX, .variant = "lock", "proxy.herd_mean", 20.48, 0.493);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "lock", "origin.rate", 5.12085, 0.12334);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "lock", "w.latency_mean", 0.01138831, 0.00025493);
    what = "A hot key expires, with use_stale updating";
    EXPECT_CLAIM(trial, what, NGINX, .variant = "stale", "origin.rate", 0.24993, 0.00016);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "stale", "proxy.stale_share", 0.05476, 0.00185);
    expect_exactly(trial, "stale", "proxy.herd_max", 1);
}

Test(proxies, nginx_with_a_new_key_every_two_seconds)
{
    /* A ramp has 200 steps. */
    g_autoptr(Trial) trial = TRIAL(PROXY, "duration=400s",
                                   "events={new: {at: 0s, set: {w.keys.first: 400}, over: 400s}}",
                                   "variants={plain: {}, lock: {proxy.coalesce: node}}");
    EXPECT_CLAIM(trial, "A new key", NGINX, .variant = "plain", "proxy.herd_mean", 20.73, 0.507);
    EXPECT_CLAIM(trial, "A new key", NGINX, .variant = "plain", "w.latency_mean", 0.02159948,
                 0.00047713);
    const char *what = "A new key, with proxy_cache_lock";
    EXPECT_CLAIM(trial, what, NGINX, .variant = "lock", "w.latency_mean", 0.05242351, 0.00115602);
    EXPECT_CLAIM(trial, what, NGINX, .variant = "lock", "proxy.hit_ratio", 1 - 0.1067, 0.00231);
    expect_exactly(trial, "lock", "proxy.herd_max", 1);
    expect_exactly(trial, "lock", "w.latency_max", 0.5005);
}

Test(proxies, varnish_with_a_hot_key)
{
    g_autoptr(Trial) trial =
        TRIAL(PROXY, "proxy.like=varnish", "duration=4004s",
              "variants={none: {}, grace: {proxy.stale_while_revalidate: 10s}}");
    /* The run may end just before a fetch or just after one. */
    const double one_fetch = 1.0 / 4000;
    const char *what = "A hot key expires, with no grace";
    EXPECT_CLAIM(trial, what, VARNISH, .variant = "none", "origin.rate", 0.31143, 0.0001,
                 one_fetch);
    /* Where nobody waited, the recording's mean was 0.98 ms, and not the 0.5 ms modelled here. */
    EXPECT_CLAIM(trial, what, "Varnish 7.1.1, less 0.48 ms", .variant = "none", "w.latency_mean",
                 0.00854716 - (0.00097671 - 0.0005), 0.000244);
    expect_exactly(trial, "none", "proxy.herd_max", 1);
    what = "A hot key expires, with grace";
    EXPECT_CLAIM(trial, what, VARNISH, .variant = "grace", "origin.rate", 0.31109, 0.00014,
                 one_fetch);
    EXPECT_CLAIM(trial, what, VARNISH, .variant = "grace", "proxy.stale_share", 0.0671, 0.00205);
    expect_exactly(trial, "grace", "proxy.hit_ratio", 1);
}

/* The origin answers once, and from 1 s on gives a 5xx answer. Of 600 requests, Varnish answered
 * 28.7% and sent 430 on. */
Test(proxies, varnish_stops_its_grace_and_coalescing_when_the_origin_errs)
{
    g_autoptr(Trial) trial = TRIAL(
        PROXY, "duration=12s", "warmup=0s", "w.rate=50/s", "w.arrivals=constant",
        "proxy={kind: cache, like: varnish, ttl: 3s, stale_while_revalidate: 10s, next: origin}",
        "origin={kind: service, service_time: 201ms, next: db}", "db={kind: store}",
        "down={at: 1s, crash: db}");
    const char *what = "The origin answers with errors";
    const double half_the_last_digit = 0.0005;
    EXPECT_CLAIM(trial, what, VARNISH, .metric = "w.success", 0.287,
                 .allowance = half_the_last_digit);
    EXPECT_CLAIM(trial, what, VARNISH, .metric = "origin.requests", 430);
}
