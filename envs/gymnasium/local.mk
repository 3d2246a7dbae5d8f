plugin_PROGRAMS += lib/rlhost/gymnasium.so
lib_rlhost_gymnasium_so_SOURCES = envs/gymnasium/gymnasium.c

# The worker has a folder to itself, or Python would take gymnasium.so for the package.
workerdir = $(plugindir)/python
worker_DATA = lib/rlhost/python/rlhost_worker.py
EXTRA_DIST += envs/gymnasium/rlhost_worker.py
CLEANFILES += $(worker_DATA)
lib/rlhost/python/rlhost_worker.py: envs/gymnasium/rlhost_worker.py
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(INSTALL_DATA) $(srcdir)/envs/gymnasium/rlhost_worker.py $@
