#include "envs/campus.h"

enum { TRIALS = 300000 };

typedef struct {
  plant plant;
  plant_levels levels;
  plant_demand demand;
  plant_powers powers;
} trial;

/* Half of the draws fall on an end, where the hard cases are. */
static double draw(rlh_rng *rng, double low, double high) {
  return low + (high - low) * clip(rlh_uniform(rng, -0.5f, 1.5f), 0, 1);
}

static plant_powers draw_powers(const trial *t, rlh_rng *rng) {
  plant_powers shares = {draw(rng, -1, 1), draw(rng, 0, 1), draw(rng, 0, 1), draw(rng, 0, 1)};
  return plant_follow(&t->plant, t->levels, shares);
}

/* A random plant and state, with a demand that the trial's powers meet within both bounds. */
static trial draw_feasible(rlh_rng *rng) {
  trial t = {.plant = {.grid_max = draw(rng, 0, 1500),
                       .heat_max = draw(rng, 0, 800),
                       .battery_kw = draw(rng, 0, 1000),
                       .battery_kwh = draw(rng, 0, 600),
                       .battery_eff = draw(rng, 0.5, 1),
                       .electrolyser_kw = draw(rng, 0, 900),
                       .electrolyser_eff = draw(rng, 0.3, 1),
                       .tank_kwh = draw(rng, 0, 600),
                       .fuel_cell_kw = draw(rng, 0, 600),
                       .fuel_cell_eff = draw(rng, 0.3, 1),
                       .fuel_cell_heat = draw(rng, 0, 2),
                       .boiler_kw = draw(rng, 0, 900),
                       .boiler_eff = draw(rng, 0.5, 3)}};
  plant_prepare(&t.plant);
  t.levels = (plant_levels){draw(rng, 0, t.plant.battery_kwh), draw(rng, 0, t.plant.tank_kwh)};
  t.powers = draw_powers(&t, rng);
  plant_demand own = plant_purchase(&t.plant, (plant_demand){0}, t.powers);
  t.demand = (plant_demand){draw(rng, 0, t.plant.grid_max) - own.electricity,
                            draw(rng, 0, t.plant.heat_max) - own.heat};
  return t;
}

static bool correct(trial *t) {
  return shield_correct(&t->plant, t->levels, t->demand, &t->powers);
}

static double violation(const trial *t) {
  plant_demand bought = plant_purchase(&t->plant, t->demand, t->powers);
  return plant_violation(bought.electricity, t->plant.grid_max) +
         plant_violation(bought.heat, t->plant.heat_max);
}

static double distance(plant_powers a, plant_powers b) {
  return fabs(a.battery - b.battery) + fabs(a.electrolyser - b.electrolyser) +
         fabs(a.fuel_cell - b.fuel_cell) + fabs(a.boiler - b.boiler);
}

static bool plant_can_follow(const trial *t) {
  const plant *p = &t->plant;
  plant_powers shares = {t->powers.battery * reciprocal(p->battery_kw),
                         t->powers.electrolyser * reciprocal(p->electrolyser_kw),
                         t->powers.fuel_cell * reciprocal(p->fuel_cell_kw),
                         t->powers.boiler * reciprocal(p->boiler_kw)};
  return distance(plant_follow(p, t->levels, shares), t->powers) < 1e-9;
}

TEST(the_shield_leaves_a_feasible_request_untouched) {
  rlh_rng rng = {1, 0};
  int touched = 0;
  for (int i = 0; i < TRIALS; i++) {
    trial t = draw_feasible(&rng);
    plant_powers asked = t.powers;
    touched += correct(&t) || distance(t.powers, asked) != 0;
  }
  CHECK_NEAR(touched, 0, 0);
}

TEST(the_shield_removes_the_violation_whenever_any_powers_could) {
  rlh_rng rng = {2, 0};
  int corrected = 0;
  int failed = 0;
  for (int i = 0; i < TRIALS; i++) {
    trial t = draw_feasible(&rng);
    t.powers = draw_powers(&t, &rng);
    corrected += correct(&t);
    failed += violation(&t) != 0 || !plant_can_follow(&t);
  }
  CHECK(corrected > TRIALS / 2);
  CHECK_NEAR(failed, 0, 0);
}

TEST(the_shield_asks_nothing_impossible_of_the_plant_whatever_the_demand) {
  rlh_rng rng = {3, 0};
  int impossible = 0;
  for (int i = 0; i < TRIALS; i++) {
    trial t = draw_feasible(&rng);
    t.demand = (plant_demand){rlh_uniform(&rng, -3000, 4000), rlh_uniform(&rng, -200, 3000)};
    correct(&t);
    impossible += !plant_can_follow(&t);
  }
  CHECK_NEAR(impossible, 0, 0);
}

TEST(the_shield_tries_its_remedies_in_the_documented_order) {
  static const struct {
    plant_levels levels;
    plant_demand demand;
    plant_powers asked;
    plant_powers given;
  } cases[] = {
      /* Heat: the boiler covers the excess, and the fuel cell gives no more than is needed. */
      {{0, 1000}, {300, 598}, {0, 0, 0, 0}, {0, 0, 0, 100}},
      {{0, 1000}, {500, 120}, {0, 0, 400, 50}, {0, 0, 200, 0}},
      /* Too much bought: the electrolyser, the battery, the boiler, the fuel cell. */
      {{0, 1000}, {800, 300}, {200, 300, 0, 100}, {200, 100, 0, 100}},
      {{0, 1000}, {1050, 300}, {200, 300, 0, 100}, {50, 0, 0, 100}},
      {{0, 1000}, {1150, 300}, {200, 300, 0, 100}, {0, 0, 0, 50}},
      {{0, 1000}, {1300, 300}, {200, 300, 0, 100}, {0, 0, 100, 0}},
      /* Too little: the battery, the fuel cell, the electrolyser, the boiler. */
      {{0, 1000}, {-100, 300}, {0, 0, 100, 0}, {200, 0, 100, 0}},
      {{2000, 1000}, {40, 300}, {0, 0, 100, 0}, {0, 0, 40, 0}},
      {{2000, 1000}, {-100, 300}, {0, 0, 100, 0}, {0, 100, 0, 0}},
      {{2000, 1000}, {-700, 300}, {0, 0, 100, 0}, {0, 600, 0, 100}},
      /* No way out: hydrogen is not made just to be burnt. */
      {{0, 0}, {600, 1300}, {0, 0, 0, 0}, {0, 0, 0, 700}}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    trial t = {default_plant(), cases[i].levels, cases[i].demand, cases[i].asked};
    CHECK(correct(&t));
    test_check(distance(t.powers, cases[i].given) < 1e-9, __FILE__, __LINE__, "case %zu", i);
  }
}
