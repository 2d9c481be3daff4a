#include "opvet/rules.hpp"
#include "support/outcome.hpp"

namespace opvet::messages_test {

TEST_CASE("Independent faults come together") {
  CHECK(Outcome(MatMulShape({2, 1, 3}, {5, 4, 1})) ==
        "error[dim-mismatch]: `b` [5, 4, 1] has 4 at axis 1, expected 3 from `a` [2, 1, "
        "3]\nerror[not-broadcastable]: `b` [5, 4, 1] has 5 at axis 0, expected 1 or 2 from `a` [2, "
        "1, 3]");
}

TEST_CASE("One cause gives one error") {
  CHECK(Outcome(ConcatShape({{2, 3}, {2, 3}, {2, 4}, {2, 4}}, 0)) ==
        "error[dim-mismatch]: `shapes[2]` [2, 4] has 4 at axis 1, expected 3 from `shapes[0]` [2, "
        "3]");
  CHECK(Outcome(TransposeShape({2, 3}, {0, 1, 2})) ==
        "error[wrong-length]: `perm` [0, 1, 2] has 3 elements, expected 2, one for each axis of "
        "`x` [2, 3]");
  CHECK(Outcome(PoolShape({1, 1, 2, 2}, {3, 3})) ==
        "error[dim-mismatch]: `x` [1, 1, 2, 2] has 2 at axis 2, expected at least 3\n  help: the "
        "output would be empty, with kernel 3, stride 1, dilation 1 and pads 0 and 0");
}

TEST_CASE("SplitShapes solves one size that is not known") {
  CHECK(Outcome(SplitShapes({5}, 0, {2, Dim()})) == "[[2], [3]]");
  CHECK(Outcome(SplitShapes({5}, 0, {6, "n"})) ==
        "error[dim-mismatch]: `sizes` [6, n] adds up to n + 6, expected 5 from axis 0 of `x` "
        "[5]");
}

TEST_CASE("PoolShape takes large and uneven pads, and pools globally or adaptively") {
  PoolOptions options;
  options.pads_end = {3};
  CHECK(Outcome(PoolShape({1, 1, 4}, {2}, options)) == "[1, 1, 6]");
  options.limit_pads = true;
  CHECK(Outcome(PoolShape({1, 1, 4}, {2}, options)) ==
        "error[out-of-range]: `pads_end[0]` is 3, expected <= 1, half of `kernel[0]` = 2");
  options.adaptive = true;
  CHECK(Outcome(PoolShape({"n", 3, "w"}, {7}, options)) == "[n, 3, 7]");
  options.global = true;
  CHECK(Outcome(PoolShape({"n", 3, "w"}, {}, options)) == "[n, 3, 1]");
}

}  // namespace opvet::messages_test
