/* A config, checked and resolved: everything that a run needs before it starts. */
#ifndef RLH_PLAN_PLAN_H
#define RLH_PLAN_PLAN_H

#include "config/instance.h"
#include "plan/task.h"
#include "policy/policy.h"

#include <rlhost/algo.h>

/* The `evaluation` group. */
typedef struct {
  int64_t every;
  int32_t episodes;
  int32_t periodic_episodes;
  uint32_t stochastic;
} rlh_evaluation_options;

typedef struct {
  int64_t seed;
  int64_t steps;
  int64_t log_every;
  int64_t snapshot_every;
  double checkpoint_seconds;
  uint32_t default_hooks;
  const char *warm_start;
  rlh_evaluation_options evaluation;
  rlh_layout layout;

  const rlh_simulator *env; /* to train in */
  rlh_task task;
  uint32_t enforced_count;
  const rlh_constraint *enforced;
  rlh_instance algo;
  uint32_t hook_count;
  rlh_instance *hooks;
  const rlh_policy *warm_policy;
  rlh_setting *resolved; /* a config that repeats the run from any folder */
} rlh_plan;

/* From a config file and the KEY=VALUE of --set, which end with NULL. */
rlh_plan *rlh_plan_open(rlh_arena *arena, const char *path, const char *const *assignments,
                        GError **error);

/* The fields of an algorithm's host that describe the problem. */
rlh_host rlh_plan_problem(const rlh_plan *plan);

#endif
