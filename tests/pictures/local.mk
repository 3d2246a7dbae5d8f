check_PROGRAMS += bin/test-pictures
TESTS += bin/test-pictures
bin_test_pictures_SOURCES = tests/pictures/curves.c tests/pictures/pixels.c \
  tests/pictures/pixels.h tests/pictures/plot.c tests/pictures/render.c tests/pictures/runs.c \
  tests/pictures/runs.h
bin_test_pictures_CPPFLAGS = $(TEST_CPPFLAGS) $(CHART_CFLAGS)
bin_test_pictures_LDADD = $(TEST_LIBS) $(CHART_CODE) -lgif
bin_test_pictures_LDFLAGS =

check_PROGRAMS += lib/test/sketch.so
lib_test_sketch_so_SOURCES = tests/pictures/sketch.c
