/* Run folders with made-up logs. */
#ifndef RLH_TESTS_RUNS_H
#define RLH_TESTS_RUNS_H

#include "pictures/pixels.h"

/* The env has the costs a and b. `rows` are those of progress.csv: steps, seconds, return, cost_a,
 * cost_b, length, and a metric named like a cost. */
void make_run(const char *folder, const char *config, const char *rows);

/* The same, with `count` rows 10 steps apart, whose return and costs are all value(row). */
void make_curve(const char *folder, const char *config, int count, double (*value)(int));

/* A constraint on the cost a alone, as a resolved config has it. */
#define LIMIT_ON_A(limit)                                                                          \
  "constraints = ({name = \"a\"; costs = [\"a\"]; weights = [1.0]; limit = " #limit                \
  "; enforce = true;});"

#endif
