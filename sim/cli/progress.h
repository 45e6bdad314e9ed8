/* What a person at a terminal needs while simulations run: a progress bar, and Ctrl-C. */
#pragma once

#include "experiment/thread_pool.h"

/* From now on, SIGINT and SIGTERM only set this flag. */
atomic_bool *interrupt_catch(void);

/* Catches interrupts too. */
ThreadPoolOptions progress_begin(unsigned jobs);

/* Wipes the bar. */
void progress_end(void);

/* Has the user told when the database is locked, or a run cannot be stored. */
void progress_observe_results(void);
