// Ops of other frameworks, declared from their documented behaviour. examples/op_maker has more.
#include <string>
#include <vector>

#include "opvet/ops.hpp"
#include "opvet/rules.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::real_ops_test {

using support::HostTensor;
constexpr DType kF16 = DType::kFloat16;
constexpr DType kF32 = DType::kFloat32;
constexpr DType kI32 = DType::kInt32;

OpSchema GroupQueryAttention() {
  OpSchema op("GroupQueryAttention");
  op.AddTypeVar("T", kFloatingTypes);
  op.AddAttr<int>("num_heads").GreaterThan(0);
  op.AddAttr<int>("kv_num_heads").GreaterThan(0);
  op.AddInput("query", "T", "batch seq _");
  for (const char* name : {"key", "value"})
    op.AddInput(name, "T", "batch seq kv_num_heads*head").Optional();
  for (const char* name : {"past_key", "past_value"})
    op.AddInput(name, "T", "batch kv_num_heads past head").Optional();
  op.AddInput("seqlens_k", kI32, "batch");
  op.AddInput("total_sequence_length", kI32).ReadsElements();
  for (const char* name : {"cos_cache", "sin_cache"})
    op.AddInput(name, "T", "positions pairs").Optional();
  op.AddOutput("output", "T", "batch seq num_heads*head");
  op.AddOutput("present_key", "T", "batch kv_num_heads total head");
  return op.SetShapeRule([](ShapeContext& c) {
    c.AllOrNone({"key", "value"});
    c.AllOrNone({"past_key", "past_value"});
    c.AllOrNone({"cos_cache", "sin_cache"});
    c.Where("num_heads", MultipleOf(c.Get("kv_num_heads")));
    c.Match("query", c.has("key") ? "_ _ num_heads*head" : "_ _ (num_heads+2*kv_num_heads)*head");
    c.Bind("total", (c.has("past_key") ? c.Get("past") : 0) + c.Get("seq"));
    c.OneElement("total_sequence_length");
    c.EachElement("total_sequence_length", AtMost(c.Get("total")));
  });
}

TEST_CASE("ONNX Runtime's GroupQueryAttention") {
  const TensorSpec packed{kF16, {2, 3, 64}};
  const TensorSpec past{kF16, {2, 2, 5, 8}};
  const TensorSpec lengths{kI32, {2}};
  const auto total = [](int64_t length) {
    return ValueSpec(kI32, {}, Constant::OfIntegers({length}));
  };
  const AttributeMap heads = {{"num_heads", 4}, {"kv_num_heads", 2}};
  CHECK(Outcome(GroupQueryAttention().Validate(
            {packed, std::nullopt, std::nullopt, past, past, lengths, total(8)}, heads)) ==
        "[float16 [2, 3, 32], float16 [2, 2, 8, 8]]");
  CHECK(Outcome(GroupQueryAttention().Validate({{"query", packed},
                                                {"past_key", past},
                                                {"seqlens_k", lengths},
                                                {"total_sequence_length", total(9)}},
                                               heads)) ==
        "error[all-or-none]: GroupQueryAttention: input `past_value` is missing, but `past_key` is "
        "given\n  help: give both, or neither\n"
        "error[out-of-range]: GroupQueryAttention: input `total_sequence_length[0]` is 9, expected "
        "<= 8");
}

Report ScaledMatMul(const HostTensor& a, const HostTensor& b, const HostTensor& a_scales,
                    const HostTensor& b_scales, const HostTensor& azp_adj,
                    const HostTensor* azp = nullptr, const HostTensor* bias = nullptr) {
  ArgChecker args("cutlass_scaled_mm_azp");
  args.Tensor("a", a, DType::kInt8, "m k", StrideIs(1, 1));
  args.Tensor("b", b, DType::kInt8, "k n", StrideIs(0, 1), StrideIs(1, MultipleOf(16)));
  const Dim m = args.Get("m");
  const Dim n = args.Get("n");
  args.Tensor("a_scales", a_scales, kF32, "...", Contiguous(),
              ElementCountIs(EqualTo(1) || EqualTo(m)));
  args.Tensor("b_scales", b_scales, kF32, "...", Contiguous(),
              ElementCountIs(EqualTo(1) || EqualTo(n)));
  args.Tensor("azp_adj", azp_adj, kI32, "...", Contiguous(), ElementCountIs(EqualTo(n)));
  args.OptionalTensor("azp", azp, kI32, "...", Contiguous(), ElementCountIs(EqualTo(m)));
  args.OptionalTensor("bias", bias, kFloatingTypes, "...", Contiguous(),
                      ElementCountIs(EqualTo(n)));
  return args.Finish();
}

TEST_CASE("vLLM's cutlass_scaled_mm_azp") {
  const HostTensor a{DType::kInt8, {4, 32}};
  const HostTensor scale{kF32, {1}};
  CHECK(Outcome(ScaledMatMul(a, {DType::kInt8, {32, 8}, {1, 32}}, scale, {kF32, {1, 8}},
                             {kI32, {8}})) == "ok");
  CHECK(
      Outcome(ScaledMatMul(a, {DType::kInt8, {32, 8}, {1, 40}}, scale, scale, {kI32, {4}})) ==
      "error[wrong-stride]: cutlass_scaled_mm_azp: argument `b` [32, 8] has stride 40 at axis 1, "
      "expected a multiple of 16\n"
      "error[not-equal]: cutlass_scaled_mm_azp: argument `azp_adj` [4] has 4 elements, expected 8");
}

OpSchema LiteConv() {
  OpSchema op("CONV_2D");
  op.AddTypeVar("T", {kF32, DType::kInt8});
  op.AddInput("input", "T", "_ _ _ _");
  op.AddInput("filter", "T", "out _ _ _");
  op.AddInput("bias", {kF32, kI32}, "out").Optional();
  op.AddOutput("output", "T");
  op.AddAttr<AutoPad>("padding").EnumCodes({{0, AutoPad::kSameUpper}, {1, AutoPad::kValid}});
  for (const char* name : {"stride_h", "stride_w"})
    op.AddAttr<int>(name).SetDefault(1).GreaterThan(0);
  return op.SetShapeRule([](ShapeContext& c) {
    ConvOptions options;
    options.strides = {c.attrs().Get<int>("stride_h"), c.attrs().Get<int>("stride_w")};
    options.auto_pad = c.attrs().Get<AutoPad>("padding");
    options.channels_last = true;
    options.weight_layout = WeightLayout::kOHWI;
    return ConvShape(c.shape("input"), c.shape("filter"), options);
  });
}

TEST_CASE("TFLite's convolution") {
  const TensorSpec x{kF32, {1, 8, 8, 3}};
  CHECK(Outcome(LiteConv().Validate({x, {kF32, {16, 3, 3, 3}}}, {{"padding", 1}})) ==
        "[float32 [1, 6, 6, 16]]");
  CHECK(Outcome(LiteConv().Validate({x, {kF32, {16, 3, 3, 4}}}, {{"padding", 0}})) ==
        "error[dim-mismatch]: CONV_2D: input `filter` [16, 3, 3, 4] has 4 at axis 3, expected 3 "
        "from `input` [1, 8, 8, 3]");
}

OpSchema BiasAdd() {
  OpSchema op("BiasAdd");
  op.AddTypeVar("T", {kF16, kF32});
  op.AddInput("data", "T", "*dims");
  op.AddInput("bias", "T", "c");
  op.AddOutput("y", "T", "*dims");
  op.AddAttr<std::string>("format").SetDefault("Default").InEnum({"Default", "NC1HWC0"});
  op.AddAttr<std::vector<int>>("axis").SetDefault({1}).AllowSingle(1).Must(SizeIs(1));
  return op.SetShapeRule([](ShapeContext& c) {
    if (c.attrs().Get<std::string_view>("format") == "NC1HWC0") {
      c.Match("data", "_ (c+15)//16 _ _ 16");
    } else if (const auto axes = c.Take(NormalizeAxes(*c.ints("axis"), c.shape("data").rank()))) {
      c.ShapeIs("bias", {c.size("data", (*axes)[0])}, "data");
    }
  });
}

TEST_CASE("AKG's BiasAdd") {
  const TensorSpec blocked{kF16, {1, 2, 4, 4, 16}};
  CHECK(Outcome(BiasAdd().Validate({blocked, {kF16, {20}}}, {{"format", "NC1HWC0"}})) ==
        "[float16 [1, 2, 4, 4, 16]]");
  CHECK(Outcome(BiasAdd().Validate({blocked, {kF16, {40}}}, {{"format", "NC1HWC0"}})) ==
        "error[dim-mismatch]: BiasAdd: input `data` [1, 2, 4, 4, 16] has 2 at axis 1, expected "
        "`(c+15)//16` = 3\n  help: `c` = 40 from `bias` [40]");
  CHECK(Outcome(BiasAdd().Validate({blocked, {kF16, {16}}}, {{"axis", -1}})) ==
        "[float16 [1, 2, 4, 4, 16]]");
}

}  // namespace opvet::real_ops_test
