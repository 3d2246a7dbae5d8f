/* Whole files. */
#ifndef RLH_STORAGE_FILE_H
#define RLH_STORAGE_FILE_H

#include <glib.h>

/* After a failure or a crash, `path` holds either its old bytes or all the new ones. A `length` of
 * -1 is that of the text. */
gboolean rlh_file_write(const char *path, const void *bytes, gssize length, GError **error);

/* A failure is bad input. */
GBytes *rlh_file_read(const char *path, GError **error);

#endif
