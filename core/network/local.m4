# Small matrix products come from libxsmm on x86-64, and from CBLAS elsewhere.
AC_ARG_WITH([libxsmm], [AS_HELP_STRING([--without-libxsmm], [use CBLAS on x86-64 too])], [],
  [AS_CASE([$host_cpu], [x86_64], [with_libxsmm=yes], [with_libxsmm=no])])
PKG_CHECK_MODULES([CBLAS], [openblas])
AS_IF([test "$with_libxsmm" = yes],
  [AC_CHECK_LIB([xsmmgen], [libxsmm_generator_gemm_kernel], [PRODUCT_LIBS=-lxsmmgen],
    [AC_MSG_ERROR([libxsmm is required, unless you give --without-libxsmm])], [-lm])],
  [PRODUCT_CFLAGS=$CBLAS_CFLAGS PRODUCT_LIBS=$CBLAS_LIBS])
AC_SUBST([PRODUCT_CFLAGS])
AC_SUBST([PRODUCT_LIBS])
AM_CONDITIONAL([LIBXSMM], [test "$with_libxsmm" = yes])
