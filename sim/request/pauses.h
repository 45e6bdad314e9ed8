/* Wakes frames after pauses of any length, as the clock would, but stays quick with millions of
 * them. They wait in a wheel of ever finer slots, and go to the clock only when nearly due.
 */
#pragma once

#include "request/cluster.h"

typedef struct Pauses Pauses;

Pauses *pauses_create(Cluster *cluster);

/* Calls `frame->actor.wake` at a time that is not in the past, with the rank of an arrival, but
 * after those at that instant which went straight to the clock. The frame must last until then. */
void pauses_add(Pauses *pauses, Frame *frame, Time until);
