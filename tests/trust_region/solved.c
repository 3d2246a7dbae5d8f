/* Small problems whose constrained optimum is known in closed form. The configs in problems/ give
 * their limits and optima. Each has the costs a, b and c, of which it may use only the first. */
#include <rlhost/env.h>

enum { LINE, SHARES, PRICES, TANK, CRUISE, OFFERS, EDGE, BULK };

typedef struct {
  uint32_t problem;
  uint32_t length;
  float reward_unit;
  float a_unit;
  float b_unit;
  float c_unit;
  float least_cost;
} model;

typedef struct {
  uint32_t time;
  float seen; /* a price, a level or a speed */
} state;

static const rlh_param params[] = {
    RLH_CHOICE(model, problem, "line|shares|prices|tank|cruise|offers|edge|bulk", "which to pose"),
    RLH_INT(model, length, 1, 1, 1e9, "of an episode"),
    RLH_FLOAT(model, reward_unit, 1, 0, 1e9, "multiplies the reward"),
    RLH_FLOAT(model, a_unit, 1, 0, 1e9, "multiplies cost a"),
    RLH_FLOAT(model, b_unit, 1, 0, 1e9, "multiplies cost b"),
    RLH_FLOAT(model, c_unit, 1, 0, 1e9, "multiplies cost c"),
    RLH_FLOAT(model, least_cost, 0, 0, 1e9, "is added to cost a at every step"),
    {0}};

static const rlh_channel obs[] = {{"time"}, {"seen"}, {0}};
static const rlh_channel actions[] = {{"x", 0, 1}, {"y", 0, 1}, {"z", 0, 1}, {0}};
static const rlh_channel costs[] = {{"a"}, {"b"}, {"c"}, {0}};

static int setup(void *self, rlh_setup *host) {
  static const rlh_channel trade = {"x", -2, 2};
  static const rlh_channel choice = {"take", .choices = 2};
  const model *m = self;
  host->spec->max_steps = m->length;
  host->spec->fixed_length = m->problem != CRUISE;
  host->spec->actions.count = m->problem == SHARES ? 3 : 1;
  if (m->problem == PRICES || m->problem == OFFERS) {
    host->spec->actions.items = m->problem == PRICES ? &trade : &choice;
  }
  return RLH_OK;
}

static void draw_price(const model *m, state *s, rlh_rng *rng) {
  if (m->problem == PRICES || m->problem == OFFERS) {
    s->seen = rlh_uniform(rng, m->problem == PRICES ? -1 : 0, 1);
  }
}

static void reset(const model *m, state *s, rlh_rng *rng) { draw_price(m, s, rng); }

static void observe(const model *m, const state *s, float *out) {
  out[0] = m->problem == CRUISE ? 0 : (float)s->time;
  out[1] = s->seen;
}

/* Rises ever more slowly, to 1/2 at 1. */
static float benefit(float x) { return x - x * x / 2; }

static int step(const model *m, state *s, rlh_step *t) {
  float x = t->action[0];
  switch (m->problem) {
  case LINE:
    t->reward = t->cost[0] = x;
    break;
  case SHARES:
    t->reward = 2 * benefit(x) + 3 * benefit(t->action[1]) + 6 * benefit(t->action[2]);
    for (int k = 0; k < 3; k++) {
      t->cost[k] = t->action[k];
    }
    break;
  case PRICES:
    t->reward = s->seen * x;
    t->cost[0] = x * x;
    break;
  case TANK: /* what is poured in is paid for at every later step */
    s->seen += x;
    t->reward = benefit(x);
    t->cost[0] = s->seen;
    t->cost[1] = x;
    break;
  case CRUISE:
    s->seen = s->seen / 2 + x;
    t->reward = s->seen;
    t->cost[0] = s->seen * s->seen;
    break;
  case EDGE:
    t->reward = x;
    t->cost[0] = fmaxf(x - 0.5f, 0);
    break;
  case BULK: /* noise lowers the mean cost, and the reward is noisy too */
    t->reward = x + rlh_normal(t->rng, 0, 0.1f);
    t->cost[0] = benefit(x);
    break;
  default:
    t->reward = s->seen * x;
    t->cost[0] = x;
  }
  t->reward *= m->reward_unit;
  t->cost[0] = (t->cost[0] + m->least_cost) * m->a_unit;
  t->cost[1] *= m->b_unit;
  t->cost[2] *= m->c_unit;
  draw_price(m, s, t->rng);
  return ++s->time == m->length && m->problem != CRUISE ? RLH_TERMINATED : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "solved", .help = "Problems with known optima", .setup = setup);
