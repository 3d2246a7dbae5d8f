#include "plant.h"

void plant_prepare(plant *p) {
  p->per.battery_kwh = reciprocal(p->battery_kwh);
  p->per.battery_eff = reciprocal(p->battery_eff);
  p->per.electrolyser_eff = reciprocal(p->electrolyser_eff);
  p->per.tank_kwh = reciprocal(p->tank_kwh);
  p->per.fuel_cell_eff = reciprocal(p->fuel_cell_eff);
  p->per.fuel_cell_heat = reciprocal(p->fuel_cell_heat);
  p->per.boiler_eff = reciprocal(p->boiler_eff);
}

plant_powers plant_follow(const plant *p, plant_levels levels, plant_powers shares) {
  span battery = plant_battery_span(p, levels);
  double electrolyser = p->electrolyser_kw * clip(shares.electrolyser, 0, 1);
  double fuel_cell =
      clip(p->fuel_cell_kw * shares.fuel_cell, 0, plant_fuel_cell_limit(p, levels, electrolyser));
  return (plant_powers){clip(p->battery_kw * shares.battery, battery.low, battery.high),
                        lesser(electrolyser, plant_electrolyser_limit(p, levels, fuel_cell)),
                        fuel_cell, p->boiler_kw * clip(shares.boiler, 0, 1)};
}

plant_levels plant_advance(const plant *p, plant_levels levels, plant_powers powers) {
  /* Losses always work against the level, so the lesser is right in both directions. */
  double stored = lesser(powers.battery * p->battery_eff, powers.battery * p->per.battery_eff);
  double made = p->electrolyser_eff * powers.electrolyser - powers.fuel_cell * p->per.fuel_cell_eff;
  /* The clips only remove rounding error. */
  return (plant_levels){clip(levels.battery + STEP_HOURS * stored, 0, p->battery_kwh),
                        clip(levels.tank + STEP_HOURS * made, 0, p->tank_kwh)};
}
