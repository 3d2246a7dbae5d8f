pkginclude_HEADERS = sdk/include/rlhost/algo.h sdk/include/rlhost/batch.h \
  sdk/include/rlhost/canvas.h sdk/include/rlhost/controller.h sdk/include/rlhost/env.h \
  sdk/include/rlhost/hook.h sdk/include/rlhost/param.h sdk/include/rlhost/pass.h \
  sdk/include/rlhost/plugin.h sdk/include/rlhost/random.h sdk/include/rlhost/spec.h \
  sdk/include/rlhost/table.h

# Each algorithm's folder adds the parts of the kit that came with it.
kitdir = $(pkgincludedir)/kit
kit_HEADERS =

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = sdk/rlhost.pc
