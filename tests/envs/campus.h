/* What the tests of the dispatch env share. */
#ifndef RLH_TESTS_ENVS_CAMPUS_H
#define RLH_TESTS_ENVS_CAMPUS_H

#include "../../envs/dispatch/channels.h"
#include "../../envs/dispatch/shield.h"
#include "envs/player.h"

plant default_plant(void);

/* Writes day.csv: one day whose halves have these values of load, heat, PV and the two prices. */
void write_day(const char *morning, const char *afternoon);

/* The env at the start of such a day. */
player *on_day(const char *morning, const char *afternoon, const char *settings);

/* Reads the columns named in `header`, which has commas between them. */
const rlh_table *read_columns(const char *path, const char *header);

#endif
