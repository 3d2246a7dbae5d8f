#ifndef RLH_TESTS_MEMORY_FIXTURE_H
#define RLH_TESTS_MEMORY_FIXTURE_H

#include "support/command.h"

/* Runs a config, given as text, into a new folder, with no hooks or periodic evaluations. */
outcome train(const char *folder, const char *config, const char *options);

/* The mean return of a run that must succeed. */
double return_after(const char *config, const char *options);

/* The policy's bytes are the same on 1 and 3 threads, and after a stop and a resume. Its file alone
 * gives the run's score. The config must take over four iterations. */
void check_repeatable(const char *config);

/* With one step on each batch, no probability ratio may differ from 1 by more than rounding. */
void check_ratios_start_at_one(const char *config);

#endif
