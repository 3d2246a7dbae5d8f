/* Unit commitment. Each hour of a day, choose which of three generators run, and how hard. A
 * generator that has been started or stopped must stay so for some hours, which masks enforce. */
#include <rlhost/env.h>

enum { UNITS = 3, HOURS = 24, FORECAST = 4 };

static const struct {
  float price;   /* of a MWh */
  float running; /* the cost of an hour, at any output */
  float start;
  int32_t stay; /* hours */
} units[UNITS] = {{20, 300, 1500, 6}, {35, 200, 400, 3}, {70, 100, 50, 1}};

typedef struct {
  float variation;
} model;

typedef struct {
  float morning; /* the heights of the day's two peaks, and its floor */
  float evening;
  float floor;
  int32_t hour;
  int32_t on[UNITS];
  int32_t locked[UNITS]; /* hours until it may be switched */
} state;

static const rlh_param params[] = {
    RLH_FLOAT(model, variation, 0.15, 0, 0.25, "how far a day's demand may be from the usual"),
    {0}};

static const rlh_channel obs[] = {{"hour", 0, HOURS},
                                  {"demand", .help = "MW"},
                                  {"demand_in_1", .help = "MW, an hour from now"},
                                  {"demand_in_2"},
                                  {"demand_in_3"},
                                  {"base_on", 0, 1},
                                  {"base_locked", .help = "hours until it may be switched"},
                                  {"middle_on", 0, 1},
                                  {"middle_locked"},
                                  {"peak_on", 0, 1},
                                  {"peak_locked"},
                                  {0}};
static const rlh_channel actions[] = {{"base_on", .choices = 2},
                                      {"base_power", 40, 100, .help = "MW, if it is on"},
                                      {"middle_on", .choices = 2},
                                      {"middle_power", 20, 60},
                                      {"peak_on", .choices = 2},
                                      {"peak_power", 5, 50},
                                      {0}};
static const rlh_channel costs[] = {{"shortfall", .help = "MWh of demand not met"}, {0}};
static const rlh_channel infos[] = {{"starts", .reduce = RLH_SUM}, {0}};

static float bump(int32_t hour, float middle, float width) {
  float distance = ((float)hour - middle) / width;
  return 1 / (1 + distance * distance);
}

static float demand(const state *s, int32_t hour) {
  return s->floor + s->morning * bump(hour, 9, 3) + s->evening * bump(hour, 18, 2.5f);
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  *s = (state){.on = {1}};
  s->floor = 55 * rlh_uniform(rng, 1 - m->variation, 1 + m->variation);
  s->morning = 65 * rlh_uniform(rng, 1 - m->variation, 1 + m->variation);
  s->evening = 125 * rlh_uniform(rng, 1 - m->variation, 1 + m->variation);
}

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  *out++ = (float)s->hour;
  for (int32_t ahead = 0; ahead < FORECAST; ahead++) {
    *out++ = demand(s, s->hour + ahead);
  }
  for (size_t u = 0; u < UNITS; u++) {
    *out++ = (float)s->on[u];
    *out++ = (float)s->locked[u];
  }
}

static void mask(const void *self, const void *copy, uint8_t *allowed) {
  (void)self;
  const state *s = copy;
  for (size_t u = 0; u < UNITS; u++) {
    allowed[2 * u + !s->on[u]] = s->locked[u] == 0;
  }
}

static int step(const model *m, state *s, rlh_step *t) {
  (void)m;
  float supply = 0;
  for (size_t u = 0; u < UNITS; u++) {
    int32_t on = (int32_t)t->action[2 * u];
    float power = t->action[2 * u + 1];
    float started = (float)(on > s->on[u]);
    supply += (float)on * power;
    t->reward -= (float)on * (units[u].running + units[u].price * power) + started * units[u].start;
    t->info[0] += started;
    s->locked[u] = on != s->on[u] ? units[u].stay - 1 : s->locked[u] - (s->locked[u] > 0);
    s->on[u] = on;
  }
  t->cost[0] = fmaxf(0, demand(s, s->hour) - supply);
  return ++s->hour == HOURS ? RLH_TERMINATED : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "commitment", .help = "Switch and set generators to meet demand",
        .max_steps = HOURS, .fixed_length = 1, .infos = infos, .mask = mask);
