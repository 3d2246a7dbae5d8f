#include "envs/campus.h"

static void play_at_random(player *p, uint32_t day) {
  rlh_rng rng = {day, 0};
  float action[4];
  player_reset(p, day);
  do {
    for (int k = 0; k < 4; k++) {
      action[k] = rlh_uniform(&rng, -1, 1);
    }
  } while (!player_step(p, action));
}

TEST(an_idle_plant_buys_the_demand_and_pays_for_each_kwh_outside_the_bounds) {
  player *p = on_day("1300,600,0,0.2,0.05", "100,400,300,0.1,0.05", "");
  while (!player_step(p, (float[]){0, -1, 0, -0.5f})) {
  }
  CHECK(p->steps == 96 && *p->copy.endings == RLH_TERMINATED);
  CHECK_NEAR(p->reward, -12 * (1300 * 0.2 - 200 * 0.1 + 1000 * 0.05), 1e-3);
  CHECK_NEAR(p->costs[COST_GRID], 12 * (100 + 200), 1e-3);
  CHECK_NEAR(p->costs[COST_HEAT], 12 * 100, 1e-3);
}

TEST(the_stores_fill_to_their_capacity_and_give_back_what_their_losses_leave) {
  player *p = on_day("0,0,0,0.1,0", "0,0,0,0.1,0", "");
  const float *info = p->copy.infos;
  double energy[2][4] = {{0}};
  for (int half = 0; half < 2; half++) {
    for (int step = 0; step < 48; step++) {
      player_step(p, half ? (float[]){-1, 0, 1, 0} : (float[]){1, 1, 0, 0});
      for (int k = INFO_P_ES; k <= INFO_P_EB; k++) {
        energy[half][k] += 0.25 * info[k];
      }
    }
    CHECK_NEAR(info[INFO_BATTERY], half ? 0 : 2000, 1e-3);
    CHECK_NEAR(p->copy.observations[OBS_TANK], half ? 0 : 1, 1e-6);
  }
  CHECK_NEAR(energy[0][INFO_P_ES], 2000 / 0.95, 1e-3);
  CHECK_NEAR(energy[1][INFO_P_ES], -2000 * 0.95, 1e-3);
  CHECK_NEAR(energy[0][INFO_P_EL], 3000 / 0.7, 1e-3);
  CHECK_NEAR(energy[1][INFO_P_FC], 3000 * 0.55, 1e-3);
  CHECK_NEAR(p->costs[COST_HEAT], 3000 * 0.55 * 0.6, 1e-3);
}

TEST(the_observation_shows_the_present_and_the_prices_to_come) {
  player *p = on_day("500,300,100,0.1,0.04", "900,200,0,0.3,0.04", "");
  while (p->steps < 44) {
    player_step(p, (float[4]){0});
  }
  double angle = 2 * G_PI * 44 / 96;
  double mean = (4 * 0.5 + 48 * 1.5) / 52;
  double expected[] = {44.0 / 96, sin(angle), cos(angle), 0.5, 0.3,  0.1, 0.5,
                       0.2,       0,          0,          1.5, mean, 0.5, 1.5};
  for (size_t k = 0; k < G_N_ELEMENTS(expected); k++) {
    CHECK_NEAR(p->copy.observations[k], expected[k], 1e-6);
  }
}

TEST(a_plant_with_no_parts_gives_finite_values) {
  player *p = player_new("dispatch",
                         "battery_kw=0 battery_kwh=0 electrolyser_kw=0 tank_kwh=0 fuel_cell_kw=0 "
                         "fuel_cell_heat=0 boiler_kw=0 grid_max=0 heat_max=0 shield=true");
  play_at_random(p, 0);
  CHECK(isfinite(p->reward) && p->costs[COST_GRID] > 0 && p->costs[COST_HEAT] > 0);
  CHECK(p->copy.observations[OBS_BATTERY] == 0 && p->copy.observations[OBS_TANK] == 0);
}

TEST(the_shield_reports_only_the_steps_that_it_corrects) {
  player *p = on_day("1000,300,0,0.1,0.05", "1000,300,0,0.1,0.05", "shield=true");
  player_step(p, (float[]){0.1f, 0, 0, 0});
  CHECK(p->copy.infos[INFO_INTERVENTIONS] == 0);
  player_step(p, (float[]){0.2f, 0, 0, 0}); /* on the bound, but for rounding */
  CHECK(p->copy.infos[INFO_INTERVENTIONS] == 0);
  player_step(p, (float[]){1, 0, 0, 0});
  CHECK(p->copy.infos[INFO_INTERVENTIONS] == 1 && p->copy.infos[INFO_P_ES] == 200);
  CHECK(p->costs[COST_GRID] == 0);
}

TEST(synthetic_days_depend_only_on_their_seed) {
  static const char *const settings[] = {"synthetic_days=9", "synthetic_days=9",
                                         "synthetic_days=9 synthetic_seed=2"};
  double rewards[3];
  for (int i = 0; i < 3; i++) {
    player *p = player_new("dispatch", settings[i]);
    CHECK(p->spec.scenarios == 9);
    play_at_random(p, 8);
    rewards[i] = p->reward;
  }
  CHECK(rewards[0] == rewards[1] && rewards[0] != rewards[2]);
}

TEST(a_bad_data_file_is_refused_with_its_line_and_column) {
  write_day("1,1,1,1,1", "1,1,1,,1");
  CHECK_CONTAINS(player_refusal("dispatch", "data=day.csv"), "day.csv:50: column price_e");
  write_day("1,1,1,1,1", "1,9.9e37,1,1,1");
  CHECK_CONTAINS(player_refusal("dispatch", "data=day.csv"), "day.csv:50: column heat_kw");
}
