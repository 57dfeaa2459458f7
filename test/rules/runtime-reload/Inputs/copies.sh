#!/bin/sh
# Builds copies of a stand-in runtime. Each one's origin() gives its number.
set -eu
copy() {
  mkdir -p "$2"
  echo "int origin(void) { return $1; }" |
    gcc -x c -shared -fPIC -Wl,-soname,"$4" -o "$2/$3" -
}
copy 1 system libamdhip64.so libamdhip64.so.6
copy 2 bundled libamdhip64.so.6 libamdhip64.so.6
copy 3 wheel libamdhip64-1a2b3c4d.so.6 libamdhip64-1a2b3c4d.so.6
copy 4 user libamdhip64.so libamdhip64.so.6
copy 5 bundled libamdhip64-tools.so libamdhip64-tools.so
copy 6 system libplugin.so libplugin.so
copy 7 bundled libplugin.so libplugin.so
copy 8 system libamdhip64.so.7 libamdhip64.so.7
