/* Fits a policy's normaliser to the observations of training. Nothing else ever changes it. */
#ifndef RLH_ROLLOUT_NORMALISER_H
#define RLH_ROLLOUT_NORMALISER_H

#include "base/moments.h"
#include "policy/policy.h"

/* Writes the moments of each column. */
void rlh_normaliser_measure(const float *observations, size_t rows, size_t columns,
                            rlh_moments *moments);

void rlh_normaliser_fit(rlh_policy *policy, const rlh_moments *moments);

/* The moments that would give a policy its normaliser, as if from `count` observations. */
void rlh_normaliser_recall(const rlh_policy *policy, double count, rlh_moments *moments);

#endif
