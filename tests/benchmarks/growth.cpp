// Work that must grow linearly: ten times the size may take twenty times as long, and not a
// hundred.
#include <string>
#include <vector>

#include "benchmarks/support/bench.hpp"
#include "opvet/ops.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

std::string Name(const char* prefix, int i) { return prefix + std::to_string(i); }

void NormalizeAliases(int count) {
  opvet::OpAttrChecker op;
  opvet::AttributeMap attrs;
  for (int i = 0; i < count; ++i) {
    op.AddAttrChecker<int>(Name("new", i)).Alias(Name("old", i));
    attrs.Set(Name("old", i), i);
  }
  op.Check(&attrs);
}

void RulesBeforeAttributes(int count) {
  opvet::OpAttrChecker op;
  for (int i = 0; i < count; ++i) op.AllOrNone({Name("a", i)});
  for (int i = 0; i < count; ++i) op.AddAttrChecker<int>(Name("a", i)).Optional();
  op.Validate({}).OrThrow();
}

void Ports(int count) {
  opvet::OpSchema op("op");
  for (int i = 0; i < count; ++i) {
    op.AddTypeVar(Name("T", i), opvet::kAllTypes)
        .AddInput(Name("x", i), Name("T", i), Name("n", i));
    op.AddOutput(Name("y", i), Name("T", i), Name("n", i));
  }
  op.ValidateDefinition().OrThrow();
  op.Validate(
        std::vector<opvet::TensorSpec>(static_cast<size_t>(count), {opvet::DType::kBool, {2}}))
      .OrThrow();
}

/// Each pattern waits for the next, so that the last size settles them all.
void Alternatives(int count) {
  opvet::DimBindings dims;
  for (int i = 0; i < count; ++i) {
    const std::string a = Name("n", i);
    const std::string b = Name("n", i + 1);
    dims.Match("x", {8, 2, 3}, fmt::format("batch {0} {1} | batch {1} {0}", a, b)).OrThrow();
  }
  dims.Bind(Name("n", count), 2).OrThrow();
}

void AddLinear(const std::string& name, void (*work)(int)) {
  for (const int count : {2'000, 20'000})
    bench::Add(Name((name + ", ").c_str(), count), [=] { work(count); });
  bench::Within(20, name + ", 20000", name + ", 2000");
}

}  // namespace

void bench::Declare() {
#ifdef __GLIBC__
  // Otherwise only the larger size gets its memory from the kernel anew in each round.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
  AddLinear("Normalize with aliases", NormalizeAliases);
  AddLinear("rules before their attributes", RulesBeforeAttributes);
  AddLinear("ports", Ports);
  AddLinear("patterns with alternatives", Alternatives);
}
