/* Small envs whose every number is known. */
#include <rlhost/env.h>

enum { STEADY, RISE, LATE, BOUNDS, DICE, FAINT };

typedef struct {
  uint32_t kind;
  uint32_t length;
  uint32_t ending;
  float offset;
  int32_t nan_at;
} model;

typedef struct {
  uint32_t step;
  float draw;
} state;

static const rlh_param params[] = {
    RLH_CHOICE(model, kind, "steady|rise|late|bounds|dice|faint", "which env"),
    RLH_INT(model, length, 3, 1, 1e6, "of an episode"),
    RLH_CHOICE(model, ending, "limit|terminated|truncated|both", "how an episode ends"),
    RLH_FLOAT(model, offset, 0, -1e30, 1e30, "the second observation"),
    RLH_INT(model, nan_at, -1, -1, 1e6, "the step that may give a cost of NaN"),
    {0}};
static const rlh_channel obs[] = {{.name = "signal"}, {.name = "constant"}, {0}};
static const rlh_channel actions[] = {{"unit", 0, 1}, {"wide", -500, 2000}, {"fixed", 3, 3}, {0}};
static const rlh_channel costs[] = {{.name = "wear"}, {0}};

static int setup(void *self, rlh_setup *host) {
  host->spec->max_steps = ((model *)self)->length;
  return RLH_OK;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  s->draw = rlh_uniform(rng, 0, 1);
}

static void observe(const model *m, const state *s, float *out) {
  const float signals[] = {
      [RISE] = s->step ? 100 : 0, [LATE] = (float)s->step, [FAINT] = 1000 + s->draw / 100};
  out[0] = signals[m->kind];
  out[1] = m->offset;
}

static int step(const model *m, state *s, rlh_step *t) {
  for (int a = 0; a < 3; a++) {
    if (!(t->action[a] >= actions[a].low && t->action[a] <= actions[a].high)) {
      return rlh_fail(t->error, "an illegal action");
    }
  }
  /* The jitter keeps a critic from being right by starting at the level of a constant. */
  float jitter = s->step % 2 ? 0.25f : -0.25f;
  const float rewards[] = {[STEADY] = 1 + (m->length % 2 ? 0 : jitter),
                           [RISE] = s->step ? 1 : 0,
                           [LATE] = s->step + 1 == m->length ? t->action[0] : 0,
                           [DICE] = s->draw,
                           [FAINT] = -fabsf(t->action[0] - s->draw)};
  t->reward = rewards[m->kind];
  t->cost[0] = (int32_t)s->step == m->nan_at && s->draw < 0.002f ? NAN : t->reward;
  return ++s->step == m->length ? (int)m->ending : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "clockwork", .setup = setup);
