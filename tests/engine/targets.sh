#!/bin/sh
# The same tests, on the kernels that libxsmm has for older processors.
set -e
for target in sse hsw; do
  LIBXSMM_TARGET=$target bin/test-engine
done
