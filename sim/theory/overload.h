/* Closed forms for token buckets, fan-out and retries. Rates are per second, and times are in
 * seconds. */
#pragma once

/* The most that a token bucket admits in any span of this length: C + R·t. */
double bucket_max_admitted(double burst, double rate, double seconds);

/* How long a full bucket admits all of a steady `offered` rate; infinite if it always does. */
double bucket_time_to_empty(double burst, double rate, double offered);

/* The share of Poisson arrivals that a bucket of `burst` whole tokens admits in the long run. */
double bucket_admitted_share(unsigned burst, double rate, double offered);

/* The share of requests that meet at least one slow call among `calls` independent ones. */
double fanout_slow_share(double slow_share, double calls);

/* The mean of the longest of `calls` exponential times. */
double fanout_mean_exponential(double mean, unsigned calls);

/* The mean attempts per request, when each fails with this chance and at most `attempts` are
 * made. */
double retry_amplification(double failure, unsigned attempts);
