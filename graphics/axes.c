#include "axes.h"

#include "painter.h"

enum { MOST_TICKS = 64, SWATCH = 16, SWATCH_GAP = 5, KEY_GAP = 13 };

rlh_numeral rlh_numeral_of(double value, int digits) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T"};
  double size = fabs(value);
  size_t thousands = 0;
  if (size >= 1e4 && size < 1e15) {
    thousands = (size_t)(log10(size) / 3);
    size /= pow(1e3, (double)thousands);
  }
  /* Digits before the point are never rounded away. */
  int whole_digits = size >= 1 && size < 1e4 ? (int)log10(size + 0.5) + 1 : 1;
  rlh_numeral numeral;
  (void)g_snprintf(numeral.text, sizeof numeral.text, "%s%.*g%s", value < 0 ? "−" : "",
                   MAX(digits, whole_digits), size, prefixes[MIN(thousands, 4)]);
  return numeral;
}

rlh_span rlh_span_padded(rlh_span span) {
  if (span.low > span.high) {
    return (rlh_span){0, 1};
  }
  double size = fmax(fabs(span.low), fabs(span.high));
  if (size == 0) {
    return (rlh_span){-0.06, 1.06};
  }
  double margin = span.high - span.low > 1e-5 * size ? 0.06 * (span.high - span.low) : 0.1 * size;
  return (rlh_span){span.low - margin, span.high + margin};
}

/* The least of 1, 2, 5, 10... that cuts an axis into at most so many parts, but gives two ticks. */
static double round_tick(double from, double to, double parts) {
  double least = fabs(to - from) / fmax(parts, 2.5);
  double power = pow(10, floor(log10(least)));
  double tick = power;
  for (const double *factor = (const double[]){2, 5, 10, 0}; *factor && tick < least; factor++) {
    double next = *factor * power;
    tick = floor(fmax(from, to) / next) > ceil(fmin(from, to) / next) ? next : tick;
  }
  return tick;
}

/* Writes the multiples of `tick` from one end to the other, and returns how many there are. */
static int ticks_between(double from, double to, double tick, double *ticks) {
  double first = ceil(fmin(from, to) / tick - 1e-9);
  double last = floor(fmax(from, to) / tick + 1e-9);
  int count = last - first >= 0 && last - first < MOST_TICKS ? (int)(last - first) + 1 : 0;
  for (int i = 0; i < count; i++) {
    ticks[i] = (first + i) * tick;
  }
  return count;
}

/* A line that is one sharp pixel wide. */
static void rule(const rlh_canvas *canvas, rlh_box box, rlh_colour colour) {
  rlh_box pixels = {floor(box.left), floor(box.bottom) + 1, floor(box.right) + 1, floor(box.top)};
  canvas->rectangle(canvas, pixels, colour);
}

static void draw_x_ticks(const rlh_canvas *canvas, const rlh_axes *axes) {
  rlh_box place = axes->place;
  rlh_box range = axes->range;
  double width = place.right - place.left;
  double tick = axes->x_tick > 0 ? axes->x_tick : round_tick(range.left, range.right, width / 70);
  double ticks[MOST_TICKS];
  for (int i = 0, count = ticks_between(range.left, range.right, tick, ticks); i < count; i++) {
    double x = place.left + width * (ticks[i] - range.left) / (range.right - range.left);
    rule(canvas, (rlh_box){x, place.bottom, x, place.top}, 0xf0f2f4);
    rule(canvas, (rlh_box){x, place.bottom + 3, x, place.bottom}, RLH_GREY);
    canvas->text(canvas, (rlh_point){x, place.bottom + 13}, RLH_NUMBER_SIZE, RLH_CENTRE, RLH_GREY,
                 "%s", rlh_numeral_of(ticks[i], 7).text);
  }
}

/* Writes zero and the powers of ten from the knee out, as far as they are in range. */
static int powers_between(double low, double high, double knee, double *ticks) {
  int count = 0;
  ticks[count++] = 0;
  double first = ceil(log10(knee) - 0.5);
  for (int i = 0; count + 2 <= MOST_TICKS && pow(10, first + i) <= fmax(high, -low); i++) {
    ticks[count++] = pow(10, first + i);
    ticks[count++] = -pow(10, first + i);
  }
  return count;
}

static void draw_y_ticks(const rlh_canvas *canvas, const rlh_axes *axes, double knee) {
  rlh_box place = axes->place;
  rlh_box range = axes->range;
  double height = place.bottom - place.top;
  double tick = round_tick(range.bottom, range.top, height / 24);
  double ticks[MOST_TICKS];
  int count = knee > 0 ? powers_between(range.bottom, range.top, knee, ticks)
                       : ticks_between(range.bottom, range.top, tick, ticks);
  double bottom = rlh_bent(range.bottom, knee);
  for (int i = 0; i < count; i++) {
    double up = (rlh_bent(ticks[i], knee) - bottom) / (rlh_bent(range.top, knee) - bottom);
    if (fabs(up - 0.5) > 0.501) {
      continue;
    }
    double y = place.bottom - height * up;
    rule(canvas, (rlh_box){place.left, y, place.right, y}, RLH_PALE);
    canvas->text(canvas, (rlh_point){place.left - 7, y}, RLH_NUMBER_SIZE, RLH_RIGHT, RLH_GREY, "%s",
                 rlh_numeral_of(ticks[i], 7).text);
  }
}

double rlh_draw_key(const rlh_canvas *canvas, rlh_point at, rlh_key key, double room) {
  double right = at.x + SWATCH;
  if (key.pen.width > 0) {
    canvas->line(canvas, (rlh_point[]){at, {right, at.y}}, 2, key.pen);
  } else {
    canvas->rectangle(canvas, (rlh_box){at.x + 5, at.y + 5, right, at.y - 6}, key.pen.colour);
  }
  return SWATCH + SWATCH_GAP +
         rlh_text_within(canvas, (rlh_point){right + SWATCH_GAP, at.y}, RLH_NUMBER_SIZE, RLH_LEFT,
                         RLH_INK, key.name, room - SWATCH - SWATCH_GAP);
}

/* The title on the left, and on the right as many keys as fit. */
static void draw_heading(const rlh_canvas *canvas, const rlh_axes *axes) {
  rlh_box place = axes->place;
  double y = round(place.top) - 13;
  double room = place.right - place.left;
  if (axes->title) {
    room -= rlh_text_within(canvas, (rlh_point){place.left, y}, RLH_TITLE_SIZE, RLH_BOLD, RLH_INK,
                            axes->title, room);
  }
  double width = 0;
  size_t count = 0;
  for (; axes->keys && axes->keys[count].name; count++) {
    double more = KEY_GAP + SWATCH + SWATCH_GAP +
                  rlh_text_width(canvas, RLH_NUMBER_SIZE, RLH_LEFT, axes->keys[count].name);
    if (width + more > room) {
      break;
    }
    width += more;
  }
  rlh_point at = {round(place.right - width), y};
  for (size_t i = 0; i < count; i++) {
    at.x += KEY_GAP;
    at.x += rlh_draw_key(canvas, at, axes->keys[i], INFINITY);
  }
}

void rlh_draw_axes(const rlh_canvas *canvas, const rlh_axes *axes, double knee) {
  rlh_box place = axes->place;
  rlh_view_pixels(canvas);
  draw_x_ticks(canvas, axes);
  draw_y_ticks(canvas, axes, knee);
  rule(canvas, (rlh_box){place.left, place.bottom, place.right, place.bottom}, RLH_GREY);
  draw_heading(canvas, axes);
  if (axes->x_label) {
    canvas->text(canvas, (rlh_point){(place.left + place.right) / 2, place.bottom + 30},
                 RLH_NUMBER_SIZE, RLH_CENTRE, RLH_GREY, "%s", axes->x_label);
  }
  canvas->view(canvas, place, axes->range);
  rlh_painter_of(canvas)->knee = knee;
}
