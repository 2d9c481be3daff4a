#include <cstdint>

#include "opvet/core.hpp"
#include "support/outcome.hpp"

namespace opvet::dim_test {

TEST_CASE("arithmetic on numbers is Python's") {
  CHECK(opvet::FloorDiv(Dim(56) + 2 * Dim(1) - 3, 2) + 1 == 28);
  struct Case {
    int a, b, floor, ceil, rest;
  };
  const Case cases[] = {{7, 2, 3, 4, 1},    {-7, 2, -4, -3, 1}, {7, -2, -4, -3, -1},
                        {-7, -2, 3, 4, -1}, {6, -3, -2, -2, 0}, {0, 5, 0, 0, 0}};
  for (const Case& c : cases) {
    CHECK(FloorDiv(c.a, c.b) == c.floor);
    CHECK(CeilDiv(c.a, c.b) == c.ceil);
    CHECK(Dim(c.a) % c.b == c.rest);
  }
  CHECK(Min(-1, 2) == -1);
  CHECK(Max(-1, 2) == 2);
  CHECK(CeilDiv(INT64_MAX, 2) == int64_t{1} << 62);
  CHECK(Dim(INT64_MIN) % -1 == 0);
}

TEST_CASE("an unknown operand gives an unknown size") {
  const Dim n("n");
  for (const Dim& same : {n + 0, 0 + n, n - 0, n * 1, 1 * n, FloorDiv(n, 1), CeilDiv(n, 1)}) {
    CHECK(same == n);
  }
  const Dim unknown;
  for (const Dim& lost : {unknown + 1, n - unknown, unknown * 2, unknown % 2, FloorDiv(unknown, -1),
                          CeilDiv(4, unknown), Min(n, unknown), Max(1, unknown)}) {
    CHECK(lost == Dim::Unknown());
  }
  CHECK(n * 0 == 0);
  CHECK(0 * Dim() == 0);
}

TEST_CASE("overflow and division by zero are invalid, which spreads") {
  for (const Dim& bad : {Dim(INT64_MAX) + 1, Dim(INT64_MIN) - 1, Dim(INT64_MAX) * 2, FloorDiv(1, 0),
                         CeilDiv("n", 0), Dim() % 0, FloorDiv(INT64_MIN, -1), Dim(UINT64_MAX)}) {
    CHECK(bad.is_invalid());
    CHECK_FALSE(bad.is_known());
    CHECK_FALSE(bad.is_named());
    for (const Dim& other : {Dim(0), Dim(1), Dim(5), Dim("n"), Dim()}) {
      for (const Dim& result :
           {bad + other, other - bad, other * bad, bad % other, FloorDiv(bad, other),
            CeilDiv(other, bad), Min(bad, other), Max(other, bad)}) {
        CHECK(result.is_invalid());
      }
    }
  }
  CHECK(Outcome(Shape{2, FloorDiv(1, 0)}.ToDims<int>(-1)) ==
        "error[overflow]: `shape` [2, invalid] has invalid at axis 1, expected a size in [0, "
        "2147483647]");
}

}  // namespace opvet::dim_test
