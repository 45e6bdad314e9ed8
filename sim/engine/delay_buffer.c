#include "engine/delay_buffer.h"

void delay_buffer_open(DelayBuffer *buffer, const Delay *delay, Random random)
{
    buffer->delay = delay;
    buffer->random = random;
    delay_buffer_refill(buffer);
}

void delay_buffer_refill(DelayBuffer *buffer)
{
    buffer->used = 0;
    delay_draw_many(buffer->delay, &buffer->random, buffer->drawn, DELAY_BUFFER_SIZE);
}
