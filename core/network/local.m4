# Small matrix products come from libxsmm on x86-64, and from CBLAS elsewhere.
AC_ARG_WITH([libxsmm], [AS_HELP_STRING([--without-libxsmm], [use CBLAS on x86-64 too])], [],
  [AS_CASE([$host_cpu], [x86_64], [with_libxsmm=yes], [with_libxsmm=no])])
PKG_CHECK_MODULES([CBLAS], [openblas])
AS_IF([test "$with_libxsmm" = yes],
  [PKG_CHECK_MODULES([PRODUCT], [libxsmmnoblas])
   PRODUCT_LIBS="-lxsmm $PRODUCT_LIBS"],
  [PRODUCT_CFLAGS=$CBLAS_CFLAGS PRODUCT_LIBS=$CBLAS_LIBS])
AM_CONDITIONAL([LIBXSMM], [test "$with_libxsmm" = yes])
