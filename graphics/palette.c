#include "palette.h"

#include <glib.h>

typedef struct {
  uint8_t colour[3];
  uint32_t count;
  uint32_t distance; /* squared, to the nearest colour chosen so far */
} candidate;

static candidate take_mean(rlh_bin *bin) {
  candidate mean = {.count = bin->count, .distance = UINT32_MAX};
  for (int c = 0; c < 3; c++) {
    mean.colour[c] = (uint8_t)((bin->sums[c] + bin->count / 2) / bin->count);
  }
  *bin = (rlh_bin){0};
  return mean;
}

static uint32_t distance_between(const uint8_t *a, const uint8_t *b) {
  int red = a[0] - b[0];
  int green = a[1] - b[1];
  int blue = a[2] - b[2];
  return (uint32_t)(2 * red * red + 4 * green * green + blue * blue);
}

/* Each new colour is that of the bin whose pixels are worst served so far. Flat areas therefore
 * keep their own colours, and need no dithering. */
void rlh_palette_choose(rlh_palette *palette) {
  uint32_t count = palette->used_count;
  g_autofree candidate *candidates = g_new(candidate, count);
  for (uint32_t i = 0; i < count; i++) {
    candidates[i] = take_mean(&palette->bins[palette->used[i]]);
  }
  uint32_t worst = 0;
  for (uint32_t entry = 0; entry < MIN(count, RLH_PALETTE_SIZE); entry++) {
    memcpy(palette->colours[entry], candidates[worst].colour, 3);
    uint64_t worst_error = 0;
    for (uint32_t i = 0; i < count; i++) {
      uint32_t distance = distance_between(candidates[i].colour, palette->colours[entry]);
      if (distance < candidates[i].distance) {
        candidates[i].distance = distance;
        palette->bins[palette->used[i]].entry = (uint8_t)entry;
      }
      uint64_t error = (uint64_t)candidates[i].distance * candidates[i].count;
      worst = error > worst_error ? i : worst;
      worst_error = MAX(error, worst_error);
    }
  }
  palette->used_count = 0;
}
