/* Plays episodes in envs of its own, and judges them. Episode i depends only on the seed and on i,
 * so the result is the same for any number of threads. */
#ifndef RLH_EVALUATION_EVALUATION_H
#define RLH_EVALUATION_EVALUATION_H

#include "base/pool.h"
#include "plan/task.h"
#include "policy/policy.h"

#include <rlhost/hook.h>

typedef struct {
  uint64_t seed;
  uint32_t episodes;
  gboolean stochastic;
} rlh_trial;

typedef struct rlh_evaluator rlh_evaluator;

rlh_evaluator *rlh_evaluator_new(rlh_arena *arena, rlh_pool *pool, const rlh_task *task,
                                 GError **error);

/* The result lasts until the evaluator's next use. */
const rlh_evaluation *rlh_evaluate_policy(rlh_evaluator *evaluator, const rlh_policy *policy,
                                          rlh_trial trial, GError **error);

#endif
