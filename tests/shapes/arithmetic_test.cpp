#include <cstdint>
#include <string>

#include "opvet/shapes.hpp"
#include "support/outcome.hpp"

namespace opvet::arithmetic_test {

/// The errors of one match, or else the bindings.
std::string Solved(const Shape& shape, const char* pattern) {
  DimBindings dims;
  const Report report = dims.Match("x", shape, pattern);
  return report.ok() ? dims.ToString() : report.ToString();
}

TEST_CASE("patterns floor, take remainders, and call min and max") {
  constexpr Pattern kBlocked = "c,(c+15)//16,min(c,max(2,c%16))";
  DimBindings dims;
  CHECK(Outcome(dims.Match("x", {35, 3, 3}, kBlocked)) == "ok");
  CHECK(Outcome(dims.Evaluate("y", "(0-c)%4 (1-c)//4+9 c//2*2")) == "[1, 0, 34]");
  CHECK(Solved({2, 3, 3}, "min max max(min,max)") == "`max` = 3, `min` = 2");
  CHECK(Solved({35, 2}, "c (c+15)//16") ==
        "error[dim-mismatch]: `x` [35, 2] has 2 at axis 1, expected `(c+15)//16` = 3\n"
        "  help: `c` = 35 from `x` [35, 2]");
  CHECK(Solved({1}, "n%0") == "error[division-by-zero]: `x` needs `n%0`, which divides by zero");
}

TEST_CASE("a call's name is no size") {
  DimBindings dims;
  CHECK(Outcome(dims.Match("x", {2, 2}, "a min(a,4)")) == "ok");
  CHECK(Outcome(dims.Where("min", AtLeast(1))) ==
        "error[bad-definition]: `min` is in no pattern so far");
}

TEST_CASE("a malformed call is located") {
  const auto fault = [](const std::string& text, const std::string& expected) {
    CHECK(Outcome(Pattern(text).Validate()) ==
          "error[bad-pattern]: `pattern` has the pattern \"" + text + "\", expected " + expected);
  };
  fault("min(a)", "`,` at offset 5");
  fault("min(a,b,c)", "`)` at offset 7");
  fault("max(a, b)", "a name, a number or `(` at offset 6");
  fault("abs(a)", "an operator or a space at offset 3");
  fault("a///b", "a name, a number or `(` at offset 3");
}

TEST_CASE("a free name is bound only if one value will do") {
  CHECK(Solved({5}, "min(n,8)") == "`n` = 5");
  CHECK(Solved({9}, "max(8,n)") == "`n` = 9");
  CHECK(Solved({4}, "8//n") == "`n` = 2");
  CHECK(Solved({8}, "min(n,8)") == "`n` = ?");
  CHECK(Solved({3}, "n//2") == "`n` = ?");
  CHECK(Solved({4}, "n%4") ==
        "error[dim-mismatch]: `x` [4] has 4 at axis 0, expected `n%4` for some size `n`");
}

TEST_CASE("a term gives the same verdict before its name is bound as after") {
  for (const char* term :
       {"n//3", "n//1", "(n-4)//(0-2)", "12//n", "12//(n-3)", "0//n", "n%4", "n%(0-3)+2", "7%n",
        "7%(n-9)+5", "min(n,5)", "max(n-3,0)", "2*(n//2)", "min(2*n,7)", "max(12/n,3)"}) {
    for (int n = 0; n < 16; ++n) {
      for (int size = 0; size < 16; ++size) {
        DimBindings early;
        DimBindings late;
        const bool holds = early.Bind("n", n).ok() && early.Match("x", {size}, term).ok();
        CAPTURE(std::string(term));
        CAPTURE(n);
        CAPTURE(size);
        REQUIRE((late.Match("x", {size}, term).ok() && late.Bind("n", n).ok()) == holds);
      }
    }
  }
}

TEST_CASE("checkers and patterns refuse an invalid size") {
  const Dim bad = Dim(INT64_MAX) + 1;
  const std::string alone = "error[overflow]: `n` is invalid, expected a size that fits int64";
  CHECK(Outcome(Validate("n", bad, AtLeast(0))) == alone);
  CHECK(Outcome(Validate("n", bad, !AtLeast(0))) == alone);
  CHECK(Outcome(Validate("n", bad, Satisfies([](const Dim&) { return true; }, "any"))) == alone);
  CHECK(Outcome(DimBindings().Bind("n", bad)) == alone);
  const std::string in_shape =
      "error[overflow]: `x` [2, invalid] has invalid at axis 1, expected a size that fits int64";
  CHECK(Outcome(ValidateShape("x", {2, bad})) == in_shape);
  CHECK(Solved({2, bad}, "a b") == in_shape);
  CHECK(Solved({2, bad}, "...") == in_shape);
}

}  // namespace opvet::arithmetic_test
