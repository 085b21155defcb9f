#!/bin/sh
# Runs a command as the owner of the current folder, so that the files it writes are not root's.
set -eu
user=$(id -u)
if [ "$user" = 0 ]; then
  user=$(stat -c %u .)
  set -- setpriv --reuid "$user" --regid "$(stat -c %g .)" --clear-groups "$@"
fi
# The downloads are kept below HOME. One user could not write to another's.
export HOME="/cache/$user"
exec "$@"
