/* Advantages and returns of every signal, and the normaliser of a critic's targets. */
#ifndef RLH_LEARNER_ESTIMATE_H
#define RLH_LEARNER_ESTIMATE_H

#include "learner/net.h"
#include "rollout/rollout.h"

typedef struct rlh_estimator rlh_estimator;

rlh_estimator *rlh_estimator_new(rlh_arena *arena, const rlh_rollout *rollout,
                                 const rlh_constraint *constraints, uint32_t constraint_count);

/* As rlh_host describes it. */
const rlh_estimates *rlh_estimate_signals(rlh_estimator *estimator, rlh_net *critic, double gamma,
                                          double lambda);

#endif
