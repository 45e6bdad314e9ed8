/* An estimate's four steps, printed to standard output. */
#pragma once

#include "estimate/topic.h"
#include "report/format/sheet.h"

void print_worksheet(const Topic *topic, const Worksheet *sheet, Format format);
