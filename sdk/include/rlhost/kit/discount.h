/* The one discount that no critic can learn. */
#ifndef RLHOST_KIT_DISCOUNT_H
#define RLHOST_KIT_DISCOUNT_H

#include <rlhost/algo.h>

/* For `create`. */
static inline int rlh_discount_check(const rlh_host *host, double gamma) {
  if (gamma == 1 && host->spec->max_steps && !host->spec->fixed_length) {
    return rlh_fail(host->error,
                    "with gamma = 1, the value after the env's time limit has no bound; use a "
                    "gamma below 1, or end episodes by terminating them");
  }
  return RLH_OK;
}

#endif
