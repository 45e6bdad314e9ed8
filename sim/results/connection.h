/* The connection to the database's file, for the other files of this folder. */
#pragma once

#include "results/sql.h"

/* Opens the file at `results->path`. */
void connection_open(Results *results, Access access);

/* Chooses how changes are journalled, once the file is known to be ours. */
void connection_choose_journal(Results *results, Access access);

/* Comes before a commit. Fails unless the file has room for all that is being committed. */
void connection_reserve_room(Results *results);

/* Tells the observer, if there is one, why the present run is now kept in memory. */
void connection_report_unstored(const Results *results);
