#!/bin/sh
# Usage: manual.sh PROGRAM PREFIX DOCDIR. Prints the man page, whose commands and options are those
# of the program's own help.
set -eu
program=$1

escape() { sed 's/\\/\\e/g; s/-/\\-/g'; }
prefix=$(printf '%s\n' "$2" | escape)
documents=$(printf '%s\n' "$3" | escape)
version=$("$program" --version)

cat <<END
.TH RLHOST 1 "" "$version" "User Commands"
.SH NAME
rlhost \- train reinforcement\-learning policies under cost limits
.SH SYNOPSIS
.B rlhost
.IR COMMAND " [" OPTIONS ]
.SH DESCRIPTION
rlhost loads an environment, an algorithm and hooks as plugins, trains a policy as a config file
describes, and judges it against its limits. One seed gives the same policy on any number of threads.
Results go to standard output, and progress and messages to standard error.
.B rlhost describe
lists the keys of a config.
.SH COMMANDS
END

for command in $("$program" --help | awk '/^  [a-z]/ { print $1 }'); do
  "$program" "$command" --help | escape | awk -F '  +' '
    NR == 2 { sub(/ \[OPTION[^]]*\]/, ""); print ".SS " $2 }
    NR == 4 { print $0 "." }
    /^  \\-/ && !/\\-\\-help/ { print ".TP\n.B " $2 "\n\\&" $3 }'
done

cat <<END
.SH EXIT STATUS
.IP 0
Done.
.IP 1
The work failed.
.IP 2
Bad usage, config or data.
.IP 3
Done, but a constraint is not met.
.IP "130, 143"
Stopped by a signal, with a checkpoint saved.
.SH ENVIRONMENT
.TP
.B RLHOST_PLUGIN_PATH
Folders, separated by colons, in which to look for a plugin before the installed ones.
.SH FILES
.TP
.I $prefix/lib/rlhost
The installed plugins.
.TP
.I $prefix/share/rlhost/examples
Configs to start from.
.TP
.I $prefix/share/rlhost/dispatch
The dispatch shield, to compile beside an export.
.SH EXAMPLES
.nf
rlhost run $prefix/share/rlhost/examples/dispatch.cfg \-\-out first
rlhost eval first \-\-baselines
rlhost export first \-o policy.c
.fi
.SH SEE ALSO
The manual is in
.IR $documents .
END
