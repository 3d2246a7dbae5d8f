/* The critic of an on-policy algorithm: one network that values the reward and each constraint's
 * cost, the advantages that it gives, and its loss. */
#ifndef RLHOST_KIT_CRITIC_H
#define RLHOST_KIT_CRITIC_H

#include <rlhost/algo.h>

enum { RLH_MAX_SIGNALS = 257 };

typedef struct rlh_critic {
  double gamma;
  double lambda;

  rlh_net *net;
  const rlh_estimates *estimates;
  double *loss;
} rlh_critic;

/* Entries of the parameter table of `self`, whose field `critic` is an rlh_critic. */
#define RLH_CRITIC_PARAMS(self)                                                                    \
  RLH_PARAM_AS("gamma", RLH_TYPE_FLOAT, self, critic.gamma, 0, 0.99, 0, 0, 1, NULL,                \
               "the discount; 1 where paired episodes fit in a rollout"),                          \
      RLH_PARAM_AS("lambda", RLH_TYPE_FLOAT, self, critic.lambda, 0, 0.9, 0, 0, 1, NULL,           \
                   "how far an advantage trusts what happened over the critic; likewise")

/* For `suggest`, once the layout's steps are set. Scenarios differ far more than actions do, so a
 * bootstrapped advantage is mostly the critic's error; a partner's whole episode is a better
 * baseline. */
static inline void rlh_critic_suggest(rlh_critic *self, const rlh_host *host, rlh_layout *layout) {
  if (layout->paired && host->spec->fixed_length) {
    self->gamma = self->lambda = 1;
    layout->steps = host->spec->max_steps;
  }
}

static inline int rlh_critic_create(rlh_critic *self, const rlh_host *host) {
  if (self->gamma == 1 && host->spec->max_steps && !host->spec->fixed_length) {
    return rlh_fail(host->error,
                    "with gamma = 1, the value after the env's time limit has no bound; use a "
                    "gamma below 1, or end episodes by terminating them");
  }
  self->net = host->critic(host, "critic");
  self->loss = host->metric(host, "value_loss", "");
  return RLH_OK;
}

static inline const rlh_estimates *rlh_critic_estimate(rlh_critic *self, const rlh_host *host) {
  self->estimates = host->estimate(host, self->net, self->gamma, self->lambda);
  return self->estimates;
}

/* Half the squared error of each signal's standardised return. */
static inline void rlh_critic_loss(const void *context, rlh_tile *tile) {
  const rlh_critic *self = (const rlh_critic *)context;
  const float *values = tile->forward(tile, self->net);
  float errors[RLH_MAX_SIGNALS * RLH_TILE];
  float squares = 0;
  for (size_t s = 0; s < self->estimates->count; s++) {
    const rlh_estimate *signal = &self->estimates->signals[s];
    float per_unit = isfinite(1 / signal->scale) ? 1 / signal->scale : 0;
    for (size_t i = 0; i < tile->count; i++) {
      float target = (signal->returns[tile->samples[i]] - signal->shift) * per_unit;
      float error = errors[s * RLH_TILE + i] = values[s * RLH_TILE + i] - target;
      squares += error * error;
    }
  }
  tile->sums[0] += squares;
  tile->backward(tile, 0, errors);
}

/* A step of Adam for the critic. */
static inline rlh_job rlh_critic_job(const rlh_critic *self, double learning_rate,
                                     double max_norm) {
  rlh_job job = {rlh_critic_loss, self, self->net, learning_rate, max_norm, 0, NULL, 1, self->loss};
  return job;
}

#endif
