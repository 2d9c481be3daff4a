// Checks that cannot be decided when they are made.
#include <algorithm>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "opvet/ops.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::waiting_test {

constexpr DType kF32 = DType::kFloat32;

/// An `ArgChecker` whose tensors are all float32.
struct Args {
  Args& Tensor(std::string_view name, Shape shape, std::string_view pattern) {
    args.Tensor(name, TensorSpec{kF32, std::move(shape)}, kF32, pattern);
    return *this;
  }
  Args& Absent(std::string_view name, std::string_view pattern) {
    args.OptionalTensor(name, std::nullopt, kF32, pattern);
    return *this;
  }
  template <typename C>
  Args& Where(std::string_view name, const C& checker) {
    args.Where(name, checker);
    return *this;
  }
  std::string Finish() const { return Outcome(args.Finish()); }

  ArgChecker args{"f"};
};

TEST_CASE("Where waits for its size") {
  CHECK(Args().Where("n", AtMost(4)).Tensor("x", {9}, "n").Finish() ==
        "error[out-of-range]: f: argument `x` [9] has `n` = 9 at axis 0, expected <= 4");
  CHECK(Args().Where("n", AtMost(4)).Tensor("x", {3}, "n").Finish() == "ok");
  CHECK(Args().Where("n", AtMost(4)).Tensor("x", {18}, "2*n").Finish() ==
        "error[out-of-range]: f: argument `x` [18] makes `n` = 9, expected <= 4");
  CHECK(Args().Tensor("x", {"batch"}, "n").Where("n", AtMost(4)).Tensor("y", {9}, "n").Finish() ==
        "error[out-of-range]: f: argument `y` [9] has `n` = 9 at axis 0, expected <= 4");

  ArgChecker args("f");
  CHECK(args.Where("n", AtMost(4)));
  CHECK_FALSE(args.Bind("n", 9));
  CHECK(Outcome(args.Finish()) == "error[out-of-range]: f: argument `n` is 9, expected <= 4");
}

TEST_CASE("a waiting check owns its name, checker and pattern") {
  Args args;
  args.Where(std::string("a_long_name_of_a_size"), InEnum(std::vector<int>{1, 2}));
  args.Tensor("x", {3, 5}, std::string("a_long_name_of_a_size+k _ | _ a_long_name_of_a_size+k"));
  CHECK(args.Tensor("y", {0}, "k").Finish() ==
        "error[not-in-enum]: f: argument `x` [3, 5] makes `a_long_name_of_a_size` = 3, expected "
        "one of 1, 2");
}

TEST_CASE("a name that nothing mentions is a mistake, and one of an absent tensor is not") {
  CHECK(Args().Where("heds", AtMost(4)).Tensor("x", {9}, "heads").Finish() ==
        "error[bad-definition]: f: argument `heds` is in no pattern so far\n"
        "  help: did you mean `heads`?");
  CHECK(Args().Where("n", AtMost(4)).Absent("x", "n").Finish() == "ok");
  CHECK(Args().Where("n", AtMost(4)).Tensor("x", {1, 2}, "n").Finish() ==
        "error[rank-mismatch]: f: argument `x` [1, 2] has rank 2, expected 1 for \"n\"");
  CHECK(Args().Where("g", AtMost(4)).Tensor("x", {9}, "*g").Finish() ==
        "error[bad-pattern]: f: argument `g` names both one size and several axes");
}

TEST_CASE("later shapes narrow the alternatives of an earlier one") {
  const auto channels = [](int64_t size) {
    return Args().Tensor("x", {8, 7, 7, 64}, "N C H W | N H W C").Tensor("b", {size}, "C").Finish();
  };
  CHECK(channels(7) == "ok");
  CHECK(channels(64) == "ok");
  CHECK(channels(99) ==
        "error[dim-mismatch]: f: argument `b` [99] has 99 at axis 0, expected `C` = 7 or 64 from "
        "`x` [8, 7, 7, 64]");

  Args args;
  args.Tensor("x", {8, 5, 7, 64}, "N C H W | N H W C");
  CHECK(args.args.Get("N") == 8);
  CHECK(args.args.Get("H") == Dim());
  args.Tensor("b", {64}, "C");
  CHECK(args.args.Get("H") == 5);

  CHECK(Args().Tensor("x", {2, 3}, "a b | b a").Tensor("y", {3, 4}, "a c | c a").args.Get("b") ==
        2);
  CHECK(Args().Tensor("x", {6, 9}, "a b | b a").Where("a", AtMost(4)).Finish() ==
        "error[out-of-range]: f: argument `x` [6, 9] has `a` = 6 at axis 0, expected <= 4");
  CHECK(Args()
            .Tensor("x", {7, 64}, "C W | W C")
            .Where("C", AtLeast(10))
            .Where("W", AtLeast(10))
            .Finish() ==
        "error[out-of-range]: f: argument `x` [7, 64] has `W` = 7 at axis 0, expected >= 10");
}

TEST_CASE("two open groups wait for another pattern to bind one") {
  CHECK(Args()
            .Tensor("x", {2, 3, 4}, "*a *b")
            .Tensor("y", {2}, "*a")
            .Tensor("z", {3, 5}, "*b")
            .Finish() ==
        "error[dim-mismatch]: f: argument `z` [3, 5] has 5 at axis 1, expected 4 as `*b` = [3, 4] "
        "from `x` [2, 3, 4]");
  CHECK(Args().Tensor("x", {2, 3}, "*a *b").Absent("y", "*a").Finish() == "ok");
  CHECK(Args().Tensor("x", {2, 3}, "*a *b").Finish() ==
        "error[bad-pattern]: f: argument `x` has the pattern \"*a *b\", in which more than one "
        "group of axes is not yet bound");
}

TEST_CASE("bindings on their own wait too, and so do their copies") {
  DimBindings dims;
  CHECK(Outcome(dims.Match("x", {"batch"}, "n")) == "ok");
  CHECK(Outcome(dims.Where("n", AtMost(4))) == "ok");
  DimBindings copy = dims;
  CHECK(Outcome(copy.Match("y", {9}, "n")) ==
        "error[out-of-range]: `y` [9] has `n` = 9 at axis 0, expected <= 4");
  CHECK(Outcome(dims.Bind("n", 3)) == "ok");
}

TEST_CASE("waiting allocates nothing") {
  const TensorSpec x{kF32, {8, 7, 7, 64}};
  const TensorSpec bias{kF32, {64}};
  bool ok = false;
  CHECK(support::CountAllocations([&] {
          ArgChecker args("f");
          args.Where("C", AtMost(256) && MultipleOf(8));
          args.Tensor("x", x, kF32, "N C H W | N H W C");
          args.Where("H", MultipleOf(args.Get("W")));
          args.Tensor("bias", bias, kF32, "C");
          ok = args.Finish().ok();
        }) == 0);
  CHECK(ok);
}

TEST_CASE("the order of the calls never changes the verdict") {
  const char* const patterns[] = {"a",           "a b",       "b c",        "a b | b a",
                                  "a c | c b",   "a | b | c", "a+b",        "a+b a | c c",
                                  "a*b c",       "2*a",       "#a b",       "*g",
                                  "*g a",        "*g *h",     "*h | a a",   "*g a | b *h",
                                  "*g *h c | a", "... c",     "c/a b",      "_ b | b _",
                                  "a-b",         "a//2",      "3//a b",     "a%2 c",
                                  "c%a",         "min(a,2)",  "max(a,b),c", "min(b,2) a | a//b c"};
  const char* const names[] = {"a", "b", "c"};
  std::mt19937 random(12);
  const auto below = [&random](size_t limit) { return random() % limit; };
  int passed = 0;
  for (int round = 0; round < 4000; ++round) {
    std::vector<std::function<void(ArgChecker&)>> calls;
    for (size_t count = 2 + below(4); calls.size() < count;) {
      const char* pattern = patterns[below(std::size(patterns))];
      const char* name = names[below(3)];
      const auto size = static_cast<int64_t>(1 + below(3));
      TensorSpec tensor{kF32, {}};
      for (size_t rank = 1 + below(2); rank > 0; --rank) {
        tensor.shape.push_back(below(8) == 0 ? Dim("n") : Dim(1 + below(3)));
      }
      const size_t kind = below(9);
      calls.emplace_back([=](ArgChecker& args) {
        if (kind == 0) args.Bind(name, size);
        if (kind == 1) args.Where(name, AtMost(size));
        if (kind == 2) args.OptionalTensor("absent", std::nullopt, kF32, pattern);
        if (kind > 2) args.Tensor("x", tensor, kF32, pattern);
      });
    }
    const auto passes = [&calls] {
      ArgChecker args("f");
      for (const auto& call : calls) call(args);
      return args.Finish().ok();
    };
    const bool verdict = passes();
    passed += verdict ? 1 : 0;
    for (int order = 0; order < 6; ++order) {
      std::shuffle(calls.begin(), calls.end(), random);
      CAPTURE(round);
      REQUIRE(passes() == verdict);
    }
  }
  CHECK(passed > 400);
}

}  // namespace opvet::waiting_test
