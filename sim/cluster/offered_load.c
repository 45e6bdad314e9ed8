#include "cluster/offered_load.h"

#include <math.h>

double offered_work_add(WorkSinceChange *work, uint64_t revision, const LoadSample *sample,
                        double usual_ns)
{
    if (work->revision != revision)
        *work = (WorkSinceChange){.revision = revision, .each_ns = work->each_ns};
    const double counted_ns = work->unstarted * work->each_ns;
    work->busy_ns += sample->busy_ns;
    work->started += sample->started;
    work->unstarted += sample->requests - sample->started;
    if (work->started > 0)
        work->each_ns = work->busy_ns / work->started;
    else
        work->each_ns = fmax(work->busy_ns, work->each_ns > 0 ? work->each_ns : usual_ns);
    return sample->busy_ns + work->unstarted * work->each_ns - counted_ns;
}
