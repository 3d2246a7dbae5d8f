/* Numbers as text, several times as fast as printf and the same in every locale. Each function
 * writes at most DECIMAL_ROOM bytes, with no terminator, and returns their end. */
#ifndef MONITOR_DECIMAL_H
#define MONITOR_DECIMAL_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DECIMAL_ROOM = 32 };

/* Writes digits / 10^decimals, with no zeros at the end of the fraction. */
static inline char *put_fixed(char *at, uint64_t digits, int decimals) {
  for (; decimals > 0 && digits % 10 == 0; decimals--) {
    digits /= 10;
  }
  char text[2 * DECIMAL_ROOM];
  char *const end = text + DECIMAL_ROOM;
  char *start = end;
  if (decimals > 0) {
    for (; decimals > 0; decimals--, digits /= 10) {
      *--start = (char)('0' + digits % 10);
    }
    *--start = '.';
  }
  do {
    *--start = (char)('0' + digits % 10);
  } while ((digits /= 10) > 0);
  memcpy(at, start, DECIMAL_ROOM); /* a copy of fixed size needs no call */
  return at + (end - start);
}

/* Writes at least nine significant digits, which is more than a float32 reward has. */
static inline char *put_number(char *at, double value) {
  if (value < 0) {
    *at++ = '-';
  }
  double size = fabs(value);
  if (!isfinite(size)) {
    memcpy(at, isnan(size) ? "nan" : "inf", 4);
    return at + 3;
  }
  if (size < 1e15 && size == (double)(int64_t)size) {
    return put_fixed(at, (uint64_t)size, 0);
  }
  if (size >= 1e-5 && size < 1e15) {
    int decimals = 0;
    for (; size < 1e8; decimals++) {
      size *= 10;
    }
    return put_fixed(at, (uint64_t)llrint(size), decimals);
  }
  double exponent = fmax(floor(log10(size)), -307);
  at = put_fixed(at, (uint64_t)llrint(size / pow(10, exponent) * 1e8), 8);
  *at++ = 'e';
  return put_number(at, exponent);
}

#endif
