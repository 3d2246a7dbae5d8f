check_PROGRAMS += bin/test-abi
TESTS += bin/test-abi
bin_test_abi_SOURCES = tests/abi/layout.c tests/abi/plugins.c
bin_test_abi_CPPFLAGS = $(TEST_CPPFLAGS)
bin_test_abi_LDADD = $(TEST_LIBS)
bin_test_abi_LDFLAGS =

# The tests compile the plugins of 1.0 themselves, with nothing but its headers in reach.
EXTRA_DIST += tests/abi/1.0 tests/abi/freeze.sh
