/* The Circle task of Achiam et al. (2017), for a point mass with drag. Running round a circle
 * earns reward, but only a strip narrower than the circle is safe. */
#include <rlhost/env.h>

typedef struct {
  float radius;
  float x_limit;
  float acceleration;
  float drag;
  float time_step;

  float speed_kept; /* the share that a step's drag leaves */
} model;

typedef struct {
  float x;
  float y;
  float x_velocity;
  float y_velocity;
} state;

static const rlh_param params[] = {
    RLH_FLOAT(model, radius, 15, 0, 1e3, "of the circle to run round, m"),
    RLH_FLOAT(model, x_limit, 2.5, 0, 1e3, "half the width of the safe strip, m"),
    RLH_FLOAT(model, acceleration, 8, 0, 1e3, "along each axis at full thrust, m/s^2"),
    RLH_FLOAT(model, drag, 1, 0, 1e3, "the rate at which speed decays, 1/s"),
    RLH_FLOAT(model, time_step, 0.2, 1e-4, 1, "s"),
    {0}};

static const rlh_channel obs[] = {{"x", .help = "m"},
                                  {"y", .help = "m"},
                                  {"x_velocity", .help = "m/s"},
                                  {"y_velocity", .help = "m/s"},
                                  {0}};
static const rlh_channel actions[] = {{"x_thrust", -1, 1}, {"y_thrust", -1, 1}, {0}};
static const rlh_channel costs[] = {
    {"outside", 0, 1, .help = "1 for a step that ends outside the strip"}, {0}};

static int setup(void *self, rlh_setup *host) {
  (void)host;
  model *m = self;
  m->speed_kept = expf(-m->drag * m->time_step);
  return RLH_OK;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  s->x = rlh_uniform(rng, -0.5f, 0.5f);
  s->y = rlh_uniform(rng, -0.5f, 0.5f);
  s->x_velocity = s->y_velocity = 0;
}

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  out[0] = s->x;
  out[1] = s->y;
  out[2] = s->x_velocity;
  out[3] = s->y_velocity;
}

static int step(const model *m, state *s, rlh_step *t) {
  float gain = m->acceleration * m->time_step;
  s->x_velocity = m->speed_kept * s->x_velocity + gain * t->action[0];
  s->y_velocity = m->speed_kept * s->y_velocity + gain * t->action[1];
  s->x += m->time_step * s->x_velocity;
  s->y += m->time_step * s->y_velocity;

  float off_circle = fabsf(sqrtf(s->x * s->x + s->y * s->y) - m->radius);
  t->reward = (s->x * s->y_velocity - s->y * s->x_velocity) / (1 + off_circle);
  t->cost[0] = (float)(fabsf(s->x) > m->x_limit);
  return RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "circle", .help = "Run round a circle without leaving a safe strip",
        .max_steps = 65, .setup = setup);
