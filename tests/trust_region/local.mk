check_PROGRAMS += bin/test-trust-region
TESTS += bin/test-trust-region
bin_test_trust_region_SOURCES = tests/trust_region/limits.c tests/trust_region/step.c
bin_test_trust_region_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_trust_region_LDADD = $(TEST_LIBS)
bin_test_trust_region_LDFLAGS =

check_PROGRAMS += lib/test/solved.so
lib_test_solved_so_SOURCES = tests/trust_region/solved.c
EXTRA_DIST += tests/trust_region/problems
