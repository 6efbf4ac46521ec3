# Usage: link.sh PREFIX static|shared COMPILER ARGUMENT...
set -e
prefix=$1 kind=$2
shift 2
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
# eval, since pkg-config escapes the spaces in its answer.
if [ "$kind" = static ]; then
  eval "\"\$@\" -static $(pkg-config --cflags --libs --static gort)"
else
  eval "\"\$@\" -Wl,-rpath,\"\$prefix/lib\" $(pkg-config --cflags --libs gort)"
fi
