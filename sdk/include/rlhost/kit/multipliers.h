/* A Lagrange multiplier for each constraint, steered by a PID controller (Stooke, Achiam and Abbeel
 * 2020). Errors are shares of the limit and signals are standardised, so that the units of the
 * reward and of the costs make no difference. */
#ifndef RLHOST_KIT_MULTIPLIERS_H
#define RLHOST_KIT_MULTIPLIERS_H

#include <rlhost/kit/aims.h>

typedef struct rlh_pid {
  double size;  /* the recent magnitude of the total */
  double error; /* smoothed */
  double trend; /* the error, smoothed for longer */
  double integral;
  double multiplier;
} rlh_pid;

typedef struct rlh_multipliers {
  rlh_aims aims;
  double proportional;
  double integral;
  double derivative;

  uint32_t count;
  rlh_pid *pids;
  double **metrics;
  /* The mixed advantage is the sum of each signal's times its weight, less the offset. */
  const rlh_estimates *estimates;
  float *weights;
  float offset;
} rlh_multipliers;

/* Entries of the parameter table of `self`, whose field `multipliers` is an rlh_multipliers. */
#define RLH_MULTIPLIER_PARAM(self, name, field, value, high, help)                                 \
  RLH_PARAM_AS(name, RLH_TYPE_FLOAT, self, multipliers.field, 0, value, 0, 0, high, NULL, help)
#define RLH_MULTIPLIER_PARAMS(self)                                                                \
  RLH_AIM_PARAMS(self, multipliers.aims),                                                          \
      RLH_MULTIPLIER_PARAM(self, "pid_p", proportional, 5, 1e3,                                    \
                           "a multiplier's rise for a cost that is 100% over its limit"),          \
      RLH_MULTIPLIER_PARAM(self, "pid_i", integral, 100, 1e6,                                      \
                           "and its further rise, if that lasted for the whole run"),              \
      RLH_MULTIPLIER_PARAM(self, "pid_d", derivative, 0, 1e3,                                      \
                           "and its rise for a cost that has lately grown by as much")

static inline void rlh_multipliers_create(rlh_multipliers *self, const rlh_host *host) {
  rlh_aims_create(&self->aims, host);
  self->count = host->constraint_count;
  self->pids = (rlh_pid *)host->state(host, "multipliers", sizeof(rlh_pid) * self->count);
  self->metrics = (double **)host->scratch(host, sizeof(double *) * self->count);
  self->weights = (float *)host->scratch(host, sizeof(float) * (1 + self->count));
  for (uint32_t i = 0; i < self->count; i++) {
    self->metrics[i] = host->metric(host, "multiplier_", host->constraints[i].name);
  }
}

/* After each `collect`. Time is measured in shares of the run, so the batch size does not matter.
 */
static inline void rlh_multipliers_update(rlh_multipliers *self, const rlh_host *host,
                                          const rlh_batch *batch) {
  double elapsed = fmin(batch->count / (double)host->total_steps, 1.0 / 200);
  for (uint32_t i = 0; i < self->count; i++) {
    rlh_pid *pid = &self->pids[i];
    double limit = host->constraints[i].limit;
    double total = batch->totals[i];
    if (!isnan(total)) {
      pid->size += (fabs(total) - pid->size) * (pid->size > 0 ? 50 * elapsed : 1);
      double aim = rlh_aim(&self->aims, host, batch, i);
      double unit = fmax(fmax(fabs(limit), aim), pid->size);
      double error = unit > 0 ? (total - aim) / unit : 0;
      pid->error += (error - pid->error) * fmin(1, 1000 * elapsed);
      pid->trend += (error - pid->trend) * 100 * elapsed;
      pid->integral = fmax(0, pid->integral + self->integral * error * elapsed);
      pid->multiplier = fmax(0, self->proportional * pid->error + pid->integral +
                                    self->derivative * (pid->error - pid->trend));
    }
    *self->metrics[i] = pid->multiplier;
  }
}

static inline double rlh_signal_price(const rlh_multipliers *self, uint32_t signal) {
  double price = signal == 0 ? 1 : -self->pids[signal - 1].multiplier;
  double spread = self->estimates->signals[signal].spread;
  return spread > 0 ? price / spread : 0;
}

/* After each `estimate`: prepares the reward's advantage less each cost's times its multiplier, at
 * about unit size. A signal's unit is its spread over the whole run. That of one batch would raise
 * the price of a cost whenever the cost was small. */
static inline void rlh_multipliers_mix(rlh_multipliers *self, const rlh_estimates *estimates) {
  double variance = 0;
  self->estimates = estimates;
  for (uint32_t s = 0; s <= self->count; s++) {
    variance += pow(rlh_signal_price(self, s) * estimates->signals[s].deviation, 2);
  }
  self->offset = 0;
  for (uint32_t s = 0; s <= self->count; s++) {
    float weight = (float)(rlh_signal_price(self, s) / sqrt(variance));
    self->weights[s] = isfinite(weight) ? weight : 0;
    self->offset += self->weights[s] * estimates->signals[s].mean;
  }
}

/* [any] Writes the mixed advantage of each of a tile's samples, and zeros after them. */
static inline void rlh_mixed_advantages(const rlh_multipliers *self, const rlh_tile *tile,
                                        float advantages[RLH_TILE]) {
  for (uint32_t i = 0; i < RLH_TILE; i++) {
    advantages[i] = i < tile->count ? -self->offset : 0;
  }
  for (uint32_t s = 0; s <= self->count; s++) {
    const float *own = self->estimates->signals[s].advantages;
    for (uint32_t i = 0; i < tile->count; i++) {
      advantages[i] += self->weights[s] * own[tile->samples[i]];
    }
  }
}

#endif
