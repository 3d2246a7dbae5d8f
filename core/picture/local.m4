# What the pictures need.
PKG_CHECK_MODULES([CHART], [cairo cairo-pdf cairo-svg libpng glib-2.0])
AC_CHECK_HEADER([gif_lib.h], [], [AC_MSG_ERROR([giflib is required])])
