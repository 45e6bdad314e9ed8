/* Figures as gnuplot commands. All text is placed by us, so that labels never overlap. */
#pragma once

#include "report/draw/figure.h"

typedef enum ImageFormat { IMAGE_SVG, IMAGE_PNG, IMAGE_FORMAT_COUNT } ImageFormat;

extern const char *const IMAGE_EXTENSIONS[IMAGE_FORMAT_COUNT];

/* In each SVG, by which a later report knows it for one of ours. */
#define SVG_NAME "herdsim_chart"

/* The script writes NAME.svg or NAME.png in the folder where it runs. */
void gnuplot_append(GString *script, const Figure *figure, ImageFormat image_format);
