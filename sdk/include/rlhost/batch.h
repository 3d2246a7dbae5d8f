/* What the host collects for an algorithm, and estimates from it. All of it lasts until the next
 * `collect`. Arrays have a row for each sample; reach them by the sample numbers of a tile, since
 * some rows are unused. */
#ifndef RLHOST_BATCH_H
#define RLHOST_BATCH_H

#include <stdint.h>

typedef struct rlh_batch {
  uint32_t count;                  /* of samples */
  const float *observations;       /* in the env's units */
  const float *final_observations; /* the next one, at a truncation or at the rollout's last step */
  const float *draws;              /* the actions before clipping; -1 and 1 are their bounds */
  const float *log_probabilities;  /* of the draws */
  const float *rewards;
  const float *costs; /* a column for each cost channel */
  const uint8_t *endings;
  /* The policy's mean episode length and, for each enforced constraint, its mean episode total.
   * Where episodes outlast a rollout, a total is the cost per step times the length. They are NAN
   * while no length is known. */
  double episode_length;
  const double *totals;
} rlh_batch;

typedef struct rlh_estimate {
  const float *advantages; /* in the signal's units; where envs are paired, against the partner */
  float mean;              /* of the advantages */
  float deviation;
  float spread;         /* the root mean square of that deviation, over the run so far */
  const float *returns; /* the critic's targets, in the signal's units */
  float shift;          /* a value is shift + scale * the critic's output */
  float scale;
  uint64_t reserved[2];
} rlh_estimate;

typedef struct rlh_estimates {
  uint32_t count;
  const rlh_estimate *signals;
} rlh_estimates;

#endif
