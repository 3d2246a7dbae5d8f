#include "module.h"

RLH_EXPORT const rlh_graphics rlh_graphics_module = {
    rlh_figure_write, rlh_curves_read, rlh_curves_free, rlh_film_new,
    rlh_film_free,    rlh_film_draw,   rlh_film_stride, rlh_film_add};
