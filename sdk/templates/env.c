/* A pump fills a leaky tank, from which customers draw water. <rlhost/env.h> is the reference. */
#include <rlhost/env.h>

/* Read-only, and shared by every copy of the env. A config sets the fields listed in `params`. */
typedef struct {
  float leak;
} model;

/* One for each copy, and zeroed before each episode. All that changes goes here, in plain values:
 * no pointers, and no globals. */
typedef struct {
  float level;
  float demand;
} state;

/* The field, its default, its range and its help. */
static const rlh_param params[] = {RLH_FLOAT(model, leak, 0.02, 0, 1, "share lost per step"), {0}};

/* A name and bounds. Use {.name = "gear", .choices = 3} for a discrete action. */
static const rlh_channel obs[] = {{"level", 0, 1}, {"demand", 0, 0.1f}, {0}};
static const rlh_channel actions[] = {{"pump", 0, 1}, {0}};
static const rlh_channel costs[] = {{"energy"}, {"spill"}, {0}};

/* Take all randomness from `rng`, so that a seed repeats a run. */
static void reset(const model *m, state *s, rlh_rng *rng) {
  s->level = rlh_uniform(rng, 0.3f, 0.7f);
  s->demand = rlh_uniform(rng, 0, 0.1f);
}

/* Write every channel of `obs`, in any units. */
static void observe(const model *m, const state *s, float *out) {
  out[0] = s->level;
  out[1] = s->demand;
}

/* Return RLH_TERMINATED where an episode is over. The host applies the time limit. */
static int step(const model *m, state *s, rlh_step *t) {
  float pump = t->action[0];
  float water = (1 - m->leak) * s->level + 0.1f * pump;
  float served = fminf(water, s->demand);
  s->level = fminf(water - served, 1);
  s->demand = rlh_uniform(t->rng, 0, 0.1f);

  t->reward = served;
  t->cost[0] = pump;
  t->cost[1] = water - served - s->level;
  return RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "@NAME@", .help = "A pump and a tank", .max_steps = 200);
