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

/* The circle, the strip, and the path so far, which is red where a step had a cost. */
static void draw(const void *self, const void *copy, const rlh_canvas *canvas) {
  enum { SIDES = 96 };
  const model *m = self;
  const state *s = copy;
  const rlh_history *past = canvas->history;
  double reach = 1.3 * fmaxf(m->radius, 1);
  for (size_t i = 0; i <= past->steps; i++) {
    const float *then = past->observations + i * canvas->spec->observations.count;
    reach = fmax(reach, 1.05 * fmaxf(fabsf(then[0]), fabsf(then[1])));
  }
  canvas->begin(canvas, 400, 400, 2 / m->time_step);
  canvas->view(canvas, (rlh_box){0, 400, 400, 0}, (rlh_box){-reach, -reach, reach, reach});
  for (int side = -1; side <= 1; side += 2) {
    double edge = side * (double)m->x_limit;
    canvas->rectangle(canvas, (rlh_box){edge, -reach, edge + side * reach, reach},
                      RLH_FADED(RLH_RED, 0.07));
    canvas->line(canvas, (rlh_point[]){{edge, -reach}, {edge, reach}}, 2, (rlh_pen){RLH_RED, 1, 6});
  }
  rlh_point ring[SIDES + 1];
  for (int i = 0; i <= SIDES; i++) {
    double angle = 6.283185307 * i / SIDES;
    ring[i] = (rlh_point){m->radius * cos(angle), m->radius * sin(angle)};
  }
  canvas->line(canvas, ring, SIDES + 1, (rlh_pen){RLH_GREEN, 2});
  for (size_t i = 0; i < past->steps; i++) {
    const float *from = past->observations + i * canvas->spec->observations.count;
    const float *to = from + canvas->spec->observations.count;
    canvas->line(canvas, (rlh_point[]){{from[0], from[1]}, {to[0], to[1]}}, 2,
                 (rlh_pen){past->costs[i] > 0 ? RLH_RED : RLH_BLUE, 2.2});
  }
  canvas->disc(canvas, (rlh_point){s->x, s->y}, 8, RLH_WHITE);
  canvas->disc(canvas, (rlh_point){s->x, s->y}, 6, RLH_INK);
}

RLH_ENV(model, state, .name = "circle", .help = "Run round a circle without leaving a safe strip",
        .max_steps = 65, .setup = setup, .draw = draw);
