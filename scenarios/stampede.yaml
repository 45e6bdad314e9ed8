name: stampede
description: One hot key expires under 50,000 reads a second.
duration: 3m
window: 100ms

workloads:
  readers: {to: cache, rate: 50000/s, keys: {count: 1}, timeout: 1s}

tiers:
  cache: {kind: cache, workers: unlimited, service_time: 1ms, ttl: 60s, start: filled, next: db}
  db: {kind: store, nodes: 4, workers: 64, service_time: 200ms}

variants:
  # Every read during the refill goes to the database: about 1 + 50,000/s x 200 ms of them.
  unprotected: {}
  # One fetch, and the whole herd waits for it.
  single-flight: {cache.coalesce: node}
  # One fetch and nobody waits, but some read old data.
  serve-stale: {cache.stale_while_revalidate: 30s}
  # A few readers, e of them on average, refresh just before the expiry.
  xfetch: {cache.xfetch: 1.0}

gates:
  - db.peak_rate < 3000/s
  - readers.worst_p99 < 50ms
expect_fail: [unprotected, single-flight]

# The herd is 0.2% of the run's requests, so latency_p99 hides what worst_p99 shows.
show: [readers.latency_p99, cache.herd_max, cache.herd_mean, cache.stale_share]
