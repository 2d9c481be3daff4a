// Whole ops: attention through ArgChecker beside hand-written checks, and Conv through OpSchema
// beside ONNX's own verification and inference.
// Needs: onnx
#include <onnx/defs/schema.h>
#include <onnx/shape_inference/implementation.h>

#include <array>
#include <climits>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "benchmarks/support/bench.hpp"
#include "opvet/adapters/onnx_attributes.hpp"
#include "opvet/ops.hpp"
#include "opvet/rules.hpp"
#include "support/host_tensor.hpp"
#include "support/onnx_builder.hpp"
#include "support/onnx_checkers.hpp"

namespace {

using opvet::DType;
using support::HostTensor;

/// A tensor at run time, as frameworks have it: every size is known, and is an `int64_t`.
struct Tensor {
  DType dtype;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  opvet::Device device = {"cuda", 0};
};

}  // namespace

template <>
struct opvet::TensorSource<Tensor> {
  static const auto& dims(const Tensor& tensor) { return tensor.sizes; }
  static DType dtype(const Tensor& tensor) { return tensor.dtype; }
  static const auto& strides(const Tensor& tensor) { return tensor.strides; }
  static Device device(const Tensor& tensor) { return tensor.device; }
};

namespace {

struct Attention {
  Tensor q{DType::kFloat16, {2, 16, 8, 64}, {8192, 512, 64, 1}};
  Tensor k{DType::kFloat16, {2, 32, 2, 64}, {4096, 128, 64, 1}};
  std::optional<Tensor> slopes = Tensor{DType::kFloat32, {2, 8}, {8, 1}};
  float dropout = 0.1F;
  bool return_softmax = false;
  std::array<int, 3> sizes = {};
};

[[noreturn, gnu::cold, gnu::noinline]] void Refuse(const char* message) {
  throw std::invalid_argument(message);
}

[[gnu::noinline]] void CheckByHand(Attention* call) {
  const auto& q = call->q.sizes;
  const auto& k = call->k.sizes;
  if (call->q.dtype != DType::kFloat16 && call->q.dtype != DType::kBFloat16) Refuse("q: dtype");
  if (call->k.dtype != call->q.dtype) Refuse("k: dtype");
  if (q.size() != 4) Refuse("q: rank");
  if (k.size() != 4) Refuse("k: rank");
  if ((q[0] | q[1] | q[2] | q[3]) < 0) Refuse("q: negative size");
  if ((k[1] | k[2]) < 0) Refuse("k: negative size");
  if (call->q.strides.back() != 1) Refuse("q: stride");
  if (k[0] != q[0]) Refuse("k: batch");
  if (k[3] != q[3]) Refuse("k: head size");
  if (call->slopes) {
    const auto& s = call->slopes->sizes;
    if (call->slopes->dtype != DType::kFloat32) Refuse("slopes: dtype");
    if (!(s.size() == 1 && s[0] == q[2]) && !(s.size() == 2 && s[0] == q[0] && s[1] == q[2])) {
      Refuse("slopes: shape");
    }
  }
  if (q[3] > 256) Refuse("head size: at most 256");
  if (q[3] % 8 != 0) Refuse("head size: a multiple of 8");
  if (k[2] == 0 ? q[2] != 0 : q[2] % k[2] != 0) Refuse("heads");
  if (!(call->dropout >= 0 && call->dropout < 1)) Refuse("dropout");
  if (call->return_softmax && !(call->dropout > 0)) Refuse("return_softmax");
  if (q[0] > INT_MAX) Refuse("batch: too large");
  if (q[2] > INT_MAX) Refuse("heads: too many");
  call->sizes = {static_cast<int>(q[0]), static_cast<int>(q[2]), static_cast<int>(q[3])};
}

struct ConstexprPatterns {
  static constexpr opvet::Pattern kQ = "b sq h d";
  static constexpr opvet::Pattern kK = "b sk hk d";
  static constexpr opvet::Pattern kSlopes = "h | b h";
};

struct PlainStrings {
  static constexpr const char* kQ = "b sq h d";
  static constexpr const char* kK = "b sk hk d";
  static constexpr const char* kSlopes = "h | b h";
};

template <typename Patterns>
[[gnu::noinline]] void CheckWithOpvet(Attention* call) {
  opvet::ArgChecker args("attention");
  args.TypeVar("T", {DType::kFloat16, DType::kBFloat16});
  args.Tensor("q", call->q, "T", Patterns::kQ, opvet::StrideIs(-1, 1));
  args.Tensor("k", call->k, "T", Patterns::kK);
  args.OptionalTensor("slopes", call->slopes, DType::kFloat32, Patterns::kSlopes);
  args.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
  args.Where("h", opvet::MultipleOf(args.Get("hk")));
  args.Value("dropout", call->dropout, opvet::AtLeast(0) && opvet::LessThan(1));
  args.Require(!call->return_softmax || call->dropout > 0, "return_softmax", "needs dropout");
  call->sizes = args.Sizes<int>("b", "h", "d");
  args.Finish().OrThrow();
}

void DeclareAttention() {
  static Attention call;
  const auto add = [](const std::string& name, auto check) {
    bench::Add(name, [check] {
      bench::Escape(call);
      check(&call);
    });
  };
  add("attention, by hand", CheckByHand);
  add("attention, constexpr patterns", CheckWithOpvet<ConstexprPatterns>);
  add("attention, plain strings", CheckWithOpvet<PlainStrings>);
  bench::NoAllocation("attention, constexpr patterns");
  bench::NoAllocation("attention, plain strings");
  bench::Within(0, "attention, constexpr patterns", "attention, by hand");
  bench::Within(10, "attention, plain strings", "attention, by hand");
}

opvet::AutoPad ToAutoPad(std::string_view name) {
  if (name == "NOTSET") return opvet::AutoPad::kExplicit;
  if (name == "VALID") return opvet::AutoPad::kValid;
  return name == "SAME_UPPER" ? opvet::AutoPad::kSameUpper : opvet::AutoPad::kSameLower;
}

opvet::Result<opvet::Shape> InferConv(opvet::ShapeContext& c) {
  opvet::ConvOptions options;
  if (const auto pads = c.ints("pads")) options.pads = *pads;
  if (const auto strides = c.ints("strides")) options.strides = *strides;
  if (const auto dilations = c.ints("dilations")) options.dilations = *dilations;
  options.pad_order = opvet::PadOrder::kBeginsThenEnds;
  options.groups = c.attrs().Get<int64_t>("group");
  options.auto_pad = ToAutoPad(c.attrs().Get<std::string_view>("auto_pad"));
  return opvet::ConvShape(c.shape("X"), c.shape("W"), c.shape("B"), options);
}

opvet::OpSchema DeclareConvSchema() {
  opvet::OpSchema conv("Conv");
  conv.attrs() = support::DeclareOnnxConv();
  conv.AddTypeVar("T", opvet::kFloatingTypes);
  conv.AddInput("X", "T");
  conv.AddInput("W", "T");
  conv.AddInput("B", "T").Optional();
  conv.AddOutput("Y", "T");
  conv.SetShapeRule(InferConv);
  return conv;
}

onnx::TypeProto FloatType(const HostTensor& tensor) {
  onnx::TypeProto type;
  type.mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT);
  for (const int size : tensor.sizes) {
    type.mutable_tensor_type()->mutable_shape()->add_dim()->set_dim_value(size);
  }
  return type;
}

void DeclareConv() {
  static const opvet::OpSchema conv = DeclareConvSchema();
  static const onnx::OpSchema& schema = *onnx::OpSchemaRegistry::Schema("Conv", 11);
  static onnx::NodeProto node = support::ConvNode();
  static const HostTensor x{DType::kFloat32, {1, 3, 224, 224}};
  static const HostTensor w{DType::kFloat32, {64, 3, 3, 3}};
  static onnx::TypeProto x_type = FloatType(x);
  static onnx::TypeProto w_type = FloatType(w);
  static const std::unordered_map<std::string, onnx::TypeProto*> types = {{"x", &x_type},
                                                                          {"w", &w_type}};
  const auto onnx_height = [] {
    schema.Verify(node);
    onnx::shape_inference::InferenceContextImpl context(node, types, {}, {});
    schema.CheckInputOutputType(context);
    schema.GetTypeAndShapeInferenceFunction()(context);
    return context.getOutputType(0)->tensor_type().shape().dim(2).dim_value();
  };
  bench::Require(conv.Validate({x, w}, node).OrThrow()[0].shape[2] == onnx_height(),
                 "both infer one shape");
  bench::Add("Conv, OpSchema", [] { bench::Escape(conv.Validate({x, w}, node)); });
  bench::Add("Conv, ONNX", [=] { bench::Escape(onnx_height()); });
  bench::NoAllocation("Conv, OpSchema");
  bench::AtLeast(14, "Conv, OpSchema", "Conv, ONNX");
}

}  // namespace

void bench::Declare() {
  DeclareAttention();
  DeclareConv();
}
