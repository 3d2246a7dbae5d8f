/* Drawing. The host lends an env a canvas, so that the env links no graphics library. */
#ifndef RLHOST_CANVAS_H
#define RLHOST_CANVAS_H

typedef struct rlh_canvas rlh_canvas;

#endif
