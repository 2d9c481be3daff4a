#include <random>
#include <string>
#include <vector>

#include "opvet/shapes.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::pattern_test {

/// Matches shapes called x, y, z in turn; gives the errors, or else the bindings.
std::string Matched(const std::vector<std::pair<Shape, std::string>>& calls) {
  DimBindings dims;
  Report report;
  std::string name = "x";
  for (const auto& [shape, pattern] : calls) {
    report.Merge(dims.Match(name, shape, pattern));
    ++name[0];
  }
  return report.ok() ? dims.ToString() : report.ToString();
}

TEST_CASE("a name binds once, and a contradiction says who bound it") {
  CHECK(Matched({{{2, 3}, "N, C"}, {{3, 1, 7}, "C 1 _"}}) == "`C` = 3, `N` = 2");
  CHECK(Matched({{{"batch", 784}, "n in"}, {{10, 512}, "out in"}}) ==
        "error[dim-mismatch]: `y` [10, 512] has 512 at axis 1, expected `in` = 784 from `x` "
        "[batch, 784]");
  CHECK(Matched({{{2, 3}, "a_long_name a_long_name"}}) ==
        "error[dim-mismatch]: `x` [2, 3] has 3 at axis 1, expected `a_long_name` = 2 from `x` [2, "
        "3]");
  CHECK(Matched({{{2, 4}, "N 3"}}) ==
        "error[dim-mismatch]: `x` [2, 4] has 4 at axis 1, expected 3");
}

TEST_CASE("a wrong rank is one error, and binds nothing") {
  CHECK(Matched({{{2, 3}, "N C H W"}, {{5}, "N"}}) ==
        "error[rank-mismatch]: `x` [2, 3] has rank 2, expected 4 for \"N C H W\"");
  CHECK(Matched({{{}, "h | b h"}, {{1}, "()"}, {{}, "... d"}}) ==
        "error[rank-mismatch]: `x` [] has rank 0, expected 1 or 2 for \"h | b h\"\n"
        "error[rank-mismatch]: `y` [1] has rank 1, expected 0 for \"()\"\n"
        "error[rank-mismatch]: `z` [] has rank 0, expected at least 1 for \"... d\"");
}

TEST_CASE("two symbolic names may be equal, and a number improves on either") {
  CHECK(Matched({{{"a", Dim(), "c"}, "p q r"}, {{"b", "k", 4}, "p q r"}}) ==
        "`p` = a, `q` = k, `r` = 4");
  CHECK(Matched({{Shape::UnknownRank(), "p q"}, {{4}, "p"}}) == "`p` = 4, `q` = ?");
}

TEST_CASE("groups of axes") {
  CHECK(Matched({{{2, "n", 4}, "*b d"}, {{2, 3, 9, 9, 4}, "*b *rest d"}}) ==
        "`*b` = [2, 3], `*rest` = [9, 9], `d` = 4");
  CHECK(Matched({{{2, 3, 4}, "*b d"}, {{2, 5}, "*b"}, {{2}, "*b"}}) ==
        "error[dim-mismatch]: `y` [2, 5] has 5 at axis 1, expected 3 as `*b` = [2, 3] from `x` [2, "
        "3, 4]\n"
        "error[rank-mismatch]: `z` [2] has rank 1, expected 2 for \"*b\"\n  help: `*b` = [2, 3] "
        "from `x` [2, 3, 4]");
  CHECK(Matched({{{2}, "*a *b"}}) ==
        "error[bad-pattern]: `x` has the pattern \"*a *b\", in which more than one group of axes "
        "is not yet bound");
  CHECK(Matched({{Shape::UnknownRank(), "*a"}, {{2}, "*a *b"}}) == "`a` = ?, `b` = ?");
  CHECK(Matched({{{2}, "*a"}, {{2}, "a"}}) ==
        "error[bad-pattern]: `a` names both one size and several axes");
}

TEST_CASE("#name is that size or 1") {
  CHECK(Matched({{{1}, "#n"}, {{4}, "#n"}, {{1}, "#n"}}) == "`n` = 4");
  CHECK(Matched({{{4}, "n"}, {{3}, "#n"}}) ==
        "error[dim-mismatch]: `y` [3] has 3 at axis 0, expected 1 or `n` = 4 from `x` [4]");
}

TEST_CASE("alternatives bind only what is certain") {
  CHECK(Matched({{{2, 8}, "b h"}, {{8}, "h | b h"}, {{2, 8}, "h | b h"}}) == "`b` = 2, `h` = 8");
  CHECK(Matched({{{1}, "1 | C"}, {{5}, "1 | C"}}) == "`C` = 5");
  CHECK(Matched({{{"n", 3}, "1 k | k 3"}}) == "`k` = ?");
  CHECK(Matched({{{2, 2}, "1 k | k 3"}}) ==
        "error[dim-mismatch]: `x` [2, 2] has 2 at axis 0, expected 1");
}

TEST_CASE("arithmetic is checked, solved for one free name, or waits for its names") {
  CHECK(Matched({{{8, 2}, "C C/groups"}}) == "`C` = 8, `groups` = 4");
  CHECK(Matched({{{22, 5, 2}, "(N+2*K)*H N H"}}) == "`H` = 2, `K` = 3, `N` = 5");
  CHECK(Matched({{{12}, "a*b"}, {{5}, "a"}}) ==
        "error[dim-mismatch]: `x` [12] has 12 at axis 0, expected `a*b` for some size `b`\n  help: "
        "`a` = 5 from `y` [5]");
  CHECK(Matched({{{3, 7}, "n 2*n"}}) ==
        "error[dim-mismatch]: `x` [3, 7] has 7 at axis 1, expected `2*n` = 6\n  help: `n` = 3 from "
        "`x` [3, 7]");
  CHECK(Matched({{{1}, "k+2"}}) ==
        "error[dim-mismatch]: `x` [1] has 1 at axis 0, expected `k+2` for some size `k`");
  CHECK(Matched({{{0, 0, 4}, "z z*k 10-j"}}) == "`j` = 6, `k` = ?, `z` = 0");
}

TEST_CASE("an inexact division, a division by zero and an overflow are errors") {
  CHECK(Matched({{{7, 3}, "C C/2"}}) ==
        "error[not-divisible]: `x` needs `C/2`, which does not divide evenly\n  help: `C` = 7 from "
        "`x` [7, 3]");
  CHECK(Matched({{{3}, "C/0"}}) ==
        "error[division-by-zero]: `x` needs `C/0`, which divides by zero");
  CHECK(Matched({{{3}, "9223372036854775807+1"}}) ==
        "error[overflow]: `x` needs `9223372036854775807+1`, which overflows int64");
  CHECK(Matched({{{3}, "(0-9223372036854775807-1)/(0-1)"}}) ==
        "error[overflow]: `x` needs `(0-9223372036854775807-1)/(0-1)`, which overflows int64");
}

TEST_CASE("a malformed pattern points at the position") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "a term, or `()` for a scalar at offset 0"},
      {"a |", "a term, or `()` for a scalar at offset 3"},
      {"N (C+1", "`)` at offset 6"},
      {"a + b", "a name, a number or `(` at offset 2"},
      {"a * b", "a name at offset 3"},
      {"#a+1", "a space at offset 2"},
      {"2n", "an operator or a space at offset 1"},
      {"... a ...", "at most one `...` at offset 6"},
      {"() a", "nothing after `()` at offset 3"},
      {"a ()", "`()` only on its own at offset 2"},
      {"9223372036854775808", "a number that fits int64 at offset 0"}};
  for (const auto& [pattern, expected] : cases) {
    CHECK(Matched({{{1}, pattern}}) ==
          fmt::format("error[bad-pattern]: `x` has the pattern \"{}\", expected {}", pattern,
                      expected));
  }
  const std::string deep(65, '(');
  const std::string lengthy(4097, 'a');
  CHECK(Pattern(deep).Validate()[0].expected == "at most 64 nested brackets");
  CHECK(Pattern(lengthy).Validate()[0].code == "limit-exceeded");
}

TEST_CASE("Bind, Get, Where and Evaluate") {
  constexpr Pattern kPattern("N C/groups ...");
  DimBindings dims;
  CHECK(Outcome(dims.Match("w", {"n", 3, 9}, kPattern)) == "ok");
  CHECK(Outcome(dims.Bind("groups", 4)) == "ok");
  CHECK(dims.Get("C") == 12);
  CHECK(dims.Get("other") == Dim::Unknown());
  CHECK(Outcome(dims.Bind("C", 5)) ==
        "error[dim-mismatch]: `C` is 5, expected 12 from `w` [n, 3, 9]");
  CHECK(Outcome(dims.Where("C", MultipleOf(8))) ==
        "error[not-multiple]: `w` [n, 3, 9] makes `C` = 12, expected a multiple of 8");
  CHECK(Outcome(dims.Where("groups", EqualTo(1))) == "error[not-equal]: `groups` is 4, expected 1");
  CHECK(Outcome(dims.Where("N", EqualTo(1))) == "ok");
  CHECK(Outcome(dims.Where("grops", EqualTo(1))) ==
        "error[bad-definition]: `grops` is in no pattern so far\n  help: did you mean `groups`?");
  CHECK(Outcome(dims.Evaluate("y", "N C*2 _ N+1")) == "[n, 24, ?, n + 1]");
  CHECK(Outcome(dims.Evaluate("y", "N ...")) == "[...]");
  CHECK(Outcome(dims.Evaluate("y", "groups-5")) ==
        "error[negative-size]: `y` would have the size `groups-5` = -1, expected >= 0\n  help: "
        "`groups` = 4");
}

TEST_CASE("a pattern that is read as plain is well formed, and has the same names") {
  std::mt19937 random(3);
  const char* const pieces[] = {"b", "hk", "seq_len", "_", "2", " ", " ", " ", ",", "|", "*", "é"};
  int plain_count = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto n = random() % 8; n > 0; --n) text += pieces[random() % std::size(pieces)];
    detail::PlainPattern plain = {};
    if (!plain.Read(text)) continue;
    ++plain_count;
    CAPTURE(text);
    REQUIRE(!detail::CheckSyntax(text));
    detail::TermReader reader(text);
    for (size_t i = 0; i < plain.alternatives; ++i) {
      for (int64_t axis = 0; axis < plain.ranks[i]; ++axis) {
        const detail::Term term = reader.Next();
        REQUIRE(term.kind == detail::Term::kName);
        REQUIRE(detail::UnpackName(plain.names[i][axis]) == term.text);
      }
      REQUIRE(!reader.Next());
    }
  }
  CHECK(plain_count > 300);
}

TEST_CASE("matching numbers allocates nothing") {
  DimBindings dims;
  Report report;
  CHECK(support::CountAllocations([&] {
          report.Merge(dims.Match("hidden_states", {2, 3, 12}, "*batch num_heads*head_size"));
          report.Merge(dims.Match("sinks", {4}, "1 | num_heads"));
        }) == 0);
  CHECK(dims.Get("head_size") == 3);
}

TEST_CASE("hiding sizes of a valid match never refuses it, nor binds a wrong size") {
  std::mt19937 random(11);
  const char* const terms[] = {"a", "b", "c", "#a", "a*b", "a+c", "(a+1)*c", "a*b/b", "*g", "2"};
  for (int round = 0; round < 400; ++round) {
    DimBindings truth;
    for (const char* name : {"a", "b", "c"}) REQUIRE(truth.Bind(name, 1 + random() % 3).ok());
    REQUIRE(truth.Match("g", std::vector<int>(random() % 3, 2), "*g").ok());
    DimBindings dims;
    for (int tensor = 0; tensor < 4; ++tensor) {
      std::string pattern;
      for (size_t i = random() % 3; i < 3; ++i) {
        const std::string term = terms[random() % std::size(terms)];
        if (term != "*g" || pattern.find("*g") == std::string::npos) pattern += term + ' ';
      }
      Shape shape = truth.Evaluate("x", std::string_view(pattern)).OrThrow();
      for (int64_t axis = 0; axis < shape.rank(); ++axis) {
        if (!shape[axis].is_known()) shape[axis] = 1;  // of a #name
        if (random() % 3 == 0) {
          shape[axis] = random() % 2 == 0 ? Dim() : Dim("n" + shape[axis].ToString());
        }
      }
      if (random() % 4 == 0) pattern.insert(0, "c 3 | ");
      CHECK(Outcome(dims.Match("x", random() % 8 == 0 ? Shape::UnknownRank() : shape, pattern)) ==
            "ok");
    }
    for (const char* name : {"a", "b", "c"}) {
      CHECK_FALSE(Conflict(dims.Get(name), truth.Get(name)));
    }
  }
}

}  // namespace opvet::pattern_test
