#ifndef RLHOST_CANVAS_H
#define RLHOST_CANVAS_H
#include <rlhost/plugin.h>
#include <rlhost/spec.h>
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
  RLH_RED = 0xd62839
};
typedef struct rlh_point {
  double x, y;
} rlh_point;
typedef struct rlh_box {
  double left, bottom, right, top;
} rlh_box;
typedef struct rlh_pen {
  rlh_colour colour;
  double width;
  double dash;
} rlh_pen;
enum { RLH_LEFT = 0, RLH_CENTRE = 1, RLH_RIGHT = 2, RLH_BOLD = 4 };
typedef struct rlh_key {
  const char *name;
  rlh_pen pen;
} rlh_key;
typedef struct rlh_axes {
  rlh_box place;
  rlh_box range;
  const char *title;
  const rlh_key *keys;
  double x_tick;
  const char *x_label;
  uint64_t reserved[4];
} rlh_axes;
typedef struct rlh_history {
  uint32_t steps;
  uint32_t ending;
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
  rlh_error *error;
  void (*begin)(const rlh_canvas *canvas, uint32_t width, uint32_t height, double rate);
  void (*view)(const rlh_canvas *canvas, rlh_box place, rlh_box range);
  void (*axes)(const rlh_canvas *canvas, const rlh_axes *axes);
  void (*line)(const rlh_canvas *canvas, const rlh_point *points, uint32_t count, rlh_pen pen);
  void (*polygon)(const rlh_canvas *canvas, const rlh_point *points, uint32_t count,
                  rlh_colour colour);
  void (*rectangle)(const rlh_canvas *canvas, rlh_box box, rlh_colour colour);
  void (*disc)(const rlh_canvas *canvas, rlh_point centre, double radius, rlh_colour colour);
  __attribute__((format(printf, 6, 7))) void (*text)(const rlh_canvas *canvas, rlh_point at,
                                                     double size, uint32_t style, rlh_colour colour,
                                                     const char *format, ...);
  void (*image)(const rlh_canvas *canvas, const uint8_t *rgb, uint32_t width, uint32_t height);
};
#endif
