if HAVE_MPI
moduleexec_PROGRAMS += lib/rlhost/modules/mpi.so
endif
lib_rlhost_modules_mpi_so_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/core -D_GNU_SOURCE $(MPI_CFLAGS)
lib_rlhost_modules_mpi_so_LDADD = $(MPI_LIBS)
lib_rlhost_modules_mpi_so_SOURCES = core/ranks/mpi.c
