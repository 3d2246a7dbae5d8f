/* The run folder. One process at a time holds it, until the arena is freed. */
#ifndef RLH_RUN_FOLDER_H
#define RLH_RUN_FOLDER_H

#include "base/arena.h"

/* Makes and holds `path`, which must have no file that a run writes; or, if that is NULL, a new
 * folder under runs/ that starts with `name`. Returns its path. */
const char *rlh_folder_create(rlh_arena *arena, const char *path, const char *name, GError **error);

gboolean rlh_folder_hold(rlh_arena *arena, const char *path, GError **error);

/* Makes a folder and its parents, if they are missing. */
gboolean rlh_folder_ensure(const char *path, GError **error);

#endif
