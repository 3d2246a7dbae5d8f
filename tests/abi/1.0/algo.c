/* A plugin of ABI 1.0, which must never change. A plain policy gradient with a critic. */
#include <rlhost/algo.h>

typedef struct {
  rlh_schedule rate;
  rlh_net *critic;
  const rlh_estimate *reward;
  double *iterations;
  double *shown;
} algorithm;

static const rlh_param params[] = {
    RLH_SCHEDULE(algorithm, rate, RLH_LINEAR, 3e-3, 0, 0, 1, "Adam's"), {0}};

static void suggest(void *data, const rlh_host *host, rlh_layout *layout) {
  (void)data, (void)host;
  layout->envs = 16;
  layout->steps = 8;
}

static int create(void *data, const rlh_host *host) {
  algorithm *self = data;
  self->critic = host->critic(host, "critic");
  self->iterations = host->state(host, "iterations", sizeof(double));
  self->shown = host->metric(host, "iterations", "");
  return host->constraint_count ? rlh_fail(host->error, "it holds no limits") : RLH_OK;
}

static void actor_loss(const void *data, rlh_tile *tile) {
  const rlh_estimate *reward = ((const algorithm *)data)->reward;
  const rlh_scores *scores = tile->score(tile);
  float slopes[RLH_TILE];
  for (uint32_t i = 0; i < tile->count; i++) {
    slopes[i] = scores->ratio[i] * (reward->mean - reward->advantages[tile->samples[i]]);
  }
  tile->score_backward(tile, 0, slopes, 0, 0);
}

static void critic_loss(const void *data, rlh_tile *tile) {
  const algorithm *self = data;
  const float *values = tile->forward(tile, self->critic);
  float errors[RLH_TILE];
  for (uint32_t i = 0; i < tile->count; i++) {
    errors[i] = self->reward->shift + self->reward->scale * values[i] -
                self->reward->returns[tile->samples[i]];
  }
  tile->backward(tile, 0, errors);
}

static int iterate(void *data, const rlh_host *host) {
  algorithm *self = data;
  if (!host->collect(host)) {
    return RLH_FAILED;
  }
  self->reward = host->estimate(host, self->critic, 1, 1)->signals;
  double rate = rlh_schedule_at(self->rate, host->progress);
  rlh_job jobs[] = {{actor_loss, self, host->actor, rate}, {critic_loss, self, self->critic, rate}};
  host->shuffle(host);
  host->pass(host, 0, 1, jobs, 2);
  *self->shown = ++*self->iterations;
  return RLH_OK;
}

RLH_ALGO(algorithm, .name = "plain", .suggest = suggest, .create = create, .iterate = iterate);
