/* Reads pictures back, with libpng and giflib. Everything is in the test's arena. */
#ifndef RLH_TESTS_PIXELS_H
#define RLH_TESTS_PIXELS_H

#include "support/command.h"

#include <rlhost/canvas.h>

typedef struct {
  int width;
  int height;
  rlh_colour *pixels;
  int delay; /* of a GIF's frame, in hundredths of a second */
} picture;

picture read_png(const char *path);
/* Each frame as a player shows it. */
picture *read_gif(const char *path, int *count);

static inline rlh_colour pixel_at(picture image, int x, int y) {
  return image.pixels[(size_t)y * image.width + x];
}

typedef struct {
  int count;
  rlh_box box; /* round them */
} patch;

/* The pixels of exactly this colour, in the whole picture or between two heights. */
patch find_colour(picture image, rlh_colour colour);
patch find_colour_between(picture image, rlh_colour colour, int top, int bottom);

#endif
