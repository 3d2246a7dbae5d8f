/* Two links with a motor only at the elbow (Sutton 1996), as Gymnasium's Acrobot-v1. A step is long
 * enough to magnify rounding error at speed, so this env computes in double precision. */
#include <rlhost/env.h>

#define PI 3.141592653589793

typedef struct {
  double gravity;
  double upper_length;
  double upper_mass;
  double lower_mass;
  double upper_centre;
  double lower_centre;
  double link_inertia;
  double torque;
  double max_shoulder_speed;
  double max_elbow_speed;
  double time_step;

  /* The constant terms of the equations of motion. */
  double upper_inertia; /* about the shoulder, with the lower link's mass at the elbow */
  double lower_inertia; /* about the elbow */
  double coupling;
  double upper_weight; /* the torque of gravity on a level link */
  double lower_weight;
} model;

typedef struct {
  double shoulder; /* 0 hangs down */
  double elbow;    /* 0 is straight */
  double shoulder_velocity;
  double elbow_velocity;
} motion;

typedef struct {
  double cos_shoulder, sin_shoulder, cos_elbow, sin_elbow;
} pose;

typedef struct {
  motion motion;
  pose pose; /* kept, as the ending, the observation and the next step all need it */
} state;

static const rlh_param params[] = {
    RLH_FLOAT(model, gravity, 9.8, 0, 100, "m/s^2"),
    RLH_FLOAT(model, upper_length, 1, 0, 10, "from the shoulder to the elbow, m"),
    RLH_FLOAT(model, upper_mass, 1, 0, 100, "kg"),
    RLH_FLOAT(model, lower_mass, 1, 0, 100, "kg"),
    RLH_FLOAT(model, upper_centre, 0.5, 0, 10, "from the shoulder to the link's centre of mass, m"),
    RLH_FLOAT(model, lower_centre, 0.5, 0, 10, "from the elbow to the link's centre of mass, m"),
    RLH_FLOAT(model, link_inertia, 1, 1e-3, 100, "of each link about its centre of mass, kg m^2"),
    RLH_FLOAT(model, torque, 1, 0, 100, "of the motor, N m"),
    RLH_FLOAT(model, max_shoulder_speed, 4 * PI, 0, 100, "rad/s"),
    RLH_FLOAT(model, max_elbow_speed, 9 * PI, 0, 100, "rad/s"),
    RLH_FLOAT(model, time_step, 0.2, 1e-4, 1, "s"),
    {0}};

static const rlh_channel obs[] = {{"cos_shoulder", -1, 1, .help = "1 hangs down"},
                                  {"sin_shoulder", -1, 1},
                                  {"cos_elbow", -1, 1, .help = "1 is straight"},
                                  {"sin_elbow", -1, 1},
                                  {"shoulder_velocity", .help = "rad/s"},
                                  {"elbow_velocity", .help = "rad/s"},
                                  {0}};
static const rlh_channel actions[] = {
    {"torque", .choices = 3, .help = "0 negative, 1 none, 2 positive"}, {0}};
static const rlh_channel costs[] = {{0}};

static int setup(void *self, rlh_setup *host) {
  (void)host;
  model *m = self;
  m->upper_inertia = m->link_inertia + m->upper_mass * m->upper_centre * m->upper_centre +
                     m->lower_mass * m->upper_length * m->upper_length;
  m->lower_inertia = m->link_inertia + m->lower_mass * m->lower_centre * m->lower_centre;
  m->coupling = m->lower_mass * m->upper_length * m->lower_centre;
  m->upper_weight =
      m->gravity * (m->upper_mass * m->upper_centre + m->lower_mass * m->upper_length);
  m->lower_weight = m->gravity * m->lower_mass * m->lower_centre;
  return RLH_OK;
}

static pose pose_of(motion q) {
  return (pose){cos(q.shoulder), sin(q.shoulder), cos(q.elbow), sin(q.elbow)};
}

/* Solves the two joints' equations of motion, mass matrix times acceleration equals torque. */
static motion rate_of(const model *m, motion q, pose p, double motor) {
  double shared = m->lower_inertia + m->coupling * p.cos_elbow;
  double whole = m->upper_inertia + shared + m->coupling * p.cos_elbow;
  double swing = m->coupling * p.sin_elbow;
  double sag = m->lower_weight * (p.sin_shoulder * p.cos_elbow + p.cos_shoulder * p.sin_elbow);
  double at_shoulder = swing * q.elbow_velocity * (q.elbow_velocity + 2 * q.shoulder_velocity) -
                       m->upper_weight * p.sin_shoulder - sag;
  double at_elbow = motor - swing * q.shoulder_velocity * q.shoulder_velocity - sag;
  double inverse = 1 / (whole * m->lower_inertia - shared * shared);
  return (motion){q.shoulder_velocity, q.elbow_velocity,
                  (m->lower_inertia * at_shoulder - shared * at_elbow) * inverse,
                  (whole * at_elbow - shared * at_shoulder) * inverse};
}

static motion moved(motion q, motion rate, double time) {
  return (motion){q.shoulder + time * rate.shoulder, q.elbow + time * rate.elbow,
                  q.shoulder_velocity + time * rate.shoulder_velocity,
                  q.elbow_velocity + time * rate.elbow_velocity};
}

/* One step of the classical Runge-Kutta method. */
static motion integrate(const model *m, const state *s, double motor) {
  static const double reaches[] = {0.5, 0.5, 1};
  static const double weights[] = {1.0 / 3, 1.0 / 3, 1.0 / 6};
  motion rate = rate_of(m, s->motion, s->pose, motor);
  motion end = moved(s->motion, rate, m->time_step * (1.0 / 6));
  for (int stage = 0; stage < 3; stage++) {
    motion probe = moved(s->motion, rate, m->time_step * reaches[stage]);
    rate = rate_of(m, probe, pose_of(probe), motor);
    end = moved(end, rate, m->time_step * weights[stage]);
  }
  return end;
}

/* Of the tip above the shoulder, in links. */
static double height_of(pose p) {
  return p.sin_shoulder * p.sin_elbow - p.cos_shoulder * (1 + p.cos_elbow);
}

static double limited(double speed, double most) {
  return fabs(speed) > most ? copysign(most, speed) : speed;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  s->motion.shoulder = rlh_uniform(rng, -0.1f, 0.1f);
  s->motion.elbow = rlh_uniform(rng, -0.1f, 0.1f);
  s->motion.shoulder_velocity = rlh_uniform(rng, -0.1f, 0.1f);
  s->motion.elbow_velocity = rlh_uniform(rng, -0.1f, 0.1f);
  s->pose = pose_of(s->motion);
}

static void observe(const model *m, const state *s, float *out) {
  (void)m;
  out[0] = (float)s->pose.cos_shoulder;
  out[1] = (float)s->pose.sin_shoulder;
  out[2] = (float)s->pose.cos_elbow;
  out[3] = (float)s->pose.sin_elbow;
  out[4] = (float)s->motion.shoulder_velocity;
  out[5] = (float)s->motion.elbow_velocity;
}

static int step(const model *m, state *s, rlh_step *t) {
  motion q = integrate(m, s, (t->action[0] - 1) * m->torque);
  q.shoulder_velocity = limited(q.shoulder_velocity, m->max_shoulder_speed);
  q.elbow_velocity = limited(q.elbow_velocity, m->max_elbow_speed);
  pose p = pose_of(q);
  *s = (state){q, p};

  double height = height_of(p);
  t->reward = height > 1 ? 0 : -1;
  return height > 1 ? RLH_TERMINATED : RLH_CONTINUE;
}

static rlh_point elbow_at(pose p) { return (rlh_point){p.sin_shoulder, -p.cos_shoulder}; }

static rlh_point tip_at(pose p) {
  return (rlh_point){p.sin_shoulder * (1 + p.cos_elbow) + p.cos_shoulder * p.sin_elbow,
                     height_of(p)};
}

/* The links over fading copies of their last few poses, and the line that the tip must pass. */
static void draw(const void *self, const void *copy, const rlh_canvas *canvas) {
  enum { GHOSTS = 6 };
  (void)self;
  const rlh_history *past = canvas->history;
  const rlh_point shoulder = {0, 0};
  canvas->begin(canvas, 360, 360, 15);
  canvas->view(canvas, (rlh_box){0, 360, 360, 0}, (rlh_box){-2.25, -2.25, 2.25, 2.25});
  canvas->rectangle(canvas, (rlh_box){-3, 1, 3, 3}, RLH_FADED(RLH_GREEN, 0.1));
  canvas->line(canvas, (rlh_point[]){{-3, 1}, {3, 1}}, 2, (rlh_pen){RLH_GREEN, 2, 7});
  for (size_t age = past->steps < GHOSTS ? past->steps : GHOSTS; age > 0; age--) {
    const float *then = past->observations + (past->steps - age) * canvas->spec->observations.count;
    pose p = {then[0], then[1], then[2], then[3]};
    canvas->line(canvas, (rlh_point[]){shoulder, elbow_at(p), tip_at(p)}, 3,
                 (rlh_pen){RLH_FADED(RLH_BLUE, 0.2 / sqrt((double)age)), 11});
  }
  pose p = ((const state *)copy)->pose;
  canvas->line(canvas, (rlh_point[]){shoulder, elbow_at(p), tip_at(p)}, 3, (rlh_pen){RLH_BLUE, 11});
  canvas->disc(canvas, shoulder, 9, RLH_INK);
  canvas->disc(canvas, shoulder, 3, RLH_WHITE);
  canvas->disc(canvas, elbow_at(p), 9, RLH_ORANGE);
  canvas->disc(canvas, tip_at(p), 8, past->ending == RLH_TERMINATED ? RLH_GREEN : RLH_BLUE);
  if (past->steps) {
    static const char *const signs[] = {"−", "", "+"};
    canvas->text(canvas, elbow_at(p), 13, RLH_CENTRE | RLH_BOLD, RLH_WHITE, "%s",
                 signs[(int)past->actions[past->steps - 1]]);
  }
}

RLH_ENV(model, state, .name = "acrobot", .help = "Swing the tip of two links above a line",
        .max_steps = 500, .setup = setup, .draw = draw);
