#include "theory/queueing.h"

/* The Erlang B blocking probability, by its recurrence, which needs no factorials. */
static double erlang_b(unsigned servers, double load)
{
    double blocked = 1;
    for (unsigned n = 1; n <= servers; n++)
        blocked = load * blocked / (n + load * blocked);
    return blocked;
}

/* The Erlang C probability of waiting. `load` is rate × mean service time, and is below
 * `servers`. */
static double erlang_c(unsigned servers, double load)
{
    const double blocked = erlang_b(servers, load);
    return blocked / (1 - load / servers * (1 - blocked));
}

double mmc_response(double rate, double service, unsigned servers)
{
    const double load = rate * service;
    return service + erlang_c(servers, load) * service / (servers - load);
}

BoundedQueue mmck(double rate, double service, unsigned servers, unsigned places)
{
    /* Weights of the states, scaled so that those with nobody waiting add up to 1. */
    double weight = erlang_b(servers, rate * service);
    double total = 1;
    double waiting = 0;
    for (unsigned n = 1; n <= places; n++) {
        weight *= rate * service / servers;
        total += weight;
        waiting += n * weight;
    }
    const double rejected = weight / total;
    return (BoundedQueue){rejected, service + waiting / total / (rate * (1 - rejected))};
}

double mg1_response(double rate, double mean, double mean_square)
{
    return mean + rate * mean_square / (2 * (1 - rate * mean));
}

double closed_loop_throughput(unsigned clients, double think, double service)
{
    double at_server = 0;
    double throughput = 0;
    for (unsigned n = 1; n <= clients; n++) {
        const double response = service * (1 + at_server);
        throughput = n / (think + response);
        at_server = throughput * response;
    }
    return throughput;
}
