/* The total that training aims at for each constraint. It ends a margin under the limit, since a
 * method that settles on the limit is over it half the time.
 *
 * A cost that starts far over its limit falls only as the policy learns and its noise fades. To ask
 * for the limit at once can leave a timid policy that has learned nothing else, so the aim may come
 * down from the first total. It does not by default, as a habit that breaks the limit may stick. */
#ifndef RLHOST_KIT_AIMS_H
#define RLHOST_KIT_AIMS_H

#include <rlhost/algo.h>

typedef struct rlh_excess {
  double first; /* how far the first total was over the limit */
  uint64_t known;
} rlh_excess;

typedef struct rlh_aims {
  double margin;
  double grace;
  rlh_excess *excesses;
} rlh_aims;

/* Entries of the parameter table of `self`, in which `field` is an rlh_aims. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it is a member's name */
#define RLH_AIM_PARAMS(self, field)                                                                \
  RLH_PARAM_AS("margin", RLH_TYPE_FLOAT, self, field.margin, 0, 0.025, 0, 0, 1, NULL,              \
               "aim this share under each limit"),                                                 \
      RLH_PARAM_AS("grace", RLH_TYPE_FLOAT, self, field.grace, 0, 0, 0, 0, 1, NULL,                \
                   "the share of the run in which a cost that starts too high comes down")
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void rlh_aims_create(rlh_aims *self, const rlh_host *host) {
  self->excesses =
      (rlh_excess *)host->state(host, "excesses", sizeof(rlh_excess) * host->constraint_count);
}

/* After each `collect`, for constraint number `i`. */
static inline double rlh_aim(rlh_aims *self, const rlh_host *host, const rlh_batch *batch,
                             uint32_t i) {
  double limit = host->constraints[i].limit;
  rlh_excess *excess = &self->excesses[i];
  if (!excess->known && !isnan(batch->totals[i])) {
    excess->first = fmax(batch->totals[i] - limit, 0);
    excess->known = 1;
  }
  double left = host->progress < self->grace ? 1 - host->progress / self->grace : 0;
  return limit - self->margin * fabs(limit) + excess->first * left * left * left;
}

#endif
