/* A plugin of ABI 1.0, which must never change. Each row of a table is a scenario, whose `goal` the
 * action should match. */
#include <rlhost/env.h>

typedef struct {
  const char *data;
  const double *goals;
} model;

typedef struct {
  float goal;
  uint32_t scenario;
} state;

static const rlh_param params[] = {RLH_PATH(model, data, "a table of goals"), {0}};
static const rlh_channel obs[] = {{"goal", -1, 1}, {0}};
static const rlh_channel actions[] = {{"aim", -1, 1}, {0}};
static const rlh_channel costs[] = {{"steps"}, {0}};
static const rlh_channel infos[] = {{"scenario", .reduce = RLH_LAST}, {0}};

static int setup(void *self, rlh_setup *host) {
  model *m = self;
  const rlh_table *table =
      host->read_table(host, &(rlh_table_request){m->data, (const char *[]){"goal", NULL}});
  if (!table) {
    return RLH_FAILED;
  }
  m->goals = table->columns[0];
  host->spec->scenarios = table->rows;
  return RLH_OK;
}

static void choose(const void *self, void *one, uint32_t scenario) {
  *(state *)one = (state){(float)((const model *)self)->goals[scenario], scenario};
}

static const double *series(const void *self, uint32_t scenario, const char *name) {
  return *name == 'g' ? ((const model *)self)->goals + scenario : NULL;
}

static void reset(const model *m, state *s, rlh_rng *rng) { (void)m, (void)s, (void)rng; }

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  *out = s->goal;
}

static int step(const model *m, state *s, rlh_step *t) {
  (void)m;
  t->reward = -fabsf(*t->action - s->goal);
  *t->cost = 1;
  *t->info = (float)s->scenario;
  return RLH_TERMINATED;
}

static void draw(const void *self, const void *one, const rlh_canvas *canvas) {
  (void)self;
  canvas->begin(canvas, 320, 200, 1);
  canvas->axes(canvas, &(rlh_axes){{40, 170, 300, 30}, {-1, -1, 1, 1}, "Aim"});
  canvas->disc(canvas, (rlh_point){((const state *)one)->goal, 0}, 9, RLH_BLUE);
  canvas->text(canvas, (rlh_point){0, 0.5}, 12, RLH_CENTRE, RLH_INK, "%u", canvas->history->steps);
}

static void go_halfway(void *self, uint32_t at, const float *observation, float *action) {
  (void)self, (void)at;
  *action = *observation / 2;
}

static const rlh_controller half = {RLH_CONTROLLER_HEADER(char), "half", .act = go_halfway};
static const rlh_controller oracle = {.name = "oracle"};
static const rlh_controller *const controllers[] = {&half, &oracle, NULL};

RLH_ENV(model, state, .name = "aim", .max_steps = 1, .infos = infos, .setup = setup,
        .choose = choose, .series = series, .controllers = controllers, .draw = draw);
