/* The plant's ratings as parameters, for the env that takes them and the rules that ask for them.
 */
#ifndef DISPATCH_RATINGS_H
#define DISPATCH_RATINGS_H

#include "plant.h"

#include <rlhost/param.h>

#define PLANT_RATINGS                                                                              \
  RLH_FLOAT(plant, grid_max, 1200, 0, 1e7, "the most electricity that may be bought, kW"),         \
      RLH_FLOAT(plant, heat_max, 500, 0, 1e7, "the most heat that may be bought, kW"),             \
      RLH_FLOAT(plant, battery_kw, 1000, 0, 1e7, "the battery's power either way"),                \
      RLH_FLOAT(plant, battery_kwh, 2000, 0, 1e7, "the battery's capacity"),                       \
      RLH_FLOAT(plant, battery_eff, 0.95, 0.01, 1, "the battery's efficiency each way"),           \
      RLH_FLOAT(plant, electrolyser_kw, 600, 0, 1e7, "electricity into the electrolyser"),         \
      RLH_FLOAT(plant, electrolyser_eff, 0.7, 0.01, 1, "hydrogen out for electricity in"),         \
      RLH_FLOAT(plant, tank_kwh, 3000, 0, 1e7, "the hydrogen tank's capacity"),                    \
      RLH_FLOAT(plant, fuel_cell_kw, 400, 0, 1e7, "electricity out of the fuel cell"),             \
      RLH_FLOAT(plant, fuel_cell_eff, 0.55, 0.01, 1, "electricity out for hydrogen in"),           \
      RLH_FLOAT(plant, fuel_cell_heat, 0.6, 0, 10, "heat recovered for electricity out"),          \
      RLH_FLOAT(plant, boiler_kw, 700, 0, 1e7, "electricity into the boiler"),                     \
      RLH_FLOAT(plant, boiler_eff, 0.98, 0.01, 10,                                                 \
                "heat out for electricity in; a heat pump's is over 1")

#endif
