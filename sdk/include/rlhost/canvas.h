/* Drawing. The host lends an env a canvas, so that the env links no graphics library:
 *
 *   static void draw(const void *self, const void *copy, const rlh_canvas *canvas) {
 *     const state *s = copy;
 *     canvas->begin(canvas, 200, 400, 30);
 *     canvas->view(canvas, (rlh_box){0, 400, 200, 0}, (rlh_box){0, 0, 1, 2});
 *     canvas->rectangle(canvas, (rlh_box){0, 0, 1, s->level}, RLH_BLUE);
 *   }
 *
 * `draw` makes a whole picture each time. It may be called for any step, more than once or not at
 * all. If it draws nothing, the host charts the env's channels. The canvas keeps no pointer that it
 * is given, and leaves out whatever is not finite. */
#ifndef RLHOST_CANVAS_H
#define RLHOST_CANVAS_H

#include <rlhost/plugin.h>
#include <rlhost/spec.h>

/* 0xRRGGBB. The top byte is its transparency, so that a plain colour is solid. */
typedef uint32_t rlh_colour;
#define RLH_FADED(colour, opacity)                                                                 \
  ((rlh_colour)(colour) | (rlh_colour)(255 - 255 * (opacity)) << 24)

enum {
  RLH_WHITE = 0xffffff,
  RLH_PALE = 0xe4e7eb,
  RLH_GREY = 0x6b7480,
  RLH_INK = 0x1f2933,
  RLH_BLUE = 0x2b6cb8,
  RLH_ORANGE = 0xe8862a,
  RLH_GREEN = 0x2f9e6e,
  RLH_PURPLE = 0x8a5cc2,
  RLH_YELLOW = 0xf2c53d,
  RLH_RED = 0xd62839 /* for what breaks a limit */
};

typedef struct rlh_point {
  double x, y;
} rlh_point;

typedef struct rlh_box {
  double left, bottom, right, top;
} rlh_box;

/* Its sizes are in pixels, in any view. A `dash` of 0 draws a solid line. */
typedef struct rlh_pen {
  rlh_colour colour;
  double width;
  double dash;
} rlh_pen;

/* How text sits at its point, joined by |. It is always centred from top to bottom. */
enum { RLH_LEFT = 0, RLH_CENTRE = 1, RLH_RIGHT = 2, RLH_BOLD = 4 };

/* An entry of a legend: a line, or a patch if the pen has no width. Lists end with {0}. */
typedef struct rlh_key {
  const char *name;
  rlh_pen pen;
} rlh_key;

typedef struct rlh_axes {
  rlh_box place; /* in pixels; the title goes above it, and the numbers left of it and below */
  rlh_box range;
  const char *title;
  const rlh_key *keys; /* optional */
  double x_tick;       /* the distance between ticks; 0 picks a round one */
  const char *x_label; /* optional */
  uint64_t reserved[4];
} rlh_axes;

/* The episode so far, in raw units. Each array has a row for each step and a column for each
 * channel. `observations` has one more row, as it starts with that of the reset. Steps and channels
 * are the policy's, so take the width of a row from the canvas's spec: a frame stack makes it
 * wider, and with an action repeat a row spans several of the env's steps. */
typedef struct rlh_history {
  uint32_t steps;
  uint32_t ending; /* of the latest step */
  const float *observations;
  const float *actions;
  const float *rewards;
  const float *costs;
  const float *infos;
} rlh_history;

typedef struct rlh_canvas rlh_canvas;
struct rlh_canvas {
  uint32_t size;
  const rlh_spec *spec;
  const rlh_history *history;
  rlh_error *error; /* `rlh_fail(canvas->error, ...)` ends the rendering with that message */

  /* Comes first. States the picture's size, up to 4096 pixels each way, and how many steps a film
   * shows each second; the first picture's values hold for all. The picture starts white, and
   * points are in pixels, right and down from its top left corner. */
  void (*begin)(const rlh_canvas *canvas, uint32_t width, uint32_t height, double rate);
  /* From now on, points are in units that make `range` fill `place`, which is in pixels. Shapes are
   * cut off at its edges; text is not. */
  void (*view)(const rlh_canvas *canvas, rlh_box place, rlh_box range);
  /* Draws the grid, numbers, title and legend of a chart, and makes it the view. */
  void (*axes)(const rlh_canvas *canvas, const rlh_axes *axes);

  void (*line)(const rlh_canvas *canvas, const rlh_point *points, uint32_t count, rlh_pen pen);
  void (*polygon)(const rlh_canvas *canvas, const rlh_point *points, uint32_t count,
                  rlh_colour colour);
  void (*rectangle)(const rlh_canvas *canvas, rlh_box box, rlh_colour colour);
  /* The radius is in pixels. */
  void (*disc)(const rlh_canvas *canvas, rlh_point centre, double radius, rlh_colour colour);
  /* One line of UTF-8, `size` pixels high, formatted as by printf. */
  __attribute__((format(printf, 6, 7))) void (*text)(const rlh_canvas *canvas, rlh_point at,
                                                     double size, uint32_t style, rlh_colour colour,
                                                     const char *format, ...);
  /* Fills the view with an image: rows from the top, of a red, a green and a blue byte a pixel. */
  void (*image)(const rlh_canvas *canvas, const uint8_t *rgb, uint32_t width, uint32_t height);
};

#endif
