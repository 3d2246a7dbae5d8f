/* Estimates, from the latest rollout, the mean episode total that each constraint bounds. */
#ifndef RLH_LEARNER_TOTALS_H
#define RLH_LEARNER_TOTALS_H

#include "rollout/rollout.h"

/* `seen_length` is the recent mean length of episodes, which this keeps up, and is 0 before any has
 * ended. Writes `totals`, and returns the length, as rlh_batch describes them. */
double rlh_estimate_totals(const rlh_rollout *rollout, const rlh_constraint *constraints,
                           uint32_t count, double *seen_length, double *totals);

#endif
