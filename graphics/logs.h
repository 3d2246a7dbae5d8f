/* Reads the returns and costs in a run's progress.csv or evaluation.csv. */
#ifndef RLH_GRAPHICS_LOGS_H
#define RLH_GRAPHICS_LOGS_H

#include <glib.h>
#include <rlhost/plugin.h>

/* A row's columns, of which the last is the first of the costs. */
enum { RLH_LOG_STEPS, RLH_LOG_RETURN, RLH_LOG_COSTS };

typedef struct {
  GPtrArray *costs; /* their names */
  GArray *values;   /* doubles, row by row; NAN for a blank */
  guint columns;
  guint rows;
} rlh_sheet;

/* The run may still be writing: a file that is absent is empty, and a line that has not ended is
 * left out. */
rlh_sheet *rlh_sheet_read(const char *folder, const char *name, rlh_error *error);
void rlh_sheet_free(rlh_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rlh_sheet, rlh_sheet_free)

static inline double rlh_sheet_at(const rlh_sheet *sheet, guint row, guint column) {
  return g_array_index(sheet->values, double, (size_t)row * sheet->columns + column);
}

#endif
