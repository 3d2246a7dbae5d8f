check_PROGRAMS += bin/test-check
TESTS += bin/test-check
bin_test_check_SOURCES = tests/check/bundled.c tests/check/faults.c tests/check/scaffold.c
bin_test_check_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_check_LDADD = $(TEST_LIBS)
bin_test_check_LDFLAGS =

check_PROGRAMS += lib/test/broken-algo.so lib/test/broken-controller.so lib/test/broken-env.so \
  lib/test/broken-foreign.so lib/test/broken-hook.so
lib_test_broken_algo_so_SOURCES = tests/check/broken/algo.c
lib_test_broken_controller_so_SOURCES = tests/check/broken/controller.c
lib_test_broken_env_so_SOURCES = tests/check/broken/env.c
lib_test_broken_env_so_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE
lib_test_broken_foreign_so_SOURCES = tests/check/broken/foreign.c
lib_test_broken_hook_so_SOURCES = tests/check/broken/hook.c
EXTRA_DIST += tests/check/broken/plant.py
