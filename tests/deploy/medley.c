/* An env with every kind of action, and names that would be code if they were not escaped. Its
 * first observations are its masks, so that a trace holds them. */
#include <rlhost/env.h>

enum { MIXED, BOUNDED, DISCRETE };
enum { CHOICES = 5, SIGNALS = 3 };

typedef struct {
  uint32_t kind;
  uint32_t masks;
} model;

typedef struct {
  uint8_t allowed[CHOICES];
  float signals[SIGNALS];
} state;

static const rlh_param params[] = {RLH_CHOICE(model, kind, "mixed|bounded|discrete", "of actions"),
                                   RLH_BOOL(model, masks, 0, "forbid some choices"),
                                   {0}};

#define AWKWARD "*/ \"\\\n#error é ?\?/\n@@ policy_ %s \\"

static const rlh_channel obs[] = {{"allow0"}, {"allow1"}, {"allow2"}, {"allow3"}, {"allow4"},
                                  {AWKWARD},  {"large"},  {"small"},  {0}};
static const rlh_channel actions[] = {{"gear", .choices = 3},
                                      {"power", -500, 2000},
                                      {"fixed", 3, 3},
                                      {"switch", .choices = 2},
                                      {"free", -INFINITY, INFINITY},
                                      {AWKWARD, 1, INFINITY},
                                      {0}};
static const rlh_channel bounded[] = {{"power", -500, 2000}, {"share", 0, 1}, {"fixed", 3, 3}};
static const rlh_channel discrete[] = {{"gear", .choices = CHOICES}};
static const rlh_channel costs[] = {{0}};

static int setup(void *self, rlh_setup *host) {
  const model *m = self;
  if (m->kind != MIXED) {
    host->spec->actions =
        m->kind == BOUNDED ? (rlh_channels){3, bounded} : (rlh_channels){1, discrete};
  }
  host->spec->masked = m->masks;
  host->spec->needs = AWKWARD;
  return RLH_OK;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  for (int i = 0; i < CHOICES; i++) {
    s->allowed[i] = rlh_below(rng, 2);
  }
  s->allowed[rlh_below(rng, 3)] = 1;
  s->allowed[3 + rlh_below(rng, 2)] = 1;
  for (int i = 0; i < SIGNALS; i++) {
    s->signals[i] = rlh_normal(rng, 0, 1);
  }
}

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  for (int i = 0; i < CHOICES; i++) {
    *out++ = s->allowed[i];
  }
  out[0] = s->signals[0];
  out[1] = 5000 + 1000 * s->signals[1];
  out[2] = s->signals[2] / 100;
}

static void mask(const void *self, const void *copy, uint8_t *allowed) {
  (void)self;
  for (int i = 0; i < CHOICES; i++) {
    allowed[i] = ((const state *)copy)->allowed[i];
  }
}

static int step(const model *m, state *s, rlh_step *t) {
  t->reward = m->kind == DISCRETE ? 0 : s->signals[1] * t->action[m->kind == MIXED] / 1000;
  t->reward += s->signals[0] * t->action[m->kind == BOUNDED];
  reset(m, s, t->rng);
  return RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "medley", .max_steps = 23, .setup = setup, .mask = mask);
