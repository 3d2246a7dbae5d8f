#ifndef RLH_TESTS_DEPLOY_FIXTURE_H
#define RLH_TESTS_DEPLOY_FIXTURE_H

#include "support/command.h"

/* A short run of the medley env in ./NAME. `env` and `policy` are settings of those groups. */
void train_medley(const char *name, const char *algo, const char *env, const char *policy);

#endif
