#ifndef RLH_TESTS_TRAINING_FIXTURE_H
#define RLH_TESTS_TRAINING_FIXTURE_H

#include "support/command.h"

/* Runs PPO with a small network on the clockwork env, into the folder `out`. `env` holds the env's
 * settings. Options that follow may change anything. */
outcome train(const char *env, const char *options, ...) G_GNUC_PRINTF(2, 3);

/* The number in the last row of a column of out/progress.csv. */
double last_logged(const char *name);

#endif
