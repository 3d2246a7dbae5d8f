#ifndef RLHOST_TABLE_H
#define RLHOST_TABLE_H
#include <stdint.h>
typedef struct rlh_table_request {
  const char *path;
  const char *const *columns;
  const char *time_column;
  uint32_t rows_per_day;
  uint32_t optional;
  const char *prefix;
  uint64_t reserved[4];
} rlh_table_request;
typedef struct rlh_table {
  uint32_t rows;
  const double *const *columns;
  const uint32_t *lines;
} rlh_table;
#endif
