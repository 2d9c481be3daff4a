// Prints a digest of generated cases, which is the same with every compiler and library.
#include <cstdint>
#include <cstdio>
#include <opvet/testing.hpp>
#include <string>
#include <vector>

int main() {
  opvet::OpSchema op("pool");
  op.AddTypeVar("T", {opvet::DType::kFloat32, opvet::DType::kInt8});
  op.AddInput("x", "T", "*batch c w");
  op.AddInput("scale", "T", "c/groups | ()").Optional();
  op.AddInput("axes", opvet::DType::kInt64, "_").ReadsElements().Variadic(0);
  op.AddOutput("y", "T", "*batch c (w-size)//2+1");
  op.AddAttr<int>("size").Between(1, 7);
  op.AddAttr<int>("groups").SetDefault(1).GreaterThan(0);
  op.AddAttr<float>("eps").SetDefault(0.5).AddCustomChecker([](float eps) { return eps < 1.7F; });
  op.AddAttr<std::vector<int>>("pads").Optional().AtLeast(0).Must(opvet::Unique());
  op.AddAttr<std::string>("mode").SetDefault("max").InEnum({"max", "avg"});
  op.SetShapeRule([](opvet::ShapeContext& c) {
    c.Where("w", opvet::AtLeast(c.Get("size")) && opvet::AtMost(100));
    if (c.has("axes")) c.EachElement(2, opvet::LessThan(c.shape("x").rank()));
  });
  for (const uint64_t seed : {1U, 2U}) {
    uint64_t digest = 0;
    for (const opvet::OpCase& c : opvet::GenerateCases(op, {seed, 200})) {
      for (const char byte : c.ToString())
        digest = digest * 1099511628211U + static_cast<unsigned char>(byte);
    }
    std::puts(fmt::format("seed {}: {:016x}", seed, digest).c_str());
  }
}
