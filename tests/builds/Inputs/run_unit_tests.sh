# Usage: run_unit_tests.sh CMAKE SOURCE BUILD OPTION... Builds the runtime alone with those options, and runs its tests.
set -eu
cmake=$1 source=$2 build=$3
shift 3
"$cmake" -S "$source" -B "$build" -G Ninja -DGORT_FRONTEND=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1 --log-level=WARNING "$@"
"$cmake" --build "$build"
# The exhaustive checks run on one thread, on fibers that no sanitizer is told about.
export GTEST_FILTER='-Exhaustive.*:TimerStatusMachine.*'
for tests in "$build"/bin/unit-runtime-*; do
  timeout --signal=KILL 600 "$tests" --gtest_brief=1
done
