/* Writes random scenarios for digest.py: write_scenarios FOLDER COUNT. */
#include "support/random_scenario.h"

#include <glib.h>
#include <gsl/gsl_errno.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    guint64 count = 0;
    if (argc != 3 || !g_ascii_string_to_unsigned(argv[2], 10, 0, UINT32_MAX, &count, NULL)) {
        fputs("usage: write_scenarios FOLDER COUNT\n", stderr);
        return 2;
    }
    gsl_set_error_handler_off();
    for (guint64 seed = 1; seed <= count; seed++) {
        g_autofree char *path =
            g_strdup_printf("%s/random-%" G_GUINT64_FORMAT ".yaml", argv[1], seed);
        g_autofree char *source = random_scenario((uint32_t)seed);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents_full(path, source, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error)) {
            fprintf(stderr, "%s\n", error->message);
            return 1;
        }
    }
    return 0;
}
