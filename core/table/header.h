/* Finds a table's header, and with it the separator and the places of the columns. */
#ifndef RLH_TABLE_HEADER_H
#define RLH_TABLE_HEADER_H

#include <glib.h>

typedef struct {
  char separator;
  guint line;
  guint width;      /* its cells, without the empty ones at its end */
  const char *body; /* the text below it */
  guint body_line;
} rlh_table_header;

/* Looks in the text of the file `path` for `names`, which end with NULL, and writes the place of
 * each to `places`. */
gboolean rlh_table_header_find(const char *path, const char *text, const char *const *names,
                               rlh_table_header *header, guint *places, GError **error);

#endif
