// Uses every layer once, on good input and on bad, and prints expected_output.txt in any build.
#include <opvet/opvet.hpp>
// Last, so that nothing above relies on them.
#include <cstdio>
#include <limits>
#include <map>
#include <variant>

namespace {

using opvet::DType;

template <typename T>
void PutLine(const T& value) {
  std::puts(fmt::format("{}", value).c_str());
}

template <typename T>
void PutLine(const opvet::Result<T>& result) {
  result.ok() ? PutLine(*result) : PutLine(result.report());
}

constexpr auto kWindow = opvet::SizeIs(2) && opvet::Each(opvet::GreaterThan(0));
static_assert(opvet::GreaterThan(0)(3));

void Checkers() {
  const auto is_power = [](int64_t n) { return n > 0 && (n & (n - 1)) == 0; };
  PutLine(opvet::Validate("tile", 12, opvet::Satisfies(is_power, "a power of two")));
  PutLine(opvet::Validate("axes", std::vector<int>{0, 2, 0}, opvet::Unique()));
  PutLine(opvet::Validate("alpha", 0.1f, opvet::AtMost(0.1) && !opvet::EqualTo(0)).ToJson());
}

void Attrs() {
  opvet::OpAttrChecker conv("conv2d");
  conv.AddAttrChecker<std::vector<int64_t>>("strides").SetDefault({1, 1}).Must(kWindow);
  conv.AddAttrChecker<std::vector<bool>>("mask").SetDefault({true, false}).Must(opvet::SizeIs(2));
  conv.AddAttrChecker<int>("groups").SetDefault(1).GreaterThan(0);
  conv.AddAttrChecker<std::string>("data_format").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  conv.AddAttrChecker<float>("alpha").Optional().AddCustomChecker([](float a) { return a != 0; });

  opvet::AttributeMap attrs{{"groups", 2.0}, {"strides", {2, 2}}};
  PutLine(conv.Normalize(&attrs).ok());
  PutLine(attrs);

  using HostValue = std::variant<int, std::string, std::vector<int64_t>>;
  const std::map<std::string, HostValue> host{{"strides", std::vector<int64_t>{1, 0}},
                                              {"data_format", std::string("nhwc")}};
  PutLine(conv.Validate(host));
}

opvet::Result<opvet::Shape> AddThenSum(const opvet::Shape& a, const std::vector<int>& b) {
  OPVET_RETURN_IF_ERROR(opvet::ValidateShape("a", a));
  OPVET_ASSIGN_OR_RETURN(const auto sum, opvet::Broadcast(a, b));
  return opvet::ReduceShape(sum, {-1});
}

void ShapesAndRules() {
  PutLine(AddThenSum({"batch", 1, 3}, {4, 3}));
  PutLine(AddThenSum({"batch", 2}, {4, 3}));
  PutLine(opvet::ElementCount({int64_t{1} << 40, int64_t{1} << 40}));
  PutLine(opvet::ParseDType("torch.float16"));
  PutLine(opvet::ConvShape({"batch", 3, 224, 224}, {64, 3, 7, 7}));
  PutLine(opvet::ReshapeShape({2, 3, 4}, {6, -1}));
}

void Arguments() {
  static constexpr opvet::Pattern kQuery("b sq h d");
  const opvet::TensorSpec q{DType::kFloat16, {2, 128, 8, 60}};
  const opvet::TensorSpec k{DType::kBFloat16, {2, 256, 2, 60}};
  opvet::ArgChecker args("attention");
  args.TypeVar("T", {DType::kFloat16, DType::kBFloat16});
  args.Tensor("q", q, "T", kQuery, opvet::StrideIs(-1, 1));
  args.Tensor("k", k, "T", "b sk hk d");
  args.OptionalTensor("slopes", std::nullopt, DType::kFloat32, "h | b h");
  args.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
  args.Where("h", opvet::MultipleOf(args.Get("hk")));
  const auto [b, h] = args.Sizes<int>("b", "h");
  PutLine(b * h);
  PutLine(args.Finish());
}

void SchemasAndGraphs() {
  opvet::OpSchema linear("linear");
  linear.AddTypeVar("T", opvet::kFloatingTypes);
  linear.AddInput("x", "T", "*batch in");
  linear.AddInput("weight", "T", "out in");
  linear.AddOutput("y", "T", "*batch out");
  linear.AddAttr<float>("dropout").SetDefault(0).AtLeast(0).LessThan(1);
  opvet::OpRegistry registry;
  PutLine(registry.Add(linear).ok());

  opvet::Graph graph;
  graph.AddInput("x", opvet::TensorSpec{DType::kFloat32, {"batch", 784}});
  graph.AddInput("w", opvet::TensorSpec{DType::kFloat32, {10, 784}});
  graph.AddNode("fc1", "linear", {"x", "w"}, {"y"}, {{"dropout", 0.5}});
  graph.AddNode("fc2", "linear", {"y", "w"}, {"z"});
  graph.AddOutput("z");
  const opvet::Dialect dialect("mine", &registry);
  PutLine(opvet::Verifier(dialect).Verify(graph));
}

void Models() {
  opvet::ModelDesc model;
  model.AddInput("ids", {DType::kInt64, {"batch", "seq"}});
  model.AddOutput("loss", {DType::kUnknown, opvet::Shape{}}).AsLoss();
  PutLine(model.Validate().ok());
  PutLine(model.ValidateInputs({{"ids", {DType::kInt32, {8, 128}}}}).report());
}

void Values() {
  std::vector<float> data(96, 0.5F);  // long enough for the vector loops
  const std::vector<float> expected = data;
  data[70] = std::numeric_limits<float>::infinity();
  const opvet::TensorView grad(data.data(), DType::kFloat32, {2, 48});
  PutLine(opvet::ComputeStatistics(grad)->finite_count);
  PutLine(opvet::ValidateFinite("grad", grad));
  PutLine(opvet::ValidateElements("grad", grad, opvet::Between(0, 1)));
  PutLine(opvet::ValidateClose("grad", grad, {expected.data(), DType::kFloat32, {2, 48}}));
}

}  // namespace

int main() {
  Checkers();
  Attrs();
  ShapesAndRules();
  Arguments();
  SchemasAndGraphs();
  Models();
  Values();
}
