#!/usr/bin/env bash
# Builds opvet as its hosts do, with warnings as errors, and runs each program: `./dev builds`.
# Arguments name the steps to run. OPVET_FMT12 may name a conda environment that has fmt 12.
# shellcheck disable=SC2317  # the steps are called by name
set -euo pipefail
source tests/support/steps.sh
here=tests/builds

conda_env OPVET_FMT12 fmt12 fmt=12
fmt12=(-isystem "$OPVET_FMT12/include" "$OPVET_FMT12/lib/libfmt.so" "-Wl,-rpath,$OPVET_FMT12/lib")
# The fmt libraries are built for libstdc++.
libcxx_fmt12=(-stdlib=libc++ -isystem "$OPVET_FMT12/include" -DFMT_HEADER_ONLY)
host_macros=(-include "$here/host_macros.hpp")

compile() { "$@" "${warnings[@]}" -Iinclude; }

# expect FOLDER PROGRAM: the program succeeds, and prints the folder's expected_output.txt.
expect() { "$2" | diff -u "$1/expected_output.txt" -; }

every_layer() {
  compile "$1" $here/every_layer.cpp "${@:2}" -o "$out/main"
  expect $here "$out/main"
}

shared_libraries() {
  local folder=$here/shared_libraries
  local flags=(-std=c++17 -shared -fPIC -fvisibility=hidden -fvisibility-inlines-hidden "${@:2}")
  compile "$1" $folder/framework.cpp "${flags[@]}" -o "$out/libframework.so"
  compile "$1" $folder/plugin.cpp "${flags[@]}" "$out/libframework.so" -o "$out/libplugin.so"
  compile "$1" $folder/main.cpp "${@:2}" "$out/libplugin.so" -o "$out/main"
  expect $folder "$out/main"
}

# Optimised, as some of GCC's warnings come from its optimiser.
gcc_cxx17_fmt9_optimised() { every_layer g++ -std=c++17 -O2 -lfmt; }
gcc_cxx20_fmt9_macros() { every_layer g++ -std=c++20 "${host_macros[@]}" -lfmt; }
gcc_cxx23_fmt12() { every_layer g++ -std=c++23 "${fmt12[@]}"; }
clang_cxx17_fmt12_no_exceptions() {
  every_layer clang++-19 -std=c++17 -fno-exceptions -fno-rtti "${fmt12[@]}"
}
clang_cxx20_fmt9() { every_layer clang++-19 -std=c++20 -lfmt; }
clang_cxx23_libcxx_fmt12() { every_layer clang++-19 -std=c++23 "${libcxx_fmt12[@]}"; }

# The program prints the same in both modes. With fmt's headers alone, as PyTorch's wheels ship them.
compiled_fmt_headers() { every_layer g++ -std=c++17 -DOPVET_COMPILED -DFMT_HEADER_ONLY src/opvet.cpp; }

generated_cases() {
  compile "$1" $here/cases/main.cpp "${@:2}" -o "$out/main"
  expect $here/cases "$out/main"
}
gcc_generated_cases() { generated_cases g++ -std=c++17 -lfmt; }
libcxx_generated_cases() { generated_cases clang++-19 -std=c++20 "${host_macros[@]}" "${libcxx_fmt12[@]}"; }

adapters_macros() {
  local adapter includes=()
  for adapter in include/opvet/adapters/*.hpp; do
    [[ $adapter == */aten.hpp ]] || includes+=(-include "$adapter")
  done
  compile clang++-19 -std=c++17 -fsyntax-only -include nlohmann/json.hpp "${host_macros[@]}" \
    "${includes[@]}" -x c++ /dev/null
}

# Without -Wpedantic, which objects to the line directives that nvcc hands to the host compiler.
nvcc_cxx17_fmt9() {
  nvcc -std=c++17 -x cu -Werror all-warnings -Xcompiler -Wall,-Wextra,-Wshadow,-Wconversion,-Werror \
    -Iinclude $here/every_layer.cpp -lfmt -o "$out/main"
  expect $here "$out/main"
}

gcc_shared_libraries() { shared_libraries g++ -lfmt; }
# libc++ tells exception types apart by address, where libstdc++ compares their names.
libcxx_shared_libraries() { shared_libraries clang++-19 "${libcxx_fmt12[@]}"; }

mixed_exceptions() {
  local folder=$here/mixed_exceptions
  compile g++ -std=c++17 -c $folder/with.cpp -o "$out/with.o"
  compile g++ -std=c++17 -c $folder/without.cpp -fno-exceptions -fno-rtti -o "$out/without.o"
  g++ "$out/with.o" "$out/without.o" -lfmt -o "$out/with_first"
  g++ "$out/without.o" "$out/with.o" -lfmt -o "$out/without_first"
  expect $folder "$out/with_first"
  expect $folder "$out/without_first"
}

thread_sanitizer() {
  compile clang++-19 -std=c++17 -fsanitize=thread -gline-tables-only $here/threads/main.cpp -lfmt \
    -o "$out/main"
  expect $here/threads "$out/main"
}

if (($# == 0)); then
  set -- gcc_cxx17_fmt9_optimised gcc_cxx20_fmt9_macros gcc_cxx23_fmt12 \
    clang_cxx17_fmt12_no_exceptions clang_cxx20_fmt9 clang_cxx23_libcxx_fmt12 adapters_macros \
    compiled_fmt_headers gcc_shared_libraries libcxx_shared_libraries mixed_exceptions thread_sanitizer \
    gcc_generated_cases libcxx_generated_cases
  if command -v nvcc >/dev/null; then
    set -- nvcc_cxx17_fmt9 "$@"
  else
    echo "skipped nvcc_cxx17_fmt9: there is no nvcc on the PATH"
  fi
fi
run_steps build/builds "$@"
