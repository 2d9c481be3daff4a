#!/usr/bin/env bash
# Runs opvet inside and against PyTorch, ONNX and ONNX Runtime, and builds it for other targets: `./dev hosts`.
# Arguments name the steps to run. OPVET_CORPUS is the unpacked corpus, if there is one.
# OPVET_TORCH, OPVET_ONNX and OPVET_ONNXRUNTIME may name conda environments with the packages below.
# shellcheck disable=SC2317  # the steps are called by name
set -euo pipefail
source tests/support/steps.sh

compile() { "$@" "${warnings[@]}" -Iinclude -Itests -Iexamples; }

# As docs/pytorch.md has it: PyTorch's wheels have fmt's headers, and no library to link.
with_torch() {
  compile g++ -std=c++20 "$@" -isystem "$OPVET_TORCH/include" -L"$OPVET_TORCH/lib" \
    -Wl,-rpath,"$OPVET_TORCH/lib" -ltorch_cpu -lc10 -DFMT_HEADER_ONLY -Wl,--no-undefined
}

torch_op() {
  with_torch -shared -fPIC examples/torch_op/attention.cpp -o "$out/libattention.so"
  "$OPVET_TORCH/bin/python" examples/torch_op/main.py "$out/libattention.so" | tee "$out/printed"
  diff -u examples/torch_op/expected_output.txt "$out/printed"
}

torch_tests() {
  with_torch tests/adapters/aten/*.cpp tests/support/main.cpp -o "$out/main"
  "$out/main"
}

# Only built here, and run last, on an idle machine.
torch_bench() {
  with_torch -O2 -DNDEBUG tests/hosts/aten_bench.cpp tests/benchmarks/support/main.cpp \
    tests/support/allocations.cpp -lbenchmark -o "$out/main"
}

onnx_1_22() {
  compile g++ -std=c++17 tests/conformance/onnx_models.cpp -DONNX_ML=1 -DONNX_NAMESPACE=onnx \
    -isystem "$OPVET_ONNX/include" -L"$OPVET_ONNX/lib" -Wl,-rpath,"$OPVET_ONNX/lib" \
    -lonnx_proto -lprotobuf -lfmt -Wl,--as-needed "$OPVET_ONNX"/lib/libabsl_*.so -o "$out/main"
  [[ -z ${OPVET_CORPUS:-} ]] || "$out/main" "$OPVET_CORPUS" | tee "$out/figures"
}

# The cases that opvet generates from its ONNX and ATen schemas, run by the real kernels.
generated_cases() {
  compile g++ -std=c++17 -O1 tests/hosts/print_cases.cpp -lfmt -o "$out/print_cases"
  local host python
  for host in onnx aten; do
    python=$([[ $host == onnx ]] && echo "$OPVET_ONNXRUNTIME" || echo "$OPVET_TORCH")/bin/python
    "$out/print_cases" $host 200 >"$out/$host.jsonl"
    "$python" -B tests/hosts/run_cases.py $host "$out/$host.jsonl" "$out/$host.tsv" | tee -a "$out/figures"
  done
}

# cross COMPILER FOLDER...: builds those folders' tests as one program, and every_layer.cpp.
cross() {
  local folder flags=(-std=c++17 -static -DFMT_HEADER_ONLY -isystem "$out/include")
  # These two libraries alone, without the rest of this machine's headers.
  mkdir "$out/include" && ln -s /usr/include/{fmt,doctest} "$out/include"
  for folder in "${@:2}"; do printf '#include "%s"\n' "$PWD/tests/$folder"/*.cpp; done >"$out/tests.cpp"
  compile "$1" "${flags[@]}" -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS "$out/tests.cpp" \
    tests/support/{main,allocations}.cpp -o "$out/tests"
  compile "$1" "${flags[@]}" tests/builds/every_layer.cpp -o "$out/every_layer"
}

# With the tests of values/, whose kernels differ by processor.
aarch64() {
  cross aarch64-linux-gnu-g++ core values
  qemu-aarch64 "$out/tests"
  qemu-aarch64 "$out/every_layer" | diff -u tests/builds/expected_output.txt -
  compile aarch64-linux-gnu-g++ -std=c++17 -O1 -static -DFMT_HEADER_ONLY -isystem "$out/include" \
    tests/builds/cases/main.cpp -o "$out/cases"
  qemu-aarch64 "$out/cases" | diff -u tests/builds/cases/expected_output.txt -
}

mingw() { cross x86_64-w64-mingw32-g++-posix core; }

(($#)) || set -- generated_cases onnx_1_22 torch_op torch_tests torch_bench aarch64 mingw
if [[ $* == *cases* ]]; then conda_env OPVET_ONNXRUNTIME onnxruntime onnxruntime=1.26 onnx; fi
if [[ $* == *torch* || $* == *cases* ]]; then conda_env OPVET_TORCH torch pytorch-cpu=2.13; fi
if [[ $* == *onnx* ]]; then conda_env OPVET_ONNX onnx libonnx=1.22; fi
run_steps build/hosts "$@"

if [[ $* == *onnx* && -z ${OPVET_CORPUS:-} ]]; then
  echo "The ONNX conformance program was built but not run, as no corpus was given."
elif [[ $* == *onnx* ]]; then
  cat build/hosts/onnx_1_22/figures
fi
if [[ $* == *cases* ]]; then cat build/hosts/generated_cases/figures; fi
if [[ $* == *torch_bench* ]]; then build/hosts/torch_bench/main; fi
