/* Five doors, of which door i pays i. Two are locked at random, which only the mask shows, so the
 * best mean reward a step is 3.5 and a random choice earns 2. */
#include <rlhost/env.h>

enum { DOORS = 5 };

typedef struct {
  int32_t all_locked_at;
} model;

typedef struct {
  int32_t time;
  uint32_t locked; /* a bit for each door */
} state;

static const rlh_param params[] = {
    RLH_INT(model, all_locked_at, -1, -1, 100, "the step before which every door is locked"), {0}};
static const rlh_channel obs[] = {{"time"}, {0}};
static const rlh_channel actions[] = {{"door", .choices = DOORS}, {0}};
static const rlh_channel costs[] = {{0}};

static void lock(const model *m, state *s, rlh_rng *rng) {
  uint32_t first = rlh_below(rng, DOORS);
  uint32_t second = (first + 1 + rlh_below(rng, DOORS - 1)) % DOORS;
  s->locked = s->time == m->all_locked_at ? ~0U : 1U << first | 1U << second;
}

static void reset(const model *m, state *s, rlh_rng *rng) { lock(m, s, rng); }

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  out[0] = (float)s->time;
}

static void mask(const void *self, const void *copy, uint8_t *allowed) {
  (void)self;
  for (uint32_t door = 0; door < DOORS; door++) {
    allowed[door] = !(((const state *)copy)->locked >> door & 1);
  }
}

static int step(const model *m, state *s, rlh_step *t) {
  if (s->locked >> (uint32_t)t->action[0] & 1) {
    return rlh_fail(t->error, "a locked door was forced");
  }
  t->reward = t->action[0];
  s->time++;
  lock(m, s, t->rng);
  return RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "doors", .max_steps = 10, .fixed_length = 1, .mask = mask);
