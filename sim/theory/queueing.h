/* Steady-state results of queueing theory. Rates are per second, and times are in seconds. */
#pragma once

/* Mean time in an M/M/c system, waiting and service together. */
double mmc_response(double rate, double service, unsigned servers);

typedef struct BoundedQueue {
    double rejected; /* the share of arrivals */
    double response; /* the mean time in the system of the rest */
} BoundedQueue;

/* M/M/c/K, with `places` to wait in, so K = servers + places. */
BoundedQueue mmck(double rate, double service, unsigned servers, unsigned places);

/* Mean time in an M/G/1 system (Pollaczek and Khinchine), from the service time's moments. */
double mg1_response(double rate, double mean, double mean_square);

/* Throughput of clients that think and then use one exponential server (mean value analysis). */
double closed_loop_throughput(unsigned clients, double think, double service);
