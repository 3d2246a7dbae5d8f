/* An env whose totals follow from an episode's length, which is 3 to 12 steps by chance. */
#include <rlhost/env.h>

typedef struct {
  float bonus;
} model;

typedef struct {
  uint32_t left;
  uint32_t taken;
} state;

static const rlh_param params[] = {RLH_FLOAT(model, bonus, 0, -1e6, 1e6, "added to each reward"),
                                   {0}};
static const rlh_channel obs[] = {{"left", 0, 12}, {0}};
static const rlh_channel actions[] = {{"effort", 0, 1}, {0}};
static const rlh_channel costs[] = {{.name = "wear"}, {.name = "rent"}, {0}};
static const rlh_channel infos[] = {{.name = "taken", .reduce = RLH_LAST}, {0}};

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  s->left = 3 + rlh_below(rng, 10);
}

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  out[0] = (float)s->left;
}

static int step(const model *m, state *s, rlh_step *t) {
  t->reward = t->action[0] + m->bonus;
  t->cost[0] = t->action[0];
  t->cost[1] = 0.25f;
  t->info[0] = (float)++s->taken;
  return --s->left == 0 ? RLH_TERMINATED : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "ledger", .infos = infos, .max_steps = 12);
