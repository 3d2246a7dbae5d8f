PKG_CHECK_MODULES([PROTOBUF], [libprotobuf-c])
AC_CHECK_PROG([PROTOC_C], [protoc-c], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c, the protobuf-c compiler, is required])])
