# shellcheck shell=bash
# What tests/builds/run.sh and tests/hosts/run.sh share. Both run in the project's root.

# shellcheck disable=SC2034
warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

# conda_env VARIABLE NAME PACKAGE...
# Unless VARIABLE names an environment already, sets it to build/env/NAME, made with these packages.
conda_env() {
  local variable=$1 prefix=$PWD/build/env/$2
  shift 2
  [[ -z ${!variable:-} ]] || return 0
  if [[ ! -f $prefix/packages || $(<"$prefix/packages") != "$*" ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "dev: put micromamba on the PATH, or set $variable to a conda environment with: $*" >&2
      exit 2
    fi
    echo "dev: installing $* from conda-forge in $prefix" >&2
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
    echo "$*" >"$prefix/packages"
  fi
  printf -v "$variable" %s "$prefix"
}

# run_steps FOLDER STEP...
# Runs each step, a function, with $out set to an empty folder of its own in FOLDER, as many at once
# as there are cores. Prints the output of those that fail, and fails if any did.
run_steps() {
  local folder=$PWD/$1 step
  shift
  for step; do
    declare -F "$step" >/dev/null || { echo "dev: there is no step $step" >&2; exit 2; }
  done
  for step; do
    while (($(jobs -rp | wc -l) >= ${CMAKE_BUILD_PARALLEL_LEVEL:-1})); do wait -n || true; done
    run_step "$step" "$folder/$step" &
  done
  wait
  for step; do [[ -f $folder/$step/passed ]] || return 1; done
}

run_step() {
  local out=$2 start=$SECONDS
  rm -rf "$out" && mkdir -p "$out"
  # In the background, since `set -e` has no effect inside the condition of an `if`.
  "$1" >"$out/log" 2>&1 &
  if wait $!; then
    touch "$out/passed"
    echo "passed  $1 ($((SECONDS - start)) s)"
  else
    cat "$out/log"
    echo "FAILED  $1"
  fi
}
