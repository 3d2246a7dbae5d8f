/* Which of two policies is better: limits come first, and the return after them. */
#ifndef RLHOST_KIT_STANDING_H
#define RLHOST_KIT_STANDING_H

#include <rlhost/hook.h>
#include <stdbool.h>

/* How far a mean is over its limit, in units that do not depend on those of the cost: as a share
 * of the limit, or for a limit of zero, of the `worst` mean among those compared. */
static inline double rlh_violation(double mean, double limit, double worst) {
  return mean > limit ? (mean - limit) / (limit != 0 ? fabs(limit) : worst) : 0;
}

/* The best evaluation so far. */
typedef struct rlh_standing {
  uint32_t held;
  uint32_t met;
  double total_reward;
  struct {
    double mean;
    double worst; /* of every evaluation */
  } constraints[];
} rlh_standing;

/* In `create`. Checkpoints keep it. */
static inline rlh_standing *rlh_standing_new(const rlh_hook_host *host) {
  size_t size = sizeof(rlh_standing) + sizeof(double[2]) * host->constraint_count;
  return (rlh_standing *)host->state(host, "standing", size);
}

/* Compares an evaluation with the best, which it replaces if it is better; returns whether it did.
 * A return is better when it is higher by at least `gain`, so with a gain of 0 ties go to the
 * later.
 */
static inline bool rlh_standing_offer(rlh_standing *best, const rlh_hook_host *host,
                                      const rlh_evaluation *offer, double gain) {
  double growth = 0; /* of the violation */
  for (uint32_t i = 0; i < host->constraint_count; i++) {
    double mean = offer->verdicts[i].total.mean;
    double limit = host->constraints[i].limit;
    double worst = best->constraints[i].worst = fmax(best->constraints[i].worst, mean);
    if (host->constraints[i].enforce) {
      growth += offer->verdicts[i].met ? 0 : rlh_violation(mean, limit, worst);
      growth -= rlh_violation(best->constraints[i].mean, limit, worst);
    }
  }

  bool better = offer->total_reward.mean - best->total_reward >= gain;
  if (!best->held || offer->met != best->met) {
    better = !best->held || offer->met;
  } else if (!offer->met && fabs(growth) > 1e-12) {
    better = growth < 0;
  }

  if (better) {
    best->held = true;
    best->met = offer->met;
    best->total_reward = offer->total_reward.mean;
    for (uint32_t i = 0; i < host->constraint_count; i++) {
      const rlh_verdict *verdict = &offer->verdicts[i];
      best->constraints[i].mean = verdict->met ? host->constraints[i].limit : verdict->total.mean;
    }
  }
  return better;
}

#endif
