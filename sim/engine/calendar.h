/* The events of the near future, filed under days so short that most have one event or none. A
 * bitmap finds the next day that has any. It may refuse an event, and has no days at first. */
#pragma once

#include "engine/event.h"
#include "engine/slab.h"

typedef struct Appointment {
    struct Appointment *next; /* of the same day, in order */
    Event event;
} Appointment;

typedef struct Calendar {
    Time first_at; /* or TIME_NEVER */
    unsigned day_bits;
    size_t day_count; /* 0 or a power of two; they are used as a ring */
    Appointment **days;
    uint64_t *is_busy; /* a bit for each day */
    size_t count;
    Slab appointments;
    Appointment end; /* of every day */
} Calendar;

void calendar_open(Calendar *calendar, Memory *memory);

/* Gives an empty calendar days of 2^`day_bits` nanoseconds, and at least 64 of them. */
void calendar_lay_out(Calendar *calendar, unsigned day_bits, size_t day_count);

static inline size_t calendar_day(const Calendar *calendar, Time time)
{
    return (size_t)(time >> calendar->day_bits) & (calendar->day_count - 1);
}

static inline bool calendar_reaches(const Calendar *calendar, Time now, Time at)
{
    return (size_t)((at >> calendar->day_bits) - (now >> calendar->day_bits)) < calendar->day_count;
}

/* For an event within reach. False if its day is crowded. */
static inline bool calendar_add(Calendar *calendar, const Event *event)
{
    enum { MAX_BEFORE_IT = 8 };
    const size_t day = calendar_day(calendar, event->at);
    Appointment **link = &calendar->days[day];
    for (int before = 0; event_precedes(&(*link)->event, event); link = &(*link)->next)
        if (++before > MAX_BEFORE_IT)
            return false;
    Appointment *added = slab_take(&calendar->appointments);
    *added = (Appointment){*link, *event};
    *link = added;
    calendar->is_busy[day / 64] |= UINT64_C(1) << day % 64;
    calendar->count++;
    calendar->first_at = MIN(calendar->first_at, event->at);
    return true;
}

static inline const Event *calendar_first(const Calendar *calendar)
{
    return &calendar->days[calendar_day(calendar, calendar->first_at)]->event;
}

static inline size_t calendar_busy_day_from(const Calendar *calendar, size_t day)
{
    uint64_t busy = calendar->is_busy[day / 64] >> day % 64;
    while (busy == 0) {
        day = ((day | 63) + 1) & (calendar->day_count - 1);
        busy = calendar->is_busy[day / 64];
    }
    return day + (size_t)__builtin_ctzll(busy);
}

static inline Event calendar_take_first(Calendar *calendar)
{
    const size_t day = calendar_day(calendar, calendar->first_at);
    Appointment *first = calendar->days[day];
    const Event event = first->event;
    calendar->days[day] = first->next;
    calendar->is_busy[day / 64] ^= (uint64_t)(first->next == &calendar->end) << day % 64;
    slab_give(&calendar->appointments, first);
    calendar->first_at = --calendar->count > 0
                             ? calendar->days[calendar_busy_day_from(calendar, day)]->event.at
                             : TIME_NEVER;
    return event;
}
