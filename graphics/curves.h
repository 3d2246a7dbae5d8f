/* The learning curves of runs, as a figure. */
#ifndef RLH_GRAPHICS_CURVES_H
#define RLH_GRAPHICS_CURVES_H

#include "figure.h"

/* A constraint, which knows its costs by name. */
typedef struct {
  const char *name;
  uint32_t count;
  const char *const *costs;
  const double *weights;
  double limit;
  bool enforce;
} rlh_bound;

/* Runs of one config, which are drawn as a mean with a band. */
typedef struct {
  const char *label;
  uint32_t run_count;
  const char *const *folders;
  uint32_t bound_count;
  const rlh_bound *bounds;
} rlh_group;

/* Reads the logs of one or more groups. A failure is bad input. */
rlh_figure *rlh_curves_read(const char *title, const rlh_group *groups, uint32_t count,
                            rlh_error *error);
void rlh_curves_free(rlh_figure *figure);

#endif
