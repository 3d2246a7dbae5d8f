/* A GIF that loops. Each frame has a palette of its own, and holds only what changed. */
#include "encoder.h"
#include "palette.h"

#include <gif_lib.h>

enum { UNCHANGED = RLH_PALETTE_SIZE, COLOURS = RLH_PALETTE_SIZE + 1 };

typedef struct {
  rlh_draft *draft;
  rlh_format format;
  GifFileType *file;
  uint32_t *shown; /* the frame before */
  uint64_t frames;
  rlh_palette palette;
  GifPixelType *row;
} gif;

typedef struct {
  int left, top, right, bottom; /* all included */
} region;

static int put(GifFileType *file, const GifByteType *bytes, int count) {
  return (int)fwrite(bytes, 1, (size_t)count, file->UserData);
}

static void close_gif(void *self) {
  gif *g = self;
  (void)EGifCloseFile(g->file, NULL);
  g_free(g->shown);
  g_free(g->row);
  g_free(g);
}

static void *open_gif(rlh_draft *draft, rlh_format format, rlh_error *error) {
  gif *g = g_new0(gif, 1);
  g->draft = draft;
  g->format = format;
  g->shown = g_new0(uint32_t, (size_t)format.width * format.height);
  g->row = g_new(GifPixelType, format.width);
  g->file = EGifOpen(draft->file, put, NULL);
  if (g->file) {
    EGifSetGifVersion(g->file, true);
  }
  if (!g->file || !EGifPutScreenDesc(g->file, (int)format.width, (int)format.height, 8, 0, NULL) ||
      !EGifPutExtensionLeader(g->file, APPLICATION_EXT_FUNC_CODE) ||
      !EGifPutExtensionBlock(g->file, 11, "NETSCAPE2.0") ||
      !EGifPutExtensionBlock(g->file, 3, "\1\0\0") || !EGifPutExtensionTrailer(g->file)) {
    (void)rlh_draft_fail(draft, NULL, error);
    close_gif(g);
    return NULL;
  }
  return g;
}

static gboolean differs(const gif *g, const uint32_t *pixels, size_t index) {
  return !g->frames || ((pixels[index] ^ g->shown[index]) & RLH_WHITE);
}

/* Counts the colours of the pixels that changed, and returns a region that holds them. */
static region survey(gif *g, const uint32_t *pixels) {
  size_t width = g->format.width;
  region changed = {INT_MAX, INT_MAX, 0, 0};
  for (int y = 0; y < (int)g->format.height; y++) {
    if (g->frames && memcmp(pixels + y * width, g->shown + y * width, 4 * width) == 0) {
      continue;
    }
    for (int x = 0; x < (int)width; x++) {
      if (differs(g, pixels, y * width + x)) {
        rlh_palette_count(&g->palette, pixels[y * width + x]);
        changed = (region){MIN(changed.left, x), MIN(changed.top, y), MAX(changed.right, x), y};
      }
    }
  }
  return changed.left == INT_MAX ? (region){0} : changed;
}

/* In hundredths of a second, rounded so that the errors do not add up. */
static int delay_of(const gif *g, gboolean last) {
  double each = 100 / g->format.rate;
  double delay = round((double)(g->frames + 1) * each) - round((double)g->frames * each);
  return (int)(last ? fmax(delay, 100 * RLH_HOLD_SECONDS) : delay);
}

static gboolean put_frame(gif *g, const uint32_t *pixels, gboolean last) {
  region part = survey(g, pixels);
  rlh_palette_choose(&g->palette);
  GifColorType colours[COLOURS] = {0};
  memcpy(colours, g->palette.colours, sizeof g->palette.colours);
  GifByteType control[4];
  (void)EGifGCBToExtension(
      &(GraphicsControlBlock){DISPOSE_DO_NOT, false, delay_of(g, last), UNCHANGED}, control);
  /* Some versions of giflib lose the previous frame's copy of its palette. */
  g_clear_pointer(&g->file->Image.ColorMap, GifFreeMapObject);
  int width = part.right - part.left + 1;
  gboolean written =
      EGifPutExtension(g->file, GRAPHICS_EXT_FUNC_CODE, sizeof control, control) &&
      EGifPutImageDesc(g->file, part.left, part.top, width, part.bottom - part.top + 1, false,
                       &(ColorMapObject){COLOURS, 8, false, colours});
  for (int y = part.top; written && y <= part.bottom; y++) {
    size_t first = (size_t)y * g->format.width + part.left;
    for (int x = 0; x < width; x++) {
      g->row[x] = differs(g, pixels, first + x)
                      ? g->palette.bins[rlh_bin_of(pixels[first + x])].entry
                      : UNCHANGED;
    }
    memcpy(g->shown + first, pixels + first, 4 * (size_t)width);
    written = EGifPutLine(g->file, g->row, width);
  }
  g->frames++;
  return written;
}

static int add_to_gif(void *self, cairo_surface_t *frame, gboolean last, rlh_error *error) {
  gif *g = self;
  if (!put_frame(g, (const uint32_t *)cairo_image_surface_get_data(frame), last) ||
      (last && !EGifCloseFile(g_steal_pointer(&g->file), NULL))) {
    return rlh_draft_fail(g->draft, NULL, error);
  }
  return RLH_OK;
}

const rlh_encoder rlh_gif_encoder = {open_gif, add_to_gif, close_gif};
