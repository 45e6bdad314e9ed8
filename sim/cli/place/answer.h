/* What `place` prints. There is a census for each of the question's contenders. */
#pragma once

#include "cli/place/question.h"
#include "report/format/sheet.h"

/* A line for each key of the censuses' last batch, with its node in each. */
void answer_list(const Question *question, Census *const *censuses, const KeyText *keys,
                 size_t count, bool to_terminal);

/* `source` says where the keys came from; NULL if they are synthetic. */
void answer_print(const Question *question, Census *const *censuses, const char *source,
                  Format format);
