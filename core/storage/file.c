#include "storage/file.h"

#include "base/error.h"

gboolean rlh_file_write(const char *path, const void *bytes, gssize length, GError **error) {
  g_autoptr(GError) cause = NULL;
  return g_file_set_contents(path, bytes, length, &cause) ||
         rlh_failure(error, "cannot save %s: %s", path, cause->message);
}

GBytes *rlh_file_read(const char *path, GError **error) {
  g_autoptr(GError) cause = NULL;
  char *bytes = NULL;
  gsize length = 0;
  if (!g_file_get_contents(path, &bytes, &length, &cause)) {
    (void)rlh_bad_input(error, "%s", cause->message);
    return NULL;
  }
  return g_bytes_new_take(bytes, length);
}
