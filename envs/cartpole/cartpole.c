/* A pole hinged on a cart (Barto, Sutton and Anderson 1983), as Gymnasium's CartPole-v1. */
#include <rlhost/env.h>
#include <stdbool.h>

typedef struct {
  float gravity;
  float cart_mass;
  float pole_mass;
  float half_length;
  float force;
  float time_step;
  float position_limit;
  float angle_limit;
  bool hide_velocity;

  float push;       /* the force over the total mass */
  float pole_share; /* of the total mass */
} model;

typedef struct {
  float position;
  float velocity;
  float angle;
  float angular_velocity;
} state;

static const rlh_param params[] = {
    RLH_FLOAT(model, gravity, 9.8, 0, 100, "m/s^2"),
    RLH_FLOAT(model, cart_mass, 1, 1e-3, 1e3, "kg"),
    RLH_FLOAT(model, pole_mass, 0.1, 0, 1e3, "kg"),
    RLH_FLOAT(model, half_length, 0.5, 1e-3, 100, "from the hinge to the middle of the pole, m"),
    RLH_FLOAT(model, force, 10, 0, 1e4, "of a push, N"),
    RLH_FLOAT(model, time_step, 0.02, 1e-4, 1, "s"),
    RLH_FLOAT(model, position_limit, 2.4, 0, 1e3, "the episode ends beyond this, m"),
    RLH_FLOAT(model, angle_limit, 0.20943951, 0, 3.2, "the episode ends beyond this, rad"),
    RLH_BOOL(model, hide_velocity, false, "observe no velocities, so that a policy needs memory"),
    {0}};

static const rlh_channel obs[] = {{"position", .help = "of the cart, m"},
                                  {"velocity", .help = "of the cart, m/s"},
                                  {"angle", .help = "of the pole from upright, rad"},
                                  {"angular_velocity", .help = "rad/s"},
                                  {0}};
static const rlh_channel actions[] = {{"push", .choices = 2, .help = "0 left, 1 right"}, {0}};
static const rlh_channel costs[] = {{0}};

static int setup(void *self, rlh_setup *host) {
  model *m = self;
  m->push = m->force / (m->cart_mass + m->pole_mass);
  m->pole_share = m->pole_mass / (m->cart_mass + m->pole_mass);
  if (m->hide_velocity) {
    rlh_channel *shown = host->allocate(host, 3 * sizeof *shown);
    shown[0] = obs[0];
    shown[1] = obs[2];
    host->spec->observations = (rlh_channels){2, shown};
  }
  return RLH_OK;
}

static void reset(const model *m, state *s, rlh_rng *rng) {
  (void)m;
  s->position = rlh_uniform(rng, -0.05f, 0.05f);
  s->velocity = rlh_uniform(rng, -0.05f, 0.05f);
  s->angle = rlh_uniform(rng, -0.05f, 0.05f);
  s->angular_velocity = rlh_uniform(rng, -0.05f, 0.05f);
}

static void observe(const model *m, const state *s, float *out) {
  out[0] = s->position;
  if (m->hide_velocity) {
    out[1] = s->angle;
    return;
  }
  out[1] = s->velocity;
  out[2] = s->angle;
  out[3] = s->angular_velocity;
}

static int step(const model *m, state *s, rlh_step *t) {
  float sine = sinf(s->angle);
  float cosine = cosf(s->angle);
  float lever = m->pole_share * m->half_length;
  /* Arithmetic picks the direction, because a branch on a random action is mispredicted. */
  float drive =
      (2 * t->action[0] - 1) * m->push + lever * s->angular_velocity * s->angular_velocity * sine;
  float angular_acceleration = (m->gravity * sine - cosine * drive) /
                               (m->half_length * (4.0f / 3) - lever * cosine * cosine);
  float acceleration = drive - lever * angular_acceleration * cosine;

  s->position += m->time_step * s->velocity;
  s->velocity += m->time_step * acceleration;
  s->angle += m->time_step * s->angular_velocity;
  s->angular_velocity += m->time_step * angular_acceleration;

  t->reward = 1;
  bool fallen = fabsf(s->position) > m->position_limit || fabsf(s->angle) > m->angle_limit;
  return fallen ? RLH_TERMINATED : RLH_CONTINUE;
}

RLH_ENV(model, state, .name = "cartpole", .help = "Balance a pole by pushing its cart",
        .max_steps = 500, .setup = setup);
