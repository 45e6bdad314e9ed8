/* Delays drawn ahead in batches, which keeps a long chain of arithmetic out of each event's way. */
#pragma once

#include "engine/delay.h"

enum { DELAY_BUFFER_SIZE = 64 };

typedef struct DelayBuffer {
    size_t used;
    const Delay *delay;
    Random random;
    Time drawn[DELAY_BUFFER_SIZE];
} DelayBuffer;

void delay_buffer_open(DelayBuffer *buffer, const Delay *delay, Random random);

/* Replaces what was drawn ahead, as is needed once the delay has changed. */
void delay_buffer_refill(DelayBuffer *buffer);

/* The next delay, which stays so until delay_buffer_advance. */
static inline Time delay_buffer_peek(const DelayBuffer *buffer)
{
    return buffer->drawn[buffer->used];
}

static inline void delay_buffer_advance(DelayBuffer *buffer)
{
    if (++buffer->used == DELAY_BUFFER_SIZE)
        delay_buffer_refill(buffer);
}
