core_libcore_a_SOURCES += core/ranks/ranks.c core/ranks/ranks.h core/ranks/transport.h

if HAVE_MPI
moduleexec_PROGRAMS += lib/rlhost/modules/mpi.so
endif
lib_rlhost_modules_mpi_so_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/core -D_GNU_SOURCE $(MPI_CFLAGS)
lib_rlhost_modules_mpi_so_LDADD = $(MPI_LIBS)
lib_rlhost_modules_mpi_so_SOURCES = core/ranks/mpi.c
