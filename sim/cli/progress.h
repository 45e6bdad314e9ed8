/* Shows a progress bar on the terminal while simulations run, and catches Ctrl-C. */
#pragma once

#include "experiment/thread_pool.h"

/* From now on, SIGINT and SIGTERM only set this flag. */
atomic_bool *interrupt_catch(void);

/* Returns options for the thread pool that draw the bar. It also calls interrupt_catch. */
ThreadPoolOptions progress_begin(unsigned jobs);

/* Erases the bar. */
void progress_end(void);

/* Registers callbacks that tell the user when the database is locked, or a run cannot be stored. */
void progress_observe_results(void);
