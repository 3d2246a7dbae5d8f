/* Runs the built program as a user would, and reads what it gives. */
#ifndef RLH_TESTS_COMMAND_H
#define RLH_TESTS_COMMAND_H

#include "support/results.h"
#include "support/test.h"

#define RLHOST BUILD_FOLDER "/bin/rlhost"
#define TEST_PLUGINS BUILD_FOLDER "/lib/test"
#define EXAMPLES SOURCE_FOLDER "/examples"

/* Put before a command, this fails its writes past the first block of a file. ThreadSanitizer
 * would crash on a scratch file of its own, so it is given nowhere to make one. */
#define NO_ROOM "trap '' XFSZ; ulimit -f 1; TMPDIR=/nowhere "

typedef struct {
  int status; /* as the shell gives it */
  const char *out;
  const char *err;
} outcome;

/* Runs a shell command, in which `rlhost` is the built program and finds the tests' plugins. */
outcome shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

#define CHECK_STATUS(result, expected) check_status(result, expected, __FILE__, __LINE__)
void check_status(outcome result, int expected, const char *file, int line);

/* The number or boolean at a JSONPath such as "$.return.mean"; NAN if there is none. */
double json_number(const char *json, const char *path);

#endif
