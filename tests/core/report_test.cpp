#include <fmt/ranges.h>

#include <sstream>
#include <string>
#include <vector>

#include "opvet/core.hpp"
#include "support/outcome.hpp"

namespace opvet::report_test {

TEST_CASE("an empty report is one null pointer") {
  static_assert(sizeof(Report) == sizeof(void*));
  const Report report;
  CHECK(report.ok());
  CHECK(report.begin() == report.end());
  CHECK(report.ToString().empty());
  CHECK(report.ToJson() == R"({"ok": true, "errors": 0, "warnings": 0, "diagnostics": []})");
}

TEST_CASE("warnings do not fail, and come after errors") {
  Report report = Warn("old", "a", "is old");
  CHECK(report.ok());
  report.Merge(Fail("bad", "b", "is bad")).Merge(Fail("bad", "c", "is bad"));
  CHECK_FALSE(report.ok());
  CHECK(Outcome(report) ==
        "error[bad]: `b` is bad\nerror[bad]: `c` is bad\nwarning[old]: `a` is old");
}

TEST_CASE("the With calls fill only what is empty") {
  Report report = Fail("my-code", "bias", "has 3 elements, expected 4").WithOp("linear");
  report.Merge(Fail("other", "", "is odd")).WithOp("outer").WithNode("fc1").WithRole("input");
  CHECK(Outcome(report.WithHelp("resize it")) ==
        "error[my-code]: node `fc1` (linear): input `bias` has 3 elements, expected 4\n  help: "
        "resize it\n"
        "error[other]: node `fc1` (outer): is odd\n  help: resize it");
}

TEST_CASE("a report keeps 100 diagnostics, errors first, and counts the rest") {
  Report report;
  for (int i = 0; i < 150; ++i) report.Merge(Warn("w", "", "warning"));
  for (int i = 0; i < 60; ++i) report.Merge(Fail("e", "", "error"));
  CHECK(report[59].code == "e");
  CHECK(report[60].code == "w");
  report.Merge(report);
  CHECK(report.size() == 100);
  CHECK(report[99].code == "e");
  CHECK(report.error_count() == 120);
  CHECK(report.warning_count() == 300);
  const std::string text = report.ToString();
  CHECK(text.substr(text.rfind('\n')) == "\nand 320 more");
}

TEST_CASE("a model's text stays text on a terminal and in JSON") {
  const Report report =
      Fail("c", "a\x1b[2J\n{}%s", "\xe2\x80\xae \xc2\x9b \xff caf\xc3\xa9 \"\\").WithHelp("\r");
  CHECK(report.ToString() ==
        "error[c]: `a\\x1b[2J\\n{}%s` \\u202e \\u009b \\xff caf\xc3\xa9 \"\\\n  help: \\x0d");
  CHECK(
      report[0].ToJson() ==
      R"({"code": "c", "severity": "error", "node": "", "op": "", "role": "", "subject": "a\u001b[2J\n{}%s", )"
      R"("value": "", "message": "\u202e \u009b \ufffd caf)"
      "\xc3\xa9"
      R"( \"\\", "expected": "", "actual": "", "help": "\u000d"})");
  CHECK(detail::MarkdownText("<b>|[x](y)\n") == R"(\<b\>\|\[x\](y)\n)");
}

TEST_CASE("Printable spells out controls and stray bytes, and leaves all else") {
  CHECK(Printable("\x1b[2J\n\xff\xe2\x80\x8b caf\xc3\xa9 \\") ==
        "\\x1b[2J\\n\\xff\\u200b caf\xc3\xa9 \\");
}

TEST_CASE("overlong fields are cut between characters") {
  std::string huge;
  for (int i = 0; i < 500'000; ++i) huge += "\xc3\xa9";
  const Report report = Fail("c", huge, huge).WithNode(huge).WithHelp(huge);
  CHECK(report[0].subject == huge.substr(0, 252) + "...");
  CHECK(report.ToString().size() < 3000);
}

TEST_CASE("OrThrow throws an invalid_argument that holds the report") {
  CHECK_NOTHROW(Warn("w", "a", "is old").OrThrow());
  CHECK_THROWS_WITH_AS(Fail("e", "a", "is bad").OrThrow(), "error[e]: `a` is bad",
                       std::invalid_argument);
  CHECK(Error(Fail("e", "a", "is bad")).report()[0].subject == "a");
}

Result<int> Half(int n) {
  if (n % 2 != 0) return Fail("odd", "n", "is odd");
  return n / 2;
}

Result<int> Quarter(int n) {
  OPVET_RETURN_IF_ERROR(n < 0 ? Fail("negative", "n", "is negative") : Report());
  OPVET_ASSIGN_OR_RETURN(const int half, Half(n));
  OPVET_RETURN_IF_ERROR(Half(half));
  return half / 2;
}

TEST_CASE("a result is a value, perhaps with warnings, or errors") {
  CHECK(Quarter(8).OrThrow() == 2);
  CHECK(Outcome(Quarter(-4)) == "error[negative]: `n` is negative");
  CHECK(Outcome(Quarter(6)) == "error[odd]: `n` is odd");
  CHECK_THROWS_WITH(Quarter(3).OrThrow(), "error[odd]: `n` is odd");
  CHECK(Outcome(Result<int>(1, Warn("w", "a", "is old"))) == "1\nwarning[w]: `a` is old");
  CHECK(Outcome(Result<int>(Report())) ==
        "error[bad-definition]: a result has neither a value nor an error");
  static_assert(std::is_same_v<decltype(*Half(2)), int>);
  static_assert(std::is_same_v<decltype(Half(2).report()), Report>);
}

TEST_CASE("what prints has a formatter and a stream operator, even beside <fmt/ranges.h>") {
  const TensorSpec spec{DType::kFloat32, {"n", 2}};
  CHECK(fmt::format("{} {:>8} {} {}", spec, spec.shape, Fail("e", "", "x"), Scalar(-1)) ==
        "float32 [n, 2]   [n, 2] error[e]: x -1");
  std::ostringstream out;
  out << spec.dtype << spec.shape[0] << IntList{1} << kIndexTypes << Device{"cuda", 1};
  CHECK(out.str() == "float32n[1]{int32, int64}cuda:1");
}

}  // namespace opvet::report_test
