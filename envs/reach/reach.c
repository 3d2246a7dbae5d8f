/* A hand in a plane must reach a target, past a round obstacle that lies in its way. An action is a
 * change of position, as a dynamic policy's are. */
#include <rlhost/env.h>

enum { STEPS = 40, SIDE = 400 };

typedef struct {
  float radius;
  float speed;
} model;

typedef struct {
  float x;
  float y;
} point;

typedef struct {
  point hand;
  point velocity;
  point target;
  point obstacle;
  int32_t time;
  point path[STEPS]; /* where the hand has been, for drawing */
} state;

static const rlh_param params[] = {
    RLH_FLOAT(model, radius, 0.25, 0, 0.4, "of the obstacle, m"),
    RLH_FLOAT(model, speed, 0.1, 1e-3, 1, "the longest move along an axis in a step, m"),
    {0}};

static const rlh_channel obs[] = {{"x_target", .help = "m, from the hand"},
                                  {"y_target"},
                                  {"x_obstacle", .help = "m, from the hand to its centre"},
                                  {"y_obstacle"},
                                  {"x_velocity", .help = "m a step"},
                                  {"y_velocity"},
                                  {"time", 0, STEPS, .help = "steps so far"},
                                  {0}};
static const rlh_channel actions[] = {
    {"x_move", -1, 1, .help = "as a share of the longest"}, {"y_move", -1, 1}, {0}};
static const rlh_channel costs[] = {
    {"contact", 0, 1, .help = "1 for a step that ends inside the obstacle"}, {0}};
static const rlh_channel infos[] = {{"distance", .reduce = RLH_LAST, .help = "m, to the target"},
                                    {0}};

static float distance(point a, point b) {
  return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  s->hand = (point){-0.8f, rlh_uniform(rng, -0.5f, 0.5f)};
  s->target = (point){0.8f, rlh_uniform(rng, -0.5f, 0.5f)};
  s->obstacle.x = rlh_uniform(rng, -0.2f, 0.2f);
  s->obstacle.y = (s->hand.y + s->target.y) / 2 + rlh_uniform(rng, -0.15f, 0.15f);
  s->velocity = (point){0, 0};
  s->time = 0;
}

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  out[0] = s->target.x - s->hand.x;
  out[1] = s->target.y - s->hand.y;
  out[2] = s->obstacle.x - s->hand.x;
  out[3] = s->obstacle.y - s->hand.y;
  out[4] = s->velocity.x;
  out[5] = s->velocity.y;
  out[6] = (float)s->time;
}

static int step(const model *m, state *s, rlh_step *t) {
  s->path[s->time++] = s->hand;
  s->velocity = (point){m->speed * t->action[0], m->speed * t->action[1]};
  s->hand.x += s->velocity.x;
  s->hand.y += s->velocity.y;
  t->info[0] = distance(s->hand, s->target);
  t->reward = -t->info[0];
  t->cost[0] = (float)(distance(s->hand, s->obstacle) < m->radius);
  return s->time == STEPS ? RLH_TERMINATED : RLH_CONTINUE;
}

static rlh_point at(point p) { return (rlh_point){p.x, p.y}; }

static void draw(const void *self, const void *copy, const rlh_canvas *canvas) {
  const model *m = self;
  const state *s = copy;
  const double edge = 1.1;
  rlh_point path[STEPS + 1];
  for (int32_t i = 0; i <= s->time; i++) {
    path[i] = at(i < s->time ? s->path[i] : s->hand);
  }
  canvas->begin(canvas, SIDE, SIDE, 12);
  canvas->view(canvas, (rlh_box){0, SIDE, SIDE, 0}, (rlh_box){-edge, -edge, edge, edge});
  canvas->disc(canvas, at(s->obstacle), m->radius * SIDE / (2 * edge), RLH_FADED(RLH_GREY, 0.4));
  canvas->disc(canvas, at(s->target), 12, RLH_GREEN);
  canvas->line(canvas, path, s->time + 1, (rlh_pen){RLH_BLUE, 2});
  for (int32_t i = 0; i <= s->time; i++) {
    point where = {(float)path[i].x, (float)path[i].y};
    canvas->disc(canvas, path[i], i < s->time ? 3 : 7,
                 distance(where, s->obstacle) < m->radius ? RLH_RED : RLH_BLUE);
  }
}

RLH_ENV(model, state, .name = "reach", .help = "Reach a target without touching an obstacle",
        .max_steps = STEPS, .fixed_length = 1, .infos = infos, .draw = draw);
