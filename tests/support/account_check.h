/* Checks the account against what is stored, reading it as a user does: from its words. */
#pragma once

#include "support/trial.h"

/* Fails the test if any variant's account has a time or a number that the first replication's
 * stored series and samples do not bear out, or a sentence that this check does not know. */
void expect_true_accounts(const Trial *trial);
