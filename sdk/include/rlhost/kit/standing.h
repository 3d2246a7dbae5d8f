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

enum { RLH_GRADE_OVER = 1, RLH_GRADE_MET, RLH_GRADE_SAFE };

/* The best evaluation so far. */
typedef struct rlh_standing {
  uint32_t grade; /* 0 until there is one */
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

typedef struct rlh_standard {
  double gain;    /* the least rise in return that is better; with 0, ties go to the later */
  double caution; /* a mean this many half-widths of its interval below its limit is safe */
} rlh_standard;

static inline uint32_t rlh_grade(const rlh_hook_host *host, const rlh_evaluation *evaluation,
                                 double caution) {
  uint32_t grade = evaluation->met ? RLH_GRADE_SAFE : RLH_GRADE_OVER;
  for (uint32_t i = 0; evaluation->met && i < host->constraint_count; i++) {
    rlh_statistic total = evaluation->verdicts[i].total;
    double room = caution * total.margin;
    if (host->constraints[i].enforce && room > 0 &&
        total.mean + room > host->constraints[i].limit) {
      grade = RLH_GRADE_MET;
    }
  }
  return grade;
}

/* Compares an evaluation with the best, and replaces that if it is better. Returns whether it is.
 */
static inline bool rlh_standing_offer(rlh_standing *best, const rlh_hook_host *host,
                                      const rlh_evaluation *offer, rlh_standard standard) {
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

  uint32_t grade = rlh_grade(host, offer, standard.caution);
  bool better = offer->total_reward.mean - best->total_reward >= standard.gain;
  if (grade != best->grade) {
    better = grade > best->grade;
  } else if (!offer->met && fabs(growth) > 1e-12) {
    better = growth < 0;
  }

  if (better) {
    best->grade = grade;
    best->total_reward = offer->total_reward.mean;
    for (uint32_t i = 0; i < host->constraint_count; i++) {
      const rlh_verdict *verdict = &offer->verdicts[i];
      best->constraints[i].mean = verdict->met ? host->constraints[i].limit : verdict->total.mean;
    }
  }
  return better;
}

#endif
