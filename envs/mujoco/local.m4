# CPPFLAGS and LDFLAGS point at a MuJoCo that is not the system's.
AC_CHECK_HEADER([mujoco/mujoco.h], [AC_CHECK_LIB([mujoco], [mj_loadXML], [have_mujoco=yes])])
AS_IF([test "$have_mujoco" != yes],
  [AC_MSG_WARN([MuJoCo was not found, so the mujoco env will not be built])])
AM_CONDITIONAL([HAVE_MUJOCO], [test "$have_mujoco" = yes])
