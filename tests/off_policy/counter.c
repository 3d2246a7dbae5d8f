/* Episodes of five steps that show the time and a tag of their own. Step t pays 1 + t, and costs
 * the first action. Or, if `blind`, nothing is shown and every step pays and costs 1. */
#include <rlhost/env.h>

enum { LENGTH = 5 };

typedef struct {
  uint32_t terminates;
  uint32_t discrete;
  uint32_t blind;
} model;

typedef struct {
  uint32_t time;
  float tag;
} state;

static const rlh_param params[] = {
    RLH_BOOL(model, terminates, 0, "episodes terminate; otherwise they are truncated"),
    RLH_BOOL(model, discrete, 0, "choose; the second action may not be the time modulo 3"),
    RLH_BOOL(model, blind, 0, "every step is alike"),
    {0}};
static const rlh_channel obs[] = {{"time"}, {"tag"}, {0}};
static const rlh_channel actions[] = {{"first", 0, 1}, {"second", -500, 2000}, {0}};
static const rlh_channel costs[] = {{"use"}, {0}};

static int setup(void *self, rlh_setup *host) {
  static const rlh_channel choices[] = {{"first", .choices = 2}, {"second", .choices = 3}};
  host->spec->masked = ((const model *)self)->discrete;
  host->spec->actions.items = host->spec->masked ? choices : actions;
  return RLH_OK;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  s->tag = m->blind ? 0 : rlh_uniform(rng, 0, 1);
}

static void observe(const model *m, const state *s, float *out) {
  out[0] = m->blind ? 0 : (float)s->time;
  out[1] = s->tag;
}

static void mask(const void *self, const void *copy, uint8_t *allowed) {
  (void)self;
  for (uint32_t choice = 0; choice < 5; choice++) {
    allowed[choice] = choice != 2 + ((const state *)copy)->time % 3;
  }
}

static int step(const model *m, state *s, rlh_step *t) {
  t->reward = m->blind ? 1 : 1 + (float)s->time;
  t->cost[0] = m->blind ? 1 : t->action[0];
  return ++s->time == LENGTH && m->terminates ? RLH_TERMINATED : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "counter", .max_steps = LENGTH, .setup = setup, .mask = mask);
