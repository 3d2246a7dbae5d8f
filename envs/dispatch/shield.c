/* The powers that the stores and the heat bounds allow form a convex set, and the electricity
 * bought is linear on it. So the shield first moves into that set, and then along straight lines
 * within it, trying one remedy after another until the purchase reaches its bound. */
#include "shield.h"

/* Single-precision actions miss a bound that they aim at by less than this share of the plant. */
#define ACTION_ROUNDING 1e-6

typedef struct {
  const plant *plant;
  plant_levels levels;
  plant_demand demand;
  span battery;
  span fuel_cell;
  plant_powers powers; /* as corrected so far */
  double excess;       /* the electricity bought, less the bound that it must reach */
} correction;

/* The fuel cell's power at which it and a boiler at this power leave this much heat to buy. */
static double fuel_cell_for_heat(const correction *c, double boiler, double bought) {
  const plant *p = c->plant;
  return (c->demand.heat - bought - p->boiler_eff * boiler) * p->per.fuel_cell_heat;
}

/* The fuel cell's power that burns what the tank cannot take from an electrolyser at this power. */
static double fuel_cell_for_overflow(const correction *c, double electrolyser) {
  const plant *p = c->plant;
  double room = (p->tank_kwh - c->levels.tank) / STEP_HOURS;
  return (p->electrolyser_eff * electrolyser - room) * p->fuel_cell_eff;
}

static span fuel_cell_span(const correction *c) {
  const plant *p = c->plant;
  double most = plant_fuel_cell_limit(p, c->levels, p->electrolyser_kw);
  if (p->per.fuel_cell_heat > 0) {
    most = clip(fuel_cell_for_heat(c, 0, 0), 0, most);
  }
  return (span){clip(fuel_cell_for_heat(c, p->boiler_kw, p->heat_max), 0, most), most};
}

/* Brings powers into the set. The fuel cell goes first, as it limits two of the others. */
static inline plant_powers allowed(const correction *c, plant_powers wish) {
  const plant *p = c->plant;
  double fuel_cell = clip(wish.fuel_cell, c->fuel_cell.low, c->fuel_cell.high);
  double hydrogen_short = fuel_cell * p->per.fuel_cell_eff - c->levels.tank / STEP_HOURS;
  double heat_left = c->demand.heat - p->fuel_cell_heat * fuel_cell;
  double boiler = clip(wish.boiler, (heat_left - p->heat_max) * p->per.boiler_eff,
                       heat_left * p->per.boiler_eff);
  return (plant_powers){wish.battery,
                        clip(wish.electrolyser, hydrogen_short * p->per.electrolyser_eff,
                             plant_electrolyser_limit(p, c->levels, fuel_cell)),
                        fuel_cell, clip(boiler, 0, p->boiler_kw)};
}

static double drawn(plant_powers powers) {
  return powers.battery + powers.electrolyser + powers.boiler - powers.fuel_cell;
}

/* Moves towards the allowed form of these powers, if that helps and no further than is needed.
 * Says whether the purchase has reached its bound. */
static inline bool try_powers(correction *c, double battery, double electrolyser, double fuel_cell,
                              double boiler) {
  plant_powers *now = &c->powers;
  plant_powers goal = allowed(c, (plant_powers){battery, electrolyser, fuel_cell, boiler});
  double relief = drawn(*now) - drawn(goal);
  if (relief * c->excess <= 0) {
    return false;
  }
  if (fabs(relief) < fabs(c->excess)) {
    *now = goal;
    c->excess -= relief;
    return false;
  }
  double share = c->excess / relief;
  now->battery += share * (goal.battery - now->battery);
  now->electrolyser += share * (goal.electrolyser - now->electrolyser);
  now->fuel_cell += share * (goal.fuel_cell - now->fuel_cell);
  now->boiler += share * (goal.boiler - now->boiler);
  return true;
}

/* The last remedy, with the other three at their limits. Two of those limits move with the fuel
 * cell, each with one kink, so the best that it can do is at a kink or at an end of its span. */
static bool try_fuel_cell(correction *c, double electrolyser, double boiler, double kink,
                          double other_kink) {
  double stops[] = {lesser(kink, other_kink), greater(kink, other_kink), c->fuel_cell.high,
                    c->fuel_cell.low};
  for (int i = 0; i < 4; i++) {
    if (try_powers(c, c->powers.battery, electrolyser, stops[i], boiler)) {
      return true;
    }
  }
  return false;
}

static void buy_less(correction *c) {
  const plant_powers *now = &c->powers;
  double from_tank = plant_fuel_cell_limit(c->plant, c->levels, 0);
  if (try_powers(c, now->battery, 0, lesser(now->fuel_cell, from_tank), now->boiler) ||
      try_powers(c, c->battery.low, 0, now->fuel_cell, now->boiler) ||
      try_powers(c, now->battery, 0, now->fuel_cell, 0) ||
      try_fuel_cell(c, 0, 0, from_tank, fuel_cell_for_heat(c, 0, c->plant->heat_max))) {
    return;
  }
  /* A bound must break. Heat from hydrogen made on the spot would break the grid's by more. */
  c->fuel_cell.low = 0;
  try_powers(c, now->battery, 0, from_tank, 0);
}

static void buy_more(correction *c) {
  const plant *p = c->plant;
  const plant_powers *now = &c->powers;
  if (try_powers(c, c->battery.high, now->electrolyser, now->fuel_cell, now->boiler) ||
      try_powers(c, now->battery, now->electrolyser, fuel_cell_for_overflow(c, now->electrolyser),
                 now->boiler) ||
      try_powers(c, now->battery, p->electrolyser_kw, now->fuel_cell, now->boiler) ||
      try_powers(c, now->battery, p->electrolyser_kw, now->fuel_cell, p->boiler_kw)) {
    return;
  }
  try_fuel_cell(c, p->electrolyser_kw, p->boiler_kw, fuel_cell_for_overflow(c, p->electrolyser_kw),
                fuel_cell_for_heat(c, p->boiler_kw, 0));
}

bool shield_correct(const plant *p, plant_levels levels, plant_demand demand,
                    plant_powers *powers) {
  plant_powers asked = *powers;
  plant_demand bought = plant_purchase(p, demand, asked);
  if (plant_violation(bought.electricity, p->grid_max) +
          plant_violation(bought.heat, p->heat_max) ==
      0) {
    return false;
  }

  correction c = {p, levels, demand, plant_battery_span(p, levels)};
  c.fuel_cell = fuel_cell_span(&c);
  c.powers = allowed(&c, asked);
  double electricity = demand.electricity + drawn(c.powers);
  c.excess = electricity - clip(electricity, 0, p->grid_max);
  if (c.excess > 0) {
    buy_less(&c);
  } else if (c.excess < 0) {
    buy_more(&c);
  }

  *powers = c.powers;
  double moved = fabs(powers->battery - asked.battery) + fabs(powers->boiler - asked.boiler) +
                 fabs(powers->electrolyser - asked.electrolyser) +
                 fabs(powers->fuel_cell - asked.fuel_cell);
  return moved >
         ACTION_ROUNDING * (p->battery_kw + p->electrolyser_kw + p->fuel_cell_kw + p->boiler_kw);
}
