check_PROGRAMS += bin/test-faults
TESTS += bin/test-faults
bin_test_faults_SOURCES = tests/faults/constraints.c tests/faults/files.c tests/faults/fixture.c \
  tests/faults/fixture.h tests/faults/outputs.c tests/faults/plans.c tests/faults/resources.c
bin_test_faults_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_faults_LDADD = $(TEST_LIBS)
bin_test_faults_LDFLAGS =
EXTRA_DIST += tests/faults/readers.py tests/fuzz tests/stored tests/support/races.supp

check_PROGRAMS += lib/test/shortage.so lib/test/odd.so lib/test/odder.so
lib_test_shortage_so_SOURCES = tests/faults/shortage.c
lib_test_odd_so_SOURCES = tests/faults/odd.c
lib_test_odder_so_SOURCES = tests/faults/odd.c
lib_test_odder_so_CPPFLAGS = $(AM_CPPFLAGS) -Dchance=risk
