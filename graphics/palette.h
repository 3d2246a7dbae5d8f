/* Chooses the few colours of a GIF frame. */
#ifndef RLH_GRAPHICS_PALETTE_H
#define RLH_GRAPHICS_PALETTE_H

#include <rlhost/canvas.h>

/* Colours that differ only in the low bits of each component share a bin. */
enum { RLH_PALETTE_SIZE = 255, RLH_BINS = 1 << 18 };

typedef struct {
  uint64_t sums[3];
  uint32_t count;
  uint8_t entry; /* of the palette, once that is chosen */
} rlh_bin;

typedef struct {
  rlh_bin bins[RLH_BINS];
  uint32_t used[RLH_BINS];
  uint32_t used_count;
  uint8_t colours[RLH_PALETTE_SIZE][3];
} rlh_palette;

static inline uint32_t rlh_bin_of(rlh_colour colour) {
  return (colour >> 6 & 0x3f000) | (colour >> 4 & 0xfc0) | (colour >> 2 & 0x3f);
}

/* Counts a pixel. A palette starts zeroed. */
static inline void rlh_palette_count(rlh_palette *palette, rlh_colour colour) {
  rlh_bin *bin = &palette->bins[rlh_bin_of(colour)];
  if (bin->count++ == 0) {
    palette->used[palette->used_count++] = rlh_bin_of(colour);
  }
  bin->sums[0] += colour >> 16 & 255;
  bin->sums[1] += colour >> 8 & 255;
  bin->sums[2] += colour & 255;
}

/* Sets the colours and the bins' entries for the pixels counted, and starts a new count. */
void rlh_palette_choose(rlh_palette *palette);

#endif
