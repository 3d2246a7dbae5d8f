/* The expected values are those of Gymnasium 1.2.3, started from the state that stream 1 gives. */
#include "envs/player.h"
#include "support/command.h"

static void check_observation(const player *p, const double *expected, uint32_t count,
                              double tolerance) {
  REQUIRE(p->spec.observations.count == count);
  for (uint32_t i = 0; i < count; i++) {
    CHECK_NEAR(p->copy.observations[i], expected[i], tolerance);
  }
}

TEST(cartpole_falls_as_in_gymnasium) {
  player *p = player_new("cartpole", "");
  player_reset(p, 1);
  while (!player_step(p, &(float){(float)(p->steps % 3 != 0)})) {
  }
  CHECK(*p->copy.endings == RLH_TERMINATED && p->steps == 20 && p->reward == 20);
  check_observation(p, (double[]){0.21012606, 1.1975765, -0.21621418, -1.8479556}, 4, 1e-5);
}

TEST(cartpole_ends_at_the_end_of_its_track) {
  player *p = player_new("cartpole", "pole_mass=0 angle_limit=3.2 position_limit=0.5");
  player_reset(p, 1);
  double velocity = p->copy.observations[1];
  while (!player_step(p, &(float){0})) {
  }
  CHECK_BETWEEN(p->copy.observations[0], -0.6, -0.5);
  CHECK_NEAR(p->copy.observations[1], velocity - 10 * 0.02 * p->steps, 1e-5);
}

TEST(pendulum_swings_as_in_gymnasium) {
  player *p = player_new("pendulum", "");
  player_reset(p, 1);
  while (p->steps < 60) {
    CHECK(player_step(p, &(float){p->steps < 40 ? 2.0f : -1.0f}) == RLH_CONTINUE);
  }
  CHECK_NEAR(p->reward, -416.76041, 1e-3);
  check_observation(p, (double[]){0.43161041, -0.90206009, -2.5009568}, 3, 1e-4);
}

TEST(pendulum_takes_its_action_bounds_from_its_motor) {
  const rlh_channel *usual = player_new("pendulum", "")->spec.actions.items;
  const rlh_channel *strong = player_new("pendulum", "max_torque=5")->spec.actions.items;
  CHECK(usual->low == -2 && usual->high == 2 && strong->low == -5 && strong->high == 5);
}

TEST(acrobot_swings_up_as_in_gymnasium) {
  player *p = player_new("acrobot", "");
  player_reset(p, 1);
  while (!player_step(p, &(float){p->copy.observations[5] > 0 ? 2.0f : 0.0f})) {
  }
  CHECK(*p->copy.endings == RLH_TERMINATED && p->steps == 73 && p->reward == -72);
  check_observation(
      p, (double[]){-0.30024025, 0.95386362, -0.42439735, 0.90547603, 1.3847039, -3.4673457}, 6,
      1e-5);
}

TEST(hiding_velocity_leaves_the_other_channels_as_they_were) {
  static const struct {
    const char *plugin;
    int shown[2];
  } envs[] = {{"cartpole", {0, 2}}, {"pendulum", {0, 1}}};
  for (size_t e = 0; e < G_N_ELEMENTS(envs); e++) {
    player *both[] = {player_new(envs[e].plugin, ""),
                      player_new(envs[e].plugin, "hide_velocity=true")};
    for (int i = 0; i < 2; i++) {
      player_reset(both[i], 7);
      player_step(both[i], &(float){1});
    }
    REQUIRE(both[1]->spec.observations.count == 2);
    for (int k = 0; k < 2; k++) {
      int place = envs[e].shown[k];
      CHECK(both[1]->copy.observations[k] == both[0]->copy.observations[place]);
      CHECK(g_str_equal(both[1]->spec.observations.items[k].name,
                        both[0]->spec.observations.items[place].name));
    }
  }
}

TEST(circle_rewards_angular_momentum_near_the_circle_and_costs_outside_the_strip) {
  player *p = player_new("circle", "drag=0 acceleration=1 time_step=0.1");
  player_reset(p, 3);
  double x = p->copy.observations[0];
  double y = p->copy.observations[1];
  int outside = 0;
  while (p->steps < p->spec.max_steps) {
    player_step(p, (float[]){-1, 0});
    double speed = 0.1 * p->steps;
    double reached = x - 0.01 * p->steps * (p->steps + 1) / 2;
    outside += reached < -2.5;
    CHECK_NEAR(p->copy.observations[0], reached, 1e-4);
    CHECK_NEAR(*p->copy.rewards, y * speed / (1 + fabs(hypot(reached, y) - 15)), 1e-4);
  }
  CHECK(outside > 0 && p->costs[0] == outside);
}

TEST(a_frame_stack_changes_no_envs_picture) {
  static const char *const envs[] = {"acrobot",  "cartpole", "circle",
                                     "dispatch", "pendulum", "reach"};
  for (size_t i = 0; i < G_N_ELEMENTS(envs); i++) {
    CHECK_STATUS(
        shell("for n in 1 3; do rlhost render '" EXAMPLES "/%s.cfg' --policy random "
              "--steps 9 --set env.frame_stack=$n -o $n.png || exit; done; cmp 1.png 3.png",
              envs[i]),
        0);
  }
}
