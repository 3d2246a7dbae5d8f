/* The statistics of values that come one at a time. */
#ifndef RLH_EVALUATION_TALLY_H
#define RLH_EVALUATION_TALLY_H

#include <rlhost/hook.h>

/* Zero it to begin. */
typedef struct {
  uint32_t count;
  double sum;
  double mean;
  double squares; /* of the deviations from the mean */
  double min;
  double max;
} rlh_tally;

void rlh_tally_add(rlh_tally *tally, double value);

/* The deviation is the sample's, and the interval is Student's. */
rlh_statistic rlh_tally_statistic(const rlh_tally *tally);

#endif
