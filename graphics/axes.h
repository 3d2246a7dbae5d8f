/* The furniture of a chart: grid, numbers, title and legend. */
#ifndef RLH_GRAPHICS_AXES_H
#define RLH_GRAPHICS_AXES_H

#include <rlhost/canvas.h>

enum { RLH_NUMBER_SIZE = 11, RLH_TITLE_SIZE = 13 };

/* Where a value lies on a scale that is linear near zero and logarithmic beyond its knee. Without a
 * knee it is all linear. */
static inline double rlh_bent(double value, double knee) {
  return knee > 0 ? asinh(2 * value / knee) : value;
}

/* The canvas's `axes`, with a knee for y. */
void rlh_draw_axes(const rlh_canvas *canvas, const rlh_axes *axes, double knee);

/* Draws an entry of a legend rightwards from a pixel, in at most `room`. Returns its width. */
double rlh_draw_key(const rlh_canvas *canvas, rlh_point at, rlh_key key, double room);

typedef struct {
  char text[32];
} rlh_numeral;

/* A number to so many significant digits, as people write it: 0.25, −1468, 250k, 1.5M. */
rlh_numeral rlh_numeral_of(double value, int digits);

typedef struct {
  double low;
  double high;
} rlh_span;

#define RLH_NO_SPAN ((rlh_span){INFINITY, -INFINITY})

/* Widened to hold `value`, if that is finite. */
static inline rlh_span rlh_span_with(rlh_span span, double value) {
  return isfinite(value) ? (rlh_span){fmin(span.low, value), fmax(span.high, value)} : span;
}

/* An axis that shows a span, even an empty one, with a margin at each end. */
rlh_span rlh_span_padded(rlh_span span);

#endif
