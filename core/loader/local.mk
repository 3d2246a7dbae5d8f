core_libcore_a_SOURCES += core/loader/image.c core/loader/image.h core/loader/library.c \
  core/loader/library.h core/loader/loader.c core/loader/loader.h core/loader/search.c \
  core/loader/search.h
