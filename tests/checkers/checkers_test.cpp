#include "opvet/checkers.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::checkers_test {

using Ints = std::vector<int>;

constexpr auto kWindow = SizeIs(2) && Each(GreaterThan(0));
constexpr auto kPowerOfTwo =
    Satisfies([](int64_t n) { return n > 0 && (n & (n - 1)) == 0; }, "a power of two");

struct Even : Checker {
  constexpr bool operator()(int64_t n) const { return n % 2 == 0; }
  static std::string Describe() { return "even"; }
};

static_assert(GreaterThan(0)(3) && !GreaterThan(0)(0) && AtLeast(0)(0) && LessThan(1)(0.5));
static_assert(kWindow(std::array{1, 2}) && kPowerOfTwo(8) && InEnum({"a", "b"})("b"));
static_assert(IsPermutation()(std::array{2, 0, 1}) && Sorted()(std::array{1, 1}) &&
              Unique()(std::array{1, 2}));

TEST_CASE("each checker says what it found and what it expected") {
  CHECK(Outcome(Validate("n", 0, GreaterThan(0))) == "error[out-of-range]: `n` is 0, expected > 0");
  CHECK(Outcome(Validate("n", 0.25F, Between(1, 2.5))) ==
        "error[out-of-range]: `n` is 0.25, expected in [1, 2.5]");
  CHECK(Outcome(Validate("n", DType::kBool, EqualTo(DType::kInt8))) ==
        "error[not-equal]: `n` is bool, expected int8");
  CHECK(Outcome(Validate("n", 12, MultipleOf(8))) ==
        "error[not-multiple]: `n` is 12, expected a multiple of 8");
  CHECK(Outcome(Validate("n", -HUGE_VAL, Finite())) ==
        "error[not-finite]: `n` is -inf, expected finite");
  CHECK(Outcome(Validate("s", "", NonEmpty())) ==
        "error[wrong-length]: `s` is \"\", expected non-empty");
  CHECK(Outcome(Validate("v", Ints{1}, SizeIs(AtLeast(2)))) ==
        "error[wrong-length]: `v` [1] has 1 element, expected >= 2");
  CHECK(Outcome(Validate("v", Ints{1, 2, 1}, Unique())) ==
        "error[not-unique]: `v[2]` is 1, as is `v[0]`, expected unique elements");
  CHECK(Outcome(Validate("v", Ints{1, 3, 2}, Sorted())) ==
        "error[not-sorted]: `v[2]` is 2 after 3, expected ascending order");
  CHECK(Outcome(Validate("v", Ints{0, 2}, IsPermutation())) ==
        "error[not-permutation]: `v[1]` is 2, expected a permutation of 0 to 1");
  CHECK(Outcome(Validate("v", Ints{1, 1}, IsPermutation())) ==
        "error[not-permutation]: `v[1]` is 1, as is `v[0]`, expected a permutation of 0 to 1");
  const Report report = Validate("layout", std::string("nhwc"), InEnum({"NCHW", "NHWC"}));
  CHECK(Outcome(report) ==
        "error[not-in-enum]: `layout` is \"nhwc\", expected one of \"NCHW\", \"NHWC\"\n  help: did "
        "you mean \"NHWC\"?");
  CHECK(report[0].actual == "\"nhwc\"");
  CHECK(report[0].expected == "one of \"NCHW\", \"NHWC\"");
}

TEST_CASE("comparison is exact across types") {
  CHECK(Outcome(Validate("v", {1U, 2U}, Each(GreaterThan(-1)))) == "ok");
  CHECK(LessThan(0U)(-1));
  CHECK(GreaterThan(-1)(UINT64_MAX));
  CHECK(GreaterThan(0x1p53)((int64_t{1} << 53) + 1));
  CHECK(AtMost(0.1)(0.1F));
  CHECK(InEnum({0.1, 0.2})(0.1F));
  CHECK_FALSE(AtMost(1e300)(HUGE_VALF));
  CHECK(AtLeast(Scalar(2))(2.0));
}

TEST_CASE("NaN fails every bound, a negated one too") {
  CHECK_FALSE((AtLeast(0) || LessThan(0))(NAN));
  CHECK_FALSE((!GreaterThan(0))(NAN));
  CHECK_FALSE((!InEnum({1.0, 2.0}))(NAN));
  CHECK_FALSE((!MultipleOf(2))(NAN));
  CHECK_FALSE(Sorted()(std::vector<float>{NAN}));
  CHECK((!Finite())(NAN));
  CHECK(Outcome(Validate("dropout", NAN, AtLeast(0) && LessThan(1))) ==
        "error[out-of-range]: `dropout` is nan, expected >= 0 and < 1");
}

TEST_CASE("only 0 is a multiple of 0") {
  CHECK(MultipleOf(0)(0));
  CHECK_FALSE(MultipleOf(0)(4));
  CHECK(MultipleOf(-1)(INT64_MIN));
  CHECK(MultipleOf(2)(-4.0));
  CHECK(MultipleOf(8)(0x1p70));
  CHECK_FALSE(MultipleOf(1)(2.5));
}

TEST_CASE("a value reaches a lambda only without loss") {
  CHECK(kPowerOfTwo(2.0));
  CHECK(Outcome(Validate("n", 2.5, kPowerOfTwo)) ==
        "error[check-failed]: `n` is 2.5, expected a power of two");
  CHECK_FALSE(Satisfies([](int8_t n) { return n == 0; }, "zero")(256));
  CHECK(Satisfies([](const std::string& s) { return s == "a"; }, "a")("a"));
  CHECK(Satisfies([](const auto& v) { return v.size() == 1; }, "one")(Ints{4}));
}

TEST_CASE("a size that is not known passes, as the value or the bound, negated or not") {
  CHECK((GreaterThan(0) && !GreaterThan(0) && kPowerOfTwo && Even())(Dim("n")));
  CHECK((MultipleOf(Dim("n")) && AtMost(Dim()))(7));
  CHECK_FALSE(MultipleOf(Dim(2))(Dim(7)));
  CHECK((SizeIs(3) && Each(EqualTo(1)) && NonEmpty())(Shape::UnknownRank()));
  CHECK((Unique() && Sorted())(Shape{"n", 1, "m", 2}));
  CHECK_FALSE(Unique()(Shape{"n", 1, "n"}));
  CHECK(Outcome(Validate("x", Shape{3, "n", 2}, Sorted())) ==
        "error[not-sorted]: `x[2]` is 2 after 3, expected ascending order");
}

TEST_CASE("a user's checker composes, converts and reports as a built-in one does") {
  CHECK(Outcome(Validate("v", std::vector{2.0, 2.5}, Each(Even()))) ==
        "error[check-failed]: `v[1]` is 2.5, expected even");
  CHECK(Outcome(Validate("n", 4, !Even() || (AtLeast(10) && AtMost(20)))) ==
        "error[check-failed]: `n` is 4, expected not even or (>= 10 and <= 20)");
}

TEST_CASE("independent faults of a list come together, but a lambda may rely on its left") {
  CHECK(Outcome(Validate("strides", Ints{0, 1, -1}, kWindow)) ==
        "error[wrong-length]: `strides` [0, 1, -1] has 3 elements, expected 2\n"
        "error[out-of-range]: `strides[0]` is 0, expected > 0\n"
        "error[out-of-range]: `strides[2]` is -1, expected > 0");
  const auto rising =
      SizeIs(2) && Satisfies([](const Ints& v) { return v.at(0) < v.at(1); }, "rising");
  CHECK(Outcome(Validate("v", Ints{}, rising)) ==
        "error[wrong-length]: `v` [] has 0 elements, expected 2");
}

TEST_CASE("a long list or string gives a bounded report") {
  const Report report = Validate("v", Ints(100'000), Each(GreaterThan(0)));
  REQUIRE(report.size() == 8);
  CHECK(report[7].help == "99992 later elements of this list also failed");
  CHECK(Outcome(Validate("s", "\x1b" + std::string(1 << 20, 'x'), InEnum({"a"}))) ==
        "error[not-in-enum]: `s` is \"\\x1b" + std::string(63, 'x') +
            "\"... (1048577 bytes), expected \"a\"");
  Ints many(5000);
  std::iota(many.begin(), many.end(), 0);
  CHECK(IsPermutation()(many));
  many[4000] = 7;
  CHECK(Outcome(Validate("v", many, Unique())) ==
        "error[not-unique]: `v[4000]` is 7, as is `v[7]`, expected unique elements");
}

TEST_CASE("success allocates nothing") {
  const Ints strides = {1, 0};
  bool ok = false;
  CHECK(support::CountAllocations(
            [&] { ok = Validate("strides", strides, SizeIs(2) && IsPermutation()).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("trap: the operators are constrained to checkers") {
  const auto lambda = [](int) { return false; };
  static_assert(std::is_same_v<decltype(+lambda && +lambda), bool>);  // which Must refuses
  static_assert(detail::kIsChecker<decltype(Even() && Even())>);
  CHECK(Outcome(Validate("n", 0, !!GreaterThan(0))) ==
        "error[check-failed]: `n` is 0, expected not not > 0");
}

TEST_CASE("trap: Each(Each(c)) is no copy, and Between has two bound types") {
  CHECK(Outcome(Validate("m", std::vector<Ints>{{1}, {1, 0}}, Each(Each(GreaterThan(0))))) ==
        "error[out-of-range]: `m[1][1]` is 0, expected > 0");
  const size_t vocab = 10;
  CHECK_FALSE(Between(0, vocab - 1)(-1));
  CHECK(Between(0, vocab - 1)(9));
}

TEST_CASE("trap: two strings are two choices, not two iterators") {
  CHECK(InEnum({"a", "b"}).Describe() == "one of \"a\", \"b\"");
  const auto owned = InEnum(std::set<std::string>{"p", "q"}) || EqualTo(std::string(40, 'r'));
  CHECK(owned("q"));
  CHECK(owned(std::string(40, 'r')));
}

TEST_CASE("a null string fails every checker") {
  const char* const null = nullptr;
  CHECK(Outcome(Validate("device", null, InEnum({"cpu", "cuda"}))) ==
        R"(error[wrong-type]: `device` is null, expected one of "cpu", "cuda")");
  const auto named = Satisfies([](std::string_view name) { return !name.empty(); }, "a name");
  CHECK(Outcome(Validate("device", static_cast<char*>(nullptr), named)) ==
        "error[wrong-type]: `device` is null, expected a name");
  CHECK_FALSE((!EqualTo("cpu"))(null));
  CHECK_FALSE(SizeIs(0)(null));
  CHECK_FALSE((!NonEmpty() || named)(null));
  const std::vector<const char*> names = {"a", null};
  for (const Report& report :
       {Validate("names", names, Each(named)), Validate("names", names, Unique()),
        Validate("names", names, !Sorted()), Validate("names", names, !EqualTo(names))}) {
    CHECK(Outcome(report) == "error[wrong-type]: `names[1]` is null, expected a string");
  }
  CHECK(detail::Show(names) == R"(["a", null])");
}

TEST_CASE("nothing equals a null string") {
  const char* const null = nullptr;
  CHECK(Outcome(Validate("device", "", EqualTo(null))) ==
        R"(error[not-equal]: `device` is "", expected null)");
  CHECK(Outcome(Validate("device", "gpu", InEnum({"cpu", null}))) ==
        "error[not-in-enum]: `device` is \"gpu\", expected one of \"cpu\", null\n"
        "  help: did you mean \"cpu\"?");
  CHECK(InEnum({null, "cpu"})("cpu"));
}

TEST_CASE("no bound is rounded to 0 or to infinity") {
  CHECK(Outcome(Validate("eps", 0.0F, AtLeast(1e-50))) ==
        "error[out-of-range]: `eps` is 0, expected >= 1e-50");
  static_assert(LessThan(1e-50)(0.0F) && !EqualTo(-1e-50)(0.0F));
  static_assert(EqualTo(3.4028235e38)(detail::kHighest<float>));
  CHECK_FALSE(AtMost(1e300)(HUGE_VALF));
  CHECK_FALSE(AtLeast(std::numeric_limits<long double>::denorm_min())(0.0));
}

TEST_CASE("a size past int64 fails every checker") {
  CHECK(Outcome(Validate("n", Dim(UINT64_MAX), AtMost(4))) ==
        "error[overflow]: `n` is >=2^63, expected a size that fits int64");
  CHECK(Outcome(Validate("x", Shape{2, UINT64_MAX}, Unique())) ==
        "error[overflow]: `x[1]` is >=2^63, expected a size that fits int64");
  CHECK_FALSE(AtLeast(Dim(UINT64_MAX))(4));
}

TEST_CASE("a hint never changes a name's number") {
  std::vector<std::string> names;
  for (int i = 23; i >= 0; --i) names.push_back("cache_" + std::to_string(i));
  const auto hint = [&](const char* name) { return Validate("x", name, InEnum(names))[0].help; };
  CHECK(hint("cache_1.1") == R"(did you mean "cache_1"?)");
  CHECK(hint("cahce_12") == R"(did you mean "cache_12"?)");
  CHECK(hint("cache_07") == R"(did you mean "cache_7"?)");
  CHECK(hint("cache_24").empty());
}

}  // namespace opvet::checkers_test
