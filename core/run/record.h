/* run.json: what a run was made with. */
#ifndef RLH_RUN_RECORD_H
#define RLH_RUN_RECORD_H

#include "plan/plan.h"

/* The caller frees the text. */
char *rlh_record_format(const rlh_plan *plan);

/* The paths of the plugins and data files that differ from those in a record. */
GStrv rlh_record_changes(const rlh_plan *plan, GBytes *record);

#endif
