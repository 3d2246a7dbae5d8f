/* The campus's plant: what it can do in a quarter of an hour, and what that leaves to be bought.
 * With the shield, it needs nothing of rlhost, so that both can be deployed beside a policy.
 * Powers are in kW and energies in kWh. */
#ifndef DISPATCH_PLANT_H
#define DISPATCH_PLANT_H

#include <math.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define STEP_HOURS 0.25
/* A power this small is rounding error, and no violation. */
#define ROUNDING_KW 1e-9

typedef struct {
  double grid_max;
  double heat_max;
  double battery_kw;
  double battery_kwh;
  double battery_eff;
  double electrolyser_kw;
  double electrolyser_eff;
  double tank_kwh;
  double fuel_cell_kw;
  double fuel_cell_eff;
  double fuel_cell_heat;
  double boiler_kw;
  double boiler_eff;

  /* Reciprocals from plant_prepare, which spare each step its divisions. */
  struct {
    double battery_kwh;
    double battery_eff;
    double electrolyser_eff;
    double tank_kwh;
    double fuel_cell_eff;
    double fuel_cell_heat;
    double boiler_eff;
  } per;
} plant;

typedef struct {
  double battery;
  double tank;
} plant_levels;

/* Electric powers. The battery's is positive while it charges. */
typedef struct {
  double battery;
  double electrolyser;
  double fuel_cell;
  double boiler;
} plant_powers;

/* What the campus needs, or what it buys. */
typedef struct {
  double electricity; /* net of PV */
  double heat;
} plant_demand;

typedef struct {
  double low;
  double high;
} span;

/* One instruction each. On x86, fmin is a call, and a comparison with a constant becomes a branch
 * that random actions mispredict. */
#ifdef __SSE2__
static inline double lesser(double a, double b) {
  return _mm_cvtsd_f64(_mm_min_pd(_mm_set1_pd(a), _mm_set1_pd(b)));
}
static inline double greater(double a, double b) {
  return _mm_cvtsd_f64(_mm_max_pd(_mm_set1_pd(a), _mm_set1_pd(b)));
}
#else
static inline double lesser(double a, double b) { return fmin(a, b); }
static inline double greater(double a, double b) { return fmax(a, b); }
#endif

static inline double clip(double x, double low, double high) {
  return lesser(greater(x, low), high);
}

/* A share of nothing counts as zero. */
static inline double reciprocal(double x) { return x > ROUNDING_KW ? 1 / x : 0; }

/* Completes a plant whose ratings are set. */
static inline void plant_prepare(plant *p) {
  p->per.battery_kwh = reciprocal(p->battery_kwh);
  p->per.battery_eff = reciprocal(p->battery_eff);
  p->per.electrolyser_eff = reciprocal(p->electrolyser_eff);
  p->per.tank_kwh = reciprocal(p->tank_kwh);
  p->per.fuel_cell_eff = reciprocal(p->fuel_cell_eff);
  p->per.fuel_cell_heat = reciprocal(p->fuel_cell_heat);
  p->per.boiler_eff = reciprocal(p->boiler_eff);
}

static inline span plant_battery_span(const plant *p, plant_levels levels) {
  double room = p->battery_kwh - levels.battery;
  return (span){-lesser(p->battery_kw, levels.battery * p->battery_eff / STEP_HOURS),
                lesser(p->battery_kw, room * p->per.battery_eff / STEP_HOURS)};
}

/* The most that the fuel cell can give from the tank and from an electrolyser at this power. */
static inline double plant_fuel_cell_limit(const plant *p, plant_levels levels,
                                           double electrolyser) {
  double hydrogen = levels.tank / STEP_HOURS + p->electrolyser_eff * electrolyser;
  return lesser(p->fuel_cell_kw, hydrogen * p->fuel_cell_eff);
}

/* The most that the electrolyser can take, for the tank and for a fuel cell at this power. */
static inline double plant_electrolyser_limit(const plant *p, plant_levels levels,
                                              double fuel_cell) {
  double hydrogen = (p->tank_kwh - levels.tank) / STEP_HOURS + fuel_cell * p->per.fuel_cell_eff;
  return lesser(p->electrolyser_kw, hydrogen * p->per.electrolyser_eff);
}

/* The powers at which the plant runs when asked for these shares of its ratings. */
static inline plant_powers plant_follow(const plant *p, plant_levels levels, plant_powers shares) {
  span battery = plant_battery_span(p, levels);
  double electrolyser = p->electrolyser_kw * clip(shares.electrolyser, 0, 1);
  double fuel_cell =
      clip(p->fuel_cell_kw * shares.fuel_cell, 0, plant_fuel_cell_limit(p, levels, electrolyser));
  return (plant_powers){clip(p->battery_kw * shares.battery, battery.low, battery.high),
                        lesser(electrolyser, plant_electrolyser_limit(p, levels, fuel_cell)),
                        fuel_cell, p->boiler_kw * clip(shares.boiler, 0, 1)};
}

/* The levels after a step at these powers. */
static inline plant_levels plant_advance(const plant *p, plant_levels levels, plant_powers powers) {
  /* Losses always work against the level, so the lesser is right in both directions. */
  double stored = lesser(powers.battery * p->battery_eff, powers.battery * p->per.battery_eff);
  double made = p->electrolyser_eff * powers.electrolyser - powers.fuel_cell * p->per.fuel_cell_eff;
  /* The clips only remove rounding error. */
  return (plant_levels){clip(levels.battery + STEP_HOURS * stored, 0, p->battery_kwh),
                        clip(levels.tank + STEP_HOURS * made, 0, p->tank_kwh)};
}

static inline plant_demand plant_purchase(const plant *p, plant_demand demand,
                                          plant_powers powers) {
  return (plant_demand){
      demand.electricity + powers.electrolyser + powers.boiler + powers.battery - powers.fuel_cell,
      demand.heat - p->boiler_eff * powers.boiler - p->fuel_cell_heat * powers.fuel_cell};
}

/* The energy that a step buys below zero or above a connection's rating. */
static inline double plant_violation(double bought, double rating) {
  double beyond = greater(-bought, bought - rating);
  /* The second term takes rounding error to zero without a branch, and is the greater from twice
   * that size up. */
  return STEP_HOURS * greater(lesser(beyond, 2 * (beyond - ROUNDING_KW)), 0);
}

#endif
