/* A day of the dispatch env as a linear programme, solved with GLPK. */
#ifndef DISPATCH_OPTIMUM_PROGRAMME_H
#define DISPATCH_OPTIMUM_PROGRAMME_H

#include <rlhost/plugin.h>

enum { STEPS = 96, DEVICES = 4 };

/* The env's parameters and series, under their own names. */
typedef struct {
  double grid_max, heat_max;
  double battery_kw, battery_kwh, battery_eff;
  double electrolyser_kw, electrolyser_eff, tank_kwh;
  double fuel_cell_kw, fuel_cell_eff, fuel_cell_heat;
  double boiler_kw, boiler_eff;
  const double *load_kw, *heat_kw, *pv_kw, *price_e, *price_q;
} day;

/* The env's actions for each step. */
typedef struct {
  float actions[STEPS][DEVICES];
} schedule;

/* Finds the cheapest of the schedules that violate the bounds least. */
int programme_solve(const day *d, schedule *best, rlh_error *error);

#endif
