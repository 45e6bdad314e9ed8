/* Closed forms for Bloom and cuckoo filters. `false_positives` is the share of absent keys that a
 * filter reports as present. */
#pragma once

/* A counting Bloom filter has a counter of this many bits in place of each bit. */
enum { COUNTER_BITS = 4 };
enum { CUCKOO_BUCKET_SLOTS = 4 };
/* The share of its slots that a cuckoo filter is sized to use. */
#define CUCKOO_LOAD 0.95

/* (1 - e^(-kn/m))^k, where m/n is `bits_per_item`. */
double bloom_false_positives(double bits_per_item, unsigned hashes);

/* The number of hashes with the fewest false positives: (m/n) ln 2, rounded the better way. */
unsigned bloom_best_hashes(double bits_per_item);

/* The fewest bits that meet a target, with the best whole number of hashes. */
double bloom_bits_per_item(double false_positives);

/* The false positive rate when the share `load` of the slots is in use. */
double cuckoo_false_positives(unsigned fingerprint_bits, double load);

/* The shortest fingerprint that meets a target at CUCKOO_LOAD. */
unsigned cuckoo_fingerprint_bits(double false_positives);

double cuckoo_bits_per_item(double false_positives);
