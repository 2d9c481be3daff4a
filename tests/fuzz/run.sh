#!/usr/bin/env bash
# Runs libFuzzer under ASan and UBSan: run.sh [SECONDS] [TARGET...]
# Each target runs for SECONDS (300), from seeds made of the project's tests. What it learns stays
# in build/fuzz/corpus for the next run, and an input that fails is saved in build/fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/../.."

all=(onnx rules patterns expressions einsum slices dtypes attrs json registry torch_export)
seconds=300
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi
(($#)) || set -- "${all[@]}"
for target; do
  [[ " ${all[*]} " == *" $target "* && $target != *' '* ]] && continue
  echo "run.sh: there is no target '$target', expected one of: ${all[*]}" >&2
  exit 2
done

out=build/fuzz
bin=$out/tests/fuzz
cmake -S . -B $out --log-level=WARNING -DOPVET_BUILD_EXAMPLES=OFF -DCMAKE_CXX_STANDARD=17 \
  -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only' >/dev/null

build() { cmake --build $out --target "$@" >&2; }
strings_of() { python3 tests/fuzz/strings.py "$@"; }

status=0
for target; do
  seeds=$out/seeds/$target
  rm -rf "$seeds"
  mkdir -p "$seeds" "$out/corpus/$target" $out/findings
  program=library
  bytes=4200 # just past the limit on a pattern
  case $target in
    rules) ;; # any bytes are operands
    patterns) strings_of "$seeds" tests/shapes/pattern_test.cpp tests/ops/*.cpp ;;
    expressions) strings_of "$seeds" tests/sizes/*.cpp ;;
    einsum) strings_of "$seeds" tests/rules/*.cpp ;;
    slices) strings_of "$seeds" tests/values/slice_test.cpp ;;
    dtypes) strings_of "$seeds" tests/shapes/validators_test.cpp tests/adapters/json/*.cpp ;;
    attrs)
      program=attrs
      strings_of "$seeds" tests/attrs/text_test.cpp
      ;;
    json)
      program=json
      strings_of "$seeds" tests/adapters/json/*.cpp
      ;;
    registry)
      program=json
      bytes=8192
      strings_of "$seeds" tests/adapters/json/registry_test.cpp tests/opvet_check/custom_ops_test.cpp
      ;;
    torch_export)
      program=json
      bytes=16384
      build fuzz_json fuzz_export_seeds
      $bin/fuzz_export_seeds "$seeds"
      ;;
    onnx)
      program=onnx
      build fuzz_onnx fuzz_onnx_seeds
      rm -rf "$seeds.text"
      strings_of "$seeds.text" tests/adapters/onnx/*.cpp
      $bin/fuzz_onnx_seeds "$seeds" "$seeds.text"/*
      ;;
  esac
  build fuzz_$program

  log=$out/$target.log
  if OPVET_FUZZ_TARGET=$target UBSAN_OPTIONS=print_stacktrace=1 \
    $bin/fuzz_$program "$out/corpus/$target" "$seeds" -max_total_time="$seconds" -max_len=$bytes \
    -len_control=10 -timeout=25 -malloc_limit_mb=256 -print_funcs=0 \
    -artifact_prefix="$out/findings/$target-" 2>"$log"; then
    echo "$target: $(tail -n 1 "$log")"
  else
    tail -n 60 "$log"
    echo "$target: FAILED; to repeat it: OPVET_FUZZ_TARGET=$target $bin/fuzz_$program FILE"
    status=1
  fi
done
exit $status
