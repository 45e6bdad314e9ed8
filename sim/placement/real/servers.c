#include "placement/real/servers.h"

#include <math.h>
#include <string.h>

Address server_address(const char *name)
{
    const char *colon = strrchr(name, ':');
    if (colon && colon[1] != '\0' && colon[1 + strspn(colon + 1, "0123456789")] == '\0')
        return (Address){{name, (size_t)(colon - name)}, colon + 1};
    return (Address){{name, strlen(name)}, ""};
}

bool servers_check_weights(Reader *reader, Location at, const PlacementLayout *layout)
{
    for (const Member *member = layout->members; member < layout->members + layout->member_count;
         member++)
        if (member->weight != floor(member->weight))
            return reader_fail(reader, at,
                               "'%s' takes whole weights, and '%s' has %g; scale them up",
                               layout->spec->scheme->name, member->name, member->weight);
    return true;
}
