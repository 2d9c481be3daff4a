#include <string>
#include <vector>

#include "opvet/ops.hpp"
#include "support/outcome.hpp"

namespace schema_info_test {

using opvet::CheckerTree;
using opvet::DType;

TEST_CASE("a schema lists what it declares") {
  opvet::OpSchema op("op", "Adds.");
  op.AddTypeVar("T", opvet::kIndexTypes).AddTypeVar("T", DType::kBool, opvet::ValueKind::kSequence);
  op.AddInput("x", "T", "n").CountFrom("N").ReadsElements().Must(opvet::AlignedTo(8)).Doc("terms");
  op.AddOutput("y", DType::kFloat32).Optional();
  op.AddAttr<int>("N").AtLeast(1).AddCustomChecker([](int n) { return n != 7; }, "lucky");
  CHECK(op.doc() == "Adds.");

  const opvet::PortInfo x = op.inputs().at(0);
  CHECK(fmt::format("{} {} {} {} {} {}", x.name, x.type_var, x.dtypes, x.pattern, x.count_from,
                    x.doc) == "x T {bool, int32, int64} n N terms");
  CHECK((x.variadic && x.reads_elements && !x.optional && x.min_count == 0));
  CHECK(x.checks.at(0).kind == CheckerTree::kAlignedTo);
  const opvet::PortInfo y = op.outputs().at(0);
  CHECK((y.type_var.empty() && y.dtypes == DType::kFloat32 && y.pattern == "..." && y.optional));

  const std::vector<opvet::TypeVarInfo> variables = op.type_vars();
  REQUIRE(variables.size() == 2);
  CHECK((variables[0].dtypes == opvet::kIndexTypes &&
         variables[1].kind == opvet::ValueKind::kSequence));

  const std::vector<CheckerTree> checks = op.attrs().attributes().at(0).checks;
  REQUIRE(checks.size() == 2);
  CHECK((checks[0].kind == CheckerTree::kAtLeast && checks[0].operands[0].number == 1));
  CHECK((checks[1].kind == CheckerTree::kOpaque && checks[1].ToString() == "lucky"));
}

TEST_CASE("a registry takes all of another, or nothing") {
  opvet::OpRegistry ours;
  opvet::OpRegistry theirs;
  theirs.Add(opvet::OpSchema("a"), "acme", 1).OrThrow();
  CHECK(Outcome(ours.Merge(theirs)) == "ok");
  CHECK(ours.Has("acme", "a"));
  theirs.Add(opvet::OpSchema("b"), "acme", 1).OrThrow();
  CHECK(Outcome(ours.Merge(theirs)) ==
        "error[bad-definition]: op `a` is registered twice for version 1");
  CHECK_FALSE(ours.Has("acme", "b"));
}

}  // namespace schema_info_test
