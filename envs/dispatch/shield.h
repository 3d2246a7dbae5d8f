/* Corrects set-points so that both purchases stay within their bounds, from present values only. */
#ifndef DISPATCH_SHIELD_H
#define DISPATCH_SHIELD_H

#include "plant.h"

#include <stdbool.h>

/* Takes powers from plant_follow, and leaves them alone unless they break a bound. It then finds
 * powers that break none, if there are any. Says whether it moved one by more than rounding. */
bool shield_correct(const plant *p, plant_levels levels, plant_demand demand, plant_powers *powers);

#endif
