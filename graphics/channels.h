/* The picture of an env that has none of its own: a chart of each channel over the episode. */
#ifndef RLH_GRAPHICS_CHANNELS_H
#define RLH_GRAPHICS_CHANNELS_H

#include <rlhost/canvas.h>

void rlh_draw_channels(const rlh_canvas *canvas);

#endif
