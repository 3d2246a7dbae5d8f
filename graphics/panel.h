/* One chart of a figure. */
#ifndef RLH_GRAPHICS_PANEL_H
#define RLH_GRAPHICS_PANEL_H

#include "axes.h"
#include "figure.h"

/* How a group's line is drawn. */
rlh_pen rlh_group_pen(int32_t group);

void rlh_draw_panel(const rlh_canvas *canvas, const rlh_panel *panel, rlh_box place,
                    bool x_labelled);

#endif
