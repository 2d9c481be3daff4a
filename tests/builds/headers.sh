#!/usr/bin/env bash
# Compiles each header alone, with warnings as errors: `./dev headers`.
set -euo pipefail
source tests/support/steps.sh
out=build/headers
flags=(-std=c++17 -Iinclude "${warnings[@]}")

# each FLAG...: compiles the headers that standard input lists. aten.hpp is for `./dev hosts`.
each() {
  grep -v adapters/aten.hpp |
    xargs -P "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" -I HEADER \
      g++ "${flags[@]}" "$@" -include HEADER -fsyntax-only -x c++ /dev/null
}

# Those that users include, exactly as they do.
printf '%s\n' include/opvet/*.hpp include/opvet/adapters/*.hpp | each

# The others without their bodies, and with the common libraries precompiled, for a third of the time.
mkdir -p $out
printf '#include <%s>\n' algorithm cmath functional memory optional string vector fmt/format.h >$out/common.hpp
g++ "${flags[@]}" -DOPVET_COMPILED -x c++-header $out/common.hpp -o $out/common.hpp.gch
find include/opvet -mindepth 2 -name '*.hpp' ! -regex 'include/opvet/adapters/[^/]*' | sort |
  each -DOPVET_COMPILED -include $out/common.hpp
