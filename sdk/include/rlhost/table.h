/* Data tables, which an env reads through `rlh_setup.read_table`. The host copes with the ways in
 * which people save CSV files, and names the file, row and column of whatever it cannot read. */
#ifndef RLHOST_TABLE_H
#define RLHOST_TABLE_H

#include <stdint.h>

typedef struct rlh_table_request {
  const char *path;
  const char *const *columns; /* the numeric columns wanted, ending with NULL */
  /* Optional: a column of timestamps. The rows must then make whole days, each of `rows_per_day`
   * even steps from midnight. Days may be missing, and come in any order. */
  const char *time_column;
  uint32_t rows_per_day;
  uint32_t optional; /* how many of `columns`, at its end, the file may lack */
  /* Optional: a column that the file needs may have this before its name, and is then preferred. */
  const char *prefix;
  uint64_t reserved[4];
} rlh_table_request;

typedef struct rlh_table {
  uint32_t rows;
  /* In the order asked for, with `rows` finite values each. NULL for one that the file lacks. */
  const double *const *columns;
  const uint32_t *lines; /* each row's line in the file, for the env's own messages */
} rlh_table;

#endif
