#include "opvet/shapes/broadcast.hpp"

#include <array>
#include <vector>

#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::broadcast_test {

TEST_CASE("Broadcast aligns at the right and stretches ones") {
  CHECK(Outcome(Broadcast({8, 1, 6, 1}, {7, 1, 5})) == "[8, 7, 6, 5]");
  CHECK(Outcome(Broadcast({}, {})) == "[]");
  CHECK(Outcome(Broadcast({0}, {1})) == "[0]");  // not the larger of the two
  CHECK(Outcome(Broadcast({1}, {0})) == "[0]");
  CHECK(Outcome(Broadcast({2, 0}, {3})) ==
        "error[not-broadcastable]: `b` [3] has 3 at axis 0, expected 1 or 0 from `a` [2, 0]");
}

TEST_CASE("Broadcast keeps what is certain of sizes that are not known") {
  CHECK(Outcome(Broadcast({"n", 1, "k", "a", "c"}, {"n", "m", 4, "b", 1})) == "[n, m, 4, ?, c]");
  CHECK(Outcome(Broadcast({Dim::Unknown()}, {0})) == "[0]");
  CHECK(Outcome(Broadcast(Shape::UnknownRank(), {3})) == "[...]");
  const std::vector<int64_t> dims = {-1, 3};
  CHECK(Outcome(Broadcast(ShapeView(dims, -1), {5, 3})) == "[5, 3]");
}

TEST_CASE("Broadcast validates sizes first") {
  CHECK(Outcome(Broadcast({-7}, {1})) ==
        "error[negative-size]: `a` [-7] has -7 at axis 0, expected >= 0\n"
        "  help: if -7 stands for an unknown size, pass it as the shape's `dynamic` marker");
  CHECK(Outcome(Broadcast({1}, std::vector<int>(65, 1))) ==
        "error[limit-exceeded]: `b` has rank 65, expected at most 64");
  static_assert(!std::is_convertible_v<double, Dim>);
}

TEST_CASE("Broadcast reads any integer range in place and does not allocate") {
  const std::vector<int32_t> a = {8, 1, 6, 1, 1, 1, 1, 2};
  const std::array<size_t, 2> b = {5, 2};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = Broadcast(a, b).ok(); }) == 0);
  CHECK(ok);
  CHECK(Outcome(Broadcast(a, b)) == "[8, 1, 6, 1, 1, 1, 5, 2]");
}

TEST_CASE("BroadcastAll blames each shape that conflicts, and says with which") {
  CHECK(Outcome(BroadcastAll({})) == "[]");
  CHECK(Outcome(BroadcastAll({{2, 1}, {3}, {4, 1, 1}})) == "[4, 2, 3]");
  const std::vector<Shape> shapes = {{1}, Shape::UnknownRank(), {2, 3}, {4}, {5, 1}};
  CHECK(Outcome(BroadcastAll(shapes)) ==
        "error[not-broadcastable]: `shapes[3]` [4] has 4 at axis 0, expected 1 or 3 from "
        "`shapes[2]` [2, 3]\n"
        "error[not-broadcastable]: `shapes[4]` [5, 1] has 5 at axis 0, expected 1 or 2 from "
        "`shapes[2]` [2, 3]");
}

TEST_CASE("BroadcastTo stretches only its first shape") {
  CHECK(Outcome(BroadcastTo({3, 1}, {2, 3, 4})) == "[2, 3, 4]");
  CHECK(Outcome(BroadcastTo({3, "n"}, {"m", 4})) == "[3, 4]");
  CHECK(Outcome(BroadcastTo(Shape::UnknownRank(), {2})) == "[2]");
  CHECK(Outcome(BroadcastTo({3}, {1})) ==
        "error[not-broadcastable]: `x` [3] has 3 at axis 0, expected 1 from `target` [1]");
  const Shape bias = {1, 3};
  CHECK(Outcome(BroadcastTo(ShapeView(bias).Labelled("bias"), {3})) ==
        "error[not-broadcastable]: `bias` [1, 3] has rank 2, expected at most 1 from `target` [3]");
}

}  // namespace opvet::broadcast_test
