core_libcore_a_SOURCES += core/network/kernels.c core/network/kernels.h core/network/network.c \
  core/network/kronecker.c core/network/kronecker.h core/network/lstm.c core/network/lstm.h \
  core/network/network.h core/network/primitive.c core/network/primitive.h \
  core/network/product.h core/network/propagate.c core/network/propagate.h

if LIBXSMM
core_libcore_a_SOURCES += core/network/product_xsmm.c
else
core_libcore_a_SOURCES += core/network/product_cblas.c
endif
