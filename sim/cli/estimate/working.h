/* An estimate's four steps, printed to standard output. */
#pragma once

#include "estimate/topic.h"
#include "report/format/sheet.h"

void working_print(const Topic *topic, const Worksheet *sheet, Format format);
