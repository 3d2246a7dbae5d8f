check_PROGRAMS += bin/test-ranks
TESTS += bin/test-ranks
bin_test_ranks_SOURCES = tests/ranks/jobs.c tests/run/fixture.c tests/run/fixture.h
bin_test_ranks_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_ranks_LDADD = $(TEST_LIBS)
bin_test_ranks_LDFLAGS =

check_PROGRAMS += lib/test/mishap.so lib/test/wayward.so
lib_test_mishap_so_SOURCES = tests/ranks/mishap.c
lib_test_wayward_so_SOURCES = tests/ranks/wayward.c
