#include "opvet/values/watch.hpp"

#include "values/fixture.hpp"

namespace opvet::watch_test {

const fixture::Tensor kX = Floats({-1, 0, 0, 5});  // mean 1, abs mean 1.5

std::string On(const Watch& watch, const TensorView& tensor, const TensorView& previous = {}) {
  return Outcome(watch.Validate("x", tensor, previous));
}

std::string Hit(const char* message) { return std::string("error[watch-hit]: ") + message; }

TEST_CASE("tensor_overflow, weight_overflow and gradient_exploding") {
  const Watch finite(Metric::kNonFiniteCount, EqualTo(0));
  CHECK(On(finite, kX) == "ok");
  CHECK(On(finite, Floats({1, -kInf, kNan})) ==
        Hit("`x[1]` is -inf, making the non-finite count 2, expected 0"));
}

TEST_CASE("operator_overflow is a watch on the flag that the hardware sets") {
  const Watch clear(Metric::kMax, EqualTo(0));
  CHECK(On(clear, Longs({0, 0})) == "ok");
  CHECK(On(clear, Longs({0, 1})) == Hit("`x[1]` is 1, making the max 1, expected 0"));
}

TEST_CASE("too_large, too_small and gradient_vanishing are strict") {
  const struct {
    Metric metric;
    double value;
    const char* finding;
  } kCases[] = {{Metric::kAbsMean, 1.5, "`x` has abs mean 1.5"},
                {Metric::kMax, 5, "`x[3]` is 5, making the max 5"},
                {Metric::kMin, -1, "`x[0]` is -1, making the min -1"},
                {Metric::kMean, 1, "`x` has mean 1"},
                {Metric::kSpread, 6, "`x` has spread 6"}};  // max_min_gt and max_min_lt
  for (const auto& [metric, value, finding] : kCases) {
    CHECK(On({metric, AtMost(value)}, kX) == "ok");
    CHECK(On({metric, AtLeast(value)}, kX) == "ok");
    CHECK(On({metric, AtMost(value - 1)}, kX) ==
          Hit(finding) + fmt::format(", expected <= {}", value - 1));
    CHECK(On({metric, AtLeast(value + 1)}, kX) ==
          Hit(finding) + fmt::format(", expected >= {}", value + 1));
  }
  CHECK(On({Metric::kAbsMean, AtLeast(1e-9)}, Doubles({1e-10})) ==
        Hit("`x` has abs mean 1e-10, expected >= 1e-09"));
}

TEST_CASE("An extreme is judged in the elements' own type") {
  CHECK(On({Metric::kMax, AtMost(0.1)}, Floats({0.1F})) == "ok");
  CHECK(On({Metric::kMax, AtMost(0x1p53)}, Longs({9007199254740993})) != "ok");
  CHECK(On({Metric::kSpread, AtMost(1.0)}, Longs({INT64_MIN, INT64_MAX})) ==
        Hit("`x` has spread 18446744073709551615, expected <= 1"));
}

TEST_CASE("tensor_all_zero is inclusive") {
  const Watch alive(Metric::kZeroPercentage, LessThan(100));
  CHECK(On(alive, kX) == "ok");
  CHECK(On(alive, Floats({0, -0.0F, 0})) == Hit("`x` has zero percentage 100, expected < 100"));
  CHECK(On({Metric::kZeroPercentage, LessThan(50)}, kX) != "ok");
}

TEST_CASE("weight_initialization applies at step 0 only") {
  const Watch watches[] = {{Metric::kZeroPercentage, LessThan(50)},
                           {Metric::kMax, AtMost(1.0)},
                           {Metric::kMin, AtLeast(0.0)}};
  for (const Watch& watch : watches) {
    TensorStore store;
    for (const int step : {0, 1}) {
      REQUIRE(store.SetStep(step).ok());
      REQUIRE(store.Put("w", kX).ok());
      CHECK(store.Validate("w", watch.OnlyAtStep(0)).ok() == (step == 1));
    }
  }
}

TEST_CASE("weight_not_changed binds its tolerances by name, and honours them") {
  const Watch moves(Metric::kChangedCount, GreaterThan(0));
  const std::string still = Hit("`x` has changed count 0, expected > 0");
  CHECK(On(moves, Doubles({1 + 9e-6, 9e-9}), Doubles({1, 0})) == still);
  CHECK(On(moves, Doubles({1 + 2e-5, 0}), Doubles({1, 0})) == "ok");
  CHECK(On(moves, Doubles({1, 2e-8}), Doubles({1, 0})) == "ok");
  CHECK(On(moves.WithTolerance({/*rtol=*/0.5, /*atol=*/0}), Floats({6}), Floats({10})) == still);
  CHECK(On(moves.WithTolerance({/*rtol=*/0, /*atol=*/0.5}), Floats({6}), Floats({10})) == "ok");
  CHECK(On(moves.WithTolerance({0, 0}), Doubles({1e-9}), Doubles({0})) == "ok");
  const std::string nan =
      "`x[0]` is nan, expected finite; 1 of 1 element fails (1 nan, 0 infinite)";
  CHECK(On(moves.WithTolerance({0, 0, /*equal_nan=*/true}), Floats({kNan}), Floats({kNan})) ==
        still + "\nwarning[not-finite]: " + nan + "\nwarning[not-finite]: previous " + nan);
}

TEST_CASE("weight_change_too_large and weight_change_too_small") {
  const Watch gentle(Metric::kUpdateRatio, AtMost(0.1));
  const Watch moving(Metric::kUpdateRatio, AtLeast(1e-4));
  CHECK(On(gentle, Floats({21, -21}), Floats({20, -20})) == "ok");
  CHECK(On(moving, Floats({21, -21}), Floats({20, -20})) == "ok");
  CHECK(On(gentle, Doubles({2e-9}), Doubles({0})) ==
        Hit("`x` has update ratio 2, expected <= 0.1"));
  CHECK(On(gentle, Doubles({1e308}), Doubles({-1e308})) != "ok");
  CHECK(On(moving, kX, kX) == Hit("`x` has update ratio 0, expected >= 0.0001"));
}

TEST_CASE("tensor_range and activation_range include both ends") {
  CHECK(On(Watch(Metric::kRangePercentage, AtMost(75.0)).InRange(-1, 0), kX) == "ok");
  CHECK(On(Watch(Metric::kRangePercentage, AtLeast(76.0)).InRange(-1, 0), kX) ==
        Hit("`x` has range percentage 75, expected >= 76"));
  const Watch some(Metric::kRangePercentage, AtLeast(0.1));
  const Watch tanh = some.InRange(std::tanh(-8.8), std::tanh(8.8));
  const Watch sigmoid = some.InRange(1 / (1 + std::exp(16.2)), 1 / (1 + std::exp(-16.2)));
  const Watch relu = Watch(Metric::kRangePercentage, AtMost(99.9)).InRange(-1, 0);
  const std::string saturated = Hit("`x` has range percentage 0, expected >= 0.1");
  CHECK(On(tanh, Floats({-1, 1})) == saturated);
  CHECK(On(sigmoid, Floats({0, 1})) == saturated);
  CHECK(On(relu, Floats({0, 0})) == Hit("`x` has range percentage 100, expected <= 99.9"));
  for (const Watch& watch : {tanh, sigmoid, relu}) CHECK(On(watch, Floats({0, 0.5})) == "ok");
}

TEST_CASE("An empty tensor has percentages of 0, and no mean") {
  CHECK(On({Metric::kZeroPercentage, EqualTo(0)}, Floats({})) == "ok");
  CHECK(On(Watch(Metric::kRangePercentage, EqualTo(0)).InRange(0, 1), Floats({})) == "ok");
  CHECK(On({Metric::kMean, AtMost(1.0)}, Floats({})) ==
        "warning[empty-tensor]: `x` has no elements, and so no mean");
}

TEST_CASE("NaN, infinity and a missing previous step are errors in place of a hit") {
  const Watch gentle(Metric::kUpdateRatio, AtMost(0.1));
  CHECK(On({Metric::kMax, AtMost(1.0)}, Floats({5, kInf})) ==
        "error[not-finite]: `x[1]` is inf, expected finite; 1 of 2 elements fails (0 nan, 1 "
        "infinite)");
  CHECK(On(gentle, Floats({kNan})) ==
        "error[not-finite]: `x[0]` is nan, expected finite; 1 of 1 element fails (1 nan, 0 "
        "infinite)\n"
        "error[missing-previous-step]: `x` has no previous step, which its update ratio needs");
  CHECK(gentle.Validate("x", Floats({1}), Floats({kNan}))[0].role == "previous");
  CHECK(On(gentle, kX, Floats({1})) ==
        "error[dim-mismatch]: `x` has shape [4], expected [1] from `previous`");
}

TEST_CASE("The nan count looks past the infinities of a mask") {
  const Watch no_nan(Metric::kNanCount, EqualTo(0));
  CHECK(On(no_nan, Floats({1, -kInf})) == "ok");
  CHECK(On(no_nan, Floats({1, -kInf, kNan})) ==
        Hit("`x[2]` is nan, making the nan count 1, expected 0"));
  CHECK(On({Metric::kNanCount, EqualTo(1)}, kX) == Hit("`x` has nan count 0, expected 1"));
}

TEST_CASE("The abs max sees a large negative element") {
  const Watch bounded(Metric::kAbsMax, AtMost(100));
  CHECK(On(bounded, Floats({1, -1e30F})) ==
        Hit("`x[1]` is -1e+30, making the abs max 1e+30, expected <= 100"));
  CHECK(On(bounded, Longs({INT64_MAX, INT64_MIN})) ==
        Hit("`x[1]` is -9223372036854775808, making the abs max 9223372036854775808, expected <= "
            "100"));
  CHECK(On({Metric::kAbsMax, AtMost(0.1)}, Floats({-0.1F})) == "ok");
}

TEST_CASE("The norm and the deviation are metrics") {
  CHECK(On({Metric::kNorm, AtMost(4)}, Floats({3, 4})) == Hit("`x` has norm 5, expected <= 4"));
  CHECK(On({Metric::kStddev, AtLeast(1)}, Floats({3, 4})) ==
        Hit("`x` has stddev 0.5, expected >= 1"));
  CHECK(On({Metric::kNorm, AtMost(4)}, Doubles({1.5e308, 1.5e308})) ==
        Hit("`x` has norm inf, expected <= 4"));
}

TEST_CASE("A complex tensor has the metrics that need no order") {
  const fixture::Tensor z = Complexes({0, 1, -3, 4});
  CHECK(On({Metric::kAbsMax, AtMost(4)}, z) ==
        Hit("`x[1]` is (-3+4j), making the abs max 5, expected <= 4"));
  CHECK(On({Metric::kNanCount, EqualTo(0)}, Complexes({kInf, 0, 1, kNan})) ==
        Hit("`x[1]` is (1+nanj), making the nan count 1, expected 0"));
  CHECK(On({Metric::kChangedCount, EqualTo(1)}, z, Complexes({0, 1, -3, -4})) == "ok");
  CHECK(On({Metric::kMax, AtMost(4)}, z) ==
        "error[dtype-not-allowed]: `x` has dtype complex64, expected a real one for its max");
}

TEST_CASE("A watch judges statistics that have what its metric needs") {
  const Watch norm(Metric::kNorm, AtMost(10));
  Statistics s;
  CHECK(Outcome(norm.Validate("g", s)) ==
        "warning[empty-tensor]: `g` has no elements, and so no norm");
  s.count = s.finite_count = 8;
  CHECK(Outcome(norm.Validate("g", s)) ==
        "error[bad-argument]: `g` has statistics without `norm`, which its norm needs");
  s.norm = 10;
  CHECK(Outcome(norm.Validate("g", s)) == "ok");
  s.norm = 10.5;
  CHECK(Outcome(norm.Validate("g", s)) == Hit("`g` has norm 10.5, expected <= 10"));
  CHECK(Outcome(Watch(Metric::kZeroPercentage, LessThan(100)).Validate("g", s)) ==
        "error[bad-argument]: `g` has statistics without `zero_count` or the counts of signs, "
        "which its zero percentage needs");
  CHECK(Outcome(Watch(Metric::kUpdateRatio, AtMost(1)).Validate("g", s)) ==
        "error[bad-argument]: `g` has only statistics, and its update ratio needs the elements");
  s.count += s.nan_count = 2;
  CHECK(Outcome(norm.Validate("g", s)) ==
        "error[not-finite]: `g` is not finite; 2 of 10 elements fail (2 nan, 0 infinite)");
  CHECK(Outcome(Watch(Metric::kNanCount, EqualTo(0)).Validate("g", s)) ==
        Hit("`g` has nan count 2, expected 0"));
}

TEST_CASE("Statistics that contradict themselves are refused") {
  const std::pair<void (*)(Statistics&), const char*> kCases[] = {
      {[](Statistics& s) { s.nan_count = -1; }, "`nan_count` is -1, expected >= 0"},
      {[](Statistics& s) { s.nan_count = INT64_MAX; },
       "`count` is 4, expected the sum of 4 finite, 9223372036854775807 nan, 0 inf and 0 -inf"},
      {[](Statistics& s) { s.zero_count = 3; },
       "`finite_count` is 4, expected at least the sum of 1 negative, 3 zero and 1 positive"},
      {[](Statistics& s) { (s = {}).mean = 0; },
       "`mean` is 0, expected none, as no element is finite"},
      {[](Statistics& s) { s.norm = kNan; }, "`norm` is nan, expected finite"},
      {[](Statistics& s) { s.stddev = -1; }, "`stddev` is -1, expected >= 0"},
      {[](Statistics& s) { s.min = 6; }, "`min` is 6, expected at most `max` = 5"},
      {[](Statistics& s) { s.min = 0; }, "`negative_count` is 1, expected 0 as `min` is 0"},
      {[](Statistics& s) { s.mean = 6; }, "`mean` is 6, expected at most `max` = 5"},
      {[](Statistics& s) { s.abs_max = 1; },
       "`max(-min, max)` is 5, expected at most `abs_max` = 1"},
      {[](Statistics& s) { s.norm = 4; }, "`abs_max` is 5, expected at most `norm` = 4"},
      {[](Statistics& s) { s.norm = 12; },
       "`norm / sqrt(finite_count)` is 6, expected at most `abs_max` = 5"}};
  const Watch watch(Metric::kNanCount, EqualTo(0));
  for (const auto& [spoil, message] : kCases) {
    Statistics s = *ComputeStatistics(kX);
    spoil(s);
    CHECK(Outcome(watch.Validate("g", s)) ==
          std::string("error[bad-argument]: `g` has statistics whose ") + message);
  }
  Statistics rounded = *ComputeStatistics(Floats({1.003F}));
  rounded.norm = 1;  // in bfloat16
  CHECK(Outcome(watch.Validate("g", rounded)) == "ok");
}

TEST_CASE("A mistake in a watch fails every check") {
  static_assert(!std::is_constructible_v<Watch, Metric>, "a watch needs a threshold");
  const Watch share(Metric::kRangePercentage, AtMost(50.0));
  const Watch moves(Metric::kChangedCount, GreaterThan(0));
  const std::pair<Watch, const char*> kCases[] = {
      {{Metric::kMax, AtMost(double{kNan})}, "`threshold` of max is nan, expected finite"},
      {{Metric::kMin, AtLeast(-HUGE_VAL)}, "`threshold` of min is -inf, expected finite"},
      {{Metric::kZeroPercentage, LessThan(101)},
       "`threshold` of zero percentage is 101, expected in [0, 100]"},
      {{Metric::kAbsMean, AtMost(-1.0)}, "`threshold` of abs mean is -1, expected >= 0"},
      {{Metric::kUpdateRatio, !(Between(-1, 1) && Finite())},
       "`threshold` of update ratio is -1, expected >= 0"},
      {{Metric::kSpread, AtMost(-1.0)}, "`threshold` of spread is -1, expected >= 0"},
      {{Metric::kSpread, AtLeast(0.0)}, "`threshold` of spread is 0, expected > 0"},
      {share, "`range` is missing, and range percentage needs one"},
      {share.InRange(1, 0), "`range` is [1, 0], expected finite ends in order"},
      {share.InRange(0, kNan), "`range` is [0, nan], expected finite ends in order"},
      {moves.InRange(0, 1), "`range` does not apply to changed count"},
      {share.InRange(0, 1).WithTolerance({}), "`tolerance` does not apply to range percentage"},
      {moves.WithTolerance({0, kNan}), "`atol` is nan, expected finite and >= 0"},
      {moves.WithTolerance({-1, 0}), "`rtol` is -1, expected finite and >= 0"},
      {moves.OnlyAtStep(-1), "`step` is -1, expected >= 0"}};
  for (const auto& [watch, message] : kCases) {
    CHECK(Outcome(watch.ValidateDefinition()) == std::string("error[bad-definition]: ") + message);
    CHECK(On(watch, kX, kX) == Outcome(watch.ValidateDefinition()));
  }
  CHECK(Watch(Metric::kSpread, AtMost(0.0)).ValidateDefinition().ok());
}

}  // namespace opvet::watch_test
