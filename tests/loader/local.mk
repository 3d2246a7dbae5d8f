check_PROGRAMS += bin/test-loader
TESTS += bin/test-loader
bin_test_loader_SOURCES = tests/loader/loader.c
bin_test_loader_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_loader_LDADD = $(TEST_LIBS)
bin_test_loader_LDFLAGS =

# The tests compile this themselves, with a plain `cc` and the flags that each is about.
EXTRA_DIST += tests/loader/probe.c
