# The commands for authors of plugins.
bin_rlhost_SOURCES += core/cli/check.c core/cli/new.c
core_libcore_a_SOURCES += core/check/checks.h core/check/checkup.c core/check/checkup.h \
  core/check/controller.c core/check/hidden.c core/check/hidden.h core/check/probe.c \
  core/check/probe.h core/check/replays.c core/check/runs.c core/check/values.c

problemdir = $(plugindir)/check
problem_PROGRAMS = lib/rlhost/check/problem.so
lib_rlhost_check_problem_so_SOURCES = core/check/problem.c

templatedir = $(exec_prefix)/share/rlhost/templates
dist_template_DATA = sdk/templates/Makefile.template sdk/templates/algo.c sdk/templates/algo.cfg \
  sdk/templates/env.c sdk/templates/env.cfg sdk/templates/hook.c sdk/templates/hook.cfg

# With these links, the build folder serves as an SDK without being installed.
BUILT_SOURCES += include/rlhost share/rlhost/templates
CLEANFILES += include/rlhost share/rlhost/templates
include/rlhost:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -sfn "$(abs_srcdir)/sdk/include/rlhost" $@
share/rlhost/templates:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -sfn "$(abs_srcdir)/sdk/templates" $@
