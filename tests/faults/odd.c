/* An env whose names would be code to a spreadsheet, a JSON or XML parser, a compiler or a shell.
 * Its reward is its action and its cost is 1, until an output turns NaN. odder.so is the same, with
 * another name for a parameter. */
#include <math.h>
#include <rlhost/env.h>

typedef struct {
  double chance;
  uint32_t spoil;
} model;

typedef struct {
  uint32_t doomed;
  uint32_t steps;
} state;

static const rlh_param params[] = {
    RLH_FLOAT(model, chance, 0, 0, 1, "that an episode has a NaN at its third step"),
    RLH_CHOICE(model, spoil, "reward|cost|observation", "where"),
    {0}};
static const rlh_channel obs[] = {{"=1+1", 0, 9}, {"*/ #error ?\?/\n\\", 0, 1}, {0}};
static const rlh_channel actions[] = {{"\");\"$(touch owned)%n", 0, 1}, {0}};
static const rlh_channel costs[] = {{.name = "@SUM(A1),\"<b>&é"}, {0}};
static const rlh_channel infos[] = {{.name = "a\r\n=2;\t-3"}, {0}};

static int spoils(const model *m, const state *s, uint32_t output) {
  return s->doomed && s->steps == 3 && m->spoil == output;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  s->doomed = rlh_uniform(rng, 0, 1) < m->chance;
}

static void observe(const model *m, const state *s, float *out) {
  out[0] = spoils(m, s, 2) ? NAN : (float)s->steps;
  out[1] = 0;
}

static int step(const model *m, state *s, rlh_step *t) {
  s->steps++;
  t->reward = spoils(m, s, 0) ? NAN : t->action[0];
  t->cost[0] = spoils(m, s, 1) ? INFINITY : 1;
  t->info[0] = 0;
  return RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "<odd> & \"=", .infos = infos, .max_steps = 5);
