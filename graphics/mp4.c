/* H.264 in MP4, from ffmpeg, which reads raw frames on its standard input. */
#include "encoder.h"

#include <gio/gio.h>
#include <signal.h>

typedef struct {
  rlh_draft *draft;
  rlh_format format;
  GSubprocess *ffmpeg;
} mp4;

static void *open_mp4(rlh_draft *draft, rlh_format format, rlh_error *error) {
  g_autofree char *size = g_strdup_printf("%ux%u", format.width, format.height);
  g_autofree char *rate = g_strdup_printf("%.0f/1000", 1000 * format.rate);
  /* Without this, ffmpeg would take some paths for options or protocols. */
  g_autofree char *target = g_strconcat("file:", draft->draft_path, NULL);
  g_autoptr(GError) failure = NULL;
  (void)signal(SIGPIPE, SIG_IGN);
  /* Players expect yuv420p, which needs even sizes. */
  GSubprocess *ffmpeg = g_subprocess_new(
      G_SUBPROCESS_FLAGS_STDIN_PIPE, &failure, "ffmpeg", "-loglevel", "error", "-y", "-f",
      "rawvideo", "-pixel_format", G_BYTE_ORDER == G_LITTLE_ENDIAN ? "bgr0" : "0rgb", "-video_size",
      size, "-framerate", rate, "-i", "pipe:0", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white",
      "-pix_fmt", "yuv420p", "-preset", "veryfast", "-movflags", "+faststart", "-f", "mp4", target,
      NULL);
  if (!ffmpeg) {
    (void)rlh_draft_fail(draft, failure->message, error);
    return NULL;
  }
  return g_memdup2(&(mp4){draft, format, ffmpeg}, sizeof(mp4));
}

static int add_to_mp4(void *self, cairo_surface_t *frame, gboolean last, rlh_error *error) {
  mp4 *m = self;
  GOutputStream *input = g_subprocess_get_stdin_pipe(m->ffmpeg);
  size_t bytes = 4 * (size_t)m->format.width * m->format.height;
  gboolean taken = TRUE;
  for (int i = last ? (int)ceil(RLH_HOLD_SECONDS * m->format.rate) : 1; taken && i > 0; i--) {
    taken = g_output_stream_write_all(input, cairo_image_surface_get_data(frame), bytes, NULL, NULL,
                                      NULL);
  }
  if (!taken || (last && !(g_output_stream_close(input, NULL, NULL) &&
                           g_subprocess_wait_check(m->ffmpeg, NULL, NULL)))) {
    return rlh_draft_fail(m->draft, "ffmpeg failed", error);
  }
  return RLH_OK;
}

static void close_mp4(void *self) {
  mp4 *m = self;
  g_subprocess_force_exit(m->ffmpeg);
  (void)g_subprocess_wait(m->ffmpeg, NULL, NULL);
  g_object_unref(m->ffmpeg);
  g_free(m);
}

const rlh_encoder rlh_mp4_encoder = {open_mp4, add_to_mp4, close_mp4};
