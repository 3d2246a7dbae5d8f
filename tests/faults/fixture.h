#ifndef RLH_TESTS_FAULTS_FIXTURE_H
#define RLH_TESTS_FAULTS_FIXTURE_H

#include "support/command.h"

#define RUN "rlhost run run.cfg --quiet --threads 1 "
#define RESUME "rlhost resume --threads 1 "

/* Writes run.cfg: a run of 400 steps in 10 iterations, each saved, with the given settings too. */
void write_config(const char *env, const char *more);

/* The outcome has this status, and its message has this part. */
#define CHECK_FAULT(result, status, part) check_fault(result, status, part, __FILE__, __LINE__)
void check_fault(outcome result, int status, const char *part, const char *file, int line);

#endif
