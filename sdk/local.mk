pkginclude_HEADERS = sdk/include/rlhost/canvas.h sdk/include/rlhost/controller.h \
  sdk/include/rlhost/env.h sdk/include/rlhost/hook.h sdk/include/rlhost/param.h \
  sdk/include/rlhost/plugin.h sdk/include/rlhost/random.h sdk/include/rlhost/spec.h \
  sdk/include/rlhost/table.h

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = sdk/rlhost.pc
