noinst_LIBRARIES = core/libcore.a
core_libcore_a_CPPFLAGS = $(CORE_CPPFLAGS) $(PRODUCT_CFLAGS)
core_libcore_a_CFLAGS = $(AM_CFLAGS) -fopenmp-simd -fno-trapping-math -ffp-contract=fast
core_libcore_a_SOURCES = core/base/arena.c core/base/arena.h core/base/error.h core/base/text.c \
  core/base/text.h

include core/config/local.mk
include core/loader/local.mk
include core/table/local.mk
