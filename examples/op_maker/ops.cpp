// Five ops, each declared from its documented behaviour.
#include "framework.hpp"
#include "opvet/rules.hpp"

namespace maker {
namespace {

using opvet::AutoPad;
using opvet::Dim;
using opvet::DType;
using opvet::OpSchema;
using opvet::ShapeContext;
using opvet::SizeIs;
using Ints = std::vector<int>;
using Floats = std::vector<float>;

const std::map<std::string, AutoPad> kPaddings = {
    {"EXPLICIT", AutoPad::kExplicit}, {"SAME", AutoPad::kSameUpper}, {"VALID", AutoPad::kValid}};

OpSchema Pool2d() {
  OpSchema op("pool2d");
  op.AddTypeVar("T", opvet::kFloatingTypes);
  op.AddInput("X", "T", "_ _ _ _");
  op.AddOutput("Out", "T");
  op.AddAttr<std::string>("pooling_type").InEnum({"max", "avg"});
  op.AddAttr<Ints>("ksize").GreaterThan(0);
  op.AddAttr<Ints>("strides").SetDefault({1, 1});
  op.AddAttr<Ints>("paddings").SetDefault({0, 0});
  op.AddAttr<AutoPad>("padding_algorithm").EnumNames(kPaddings).SetDefault(AutoPad::kExplicit);
  op.AddAttr<std::string>("data_format").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  op.AddAttr<bool>("global_pooling").SetDefault(false);
  op.AddAttr<bool>("adaptive").SetDefault(false);
  op.AddAttr<bool>("ceil_mode").SetDefault(false);
  return op.SetShapeRule([](ShapeContext& c) {
    opvet::PoolOptions options;
    options.strides = *c.ints("strides");
    options.pads = *c.ints("paddings");
    if (options.pads.size() == 4) options.pad_order = opvet::PadOrder::kPairs;
    options.auto_pad = c.attrs().Get<AutoPad>("padding_algorithm");
    options.channels_last = c.attrs().Get<std::string_view>("data_format") == "NHWC";
    options.global = c.attrs().Get<bool>("global_pooling");
    options.adaptive = c.attrs().Get<bool>("adaptive");
    options.ceil_mode = options.keep_last_window = c.attrs().Get<bool>("ceil_mode");
    return opvet::PoolShape(c.shape("X"), *c.ints("ksize"), options);
  });
}

Dim Scaled(const Dim& size, float scale) {
  const double scaled = static_cast<double>(size.size()) * double{scale};
  if (!size.is_known()) return {};
  return scaled < 0x1p63 ? static_cast<int64_t>(scaled) : Dim::Invalid();
}

/// The size comes from the first that is given of `SizeTensor`, `OutSize`, `scale` and `size`.
OpSchema Interpolate() {
  OpSchema op("interpolate");
  op.AddTypeVar("T", opvet::kFloatingTypes);
  op.AddInput("X", "T", "N C H W");
  op.AddInput("SizeTensor", DType::kInt32, "1").Variadic(2).Optional().ReadsElements();
  op.AddInput("OutSize", DType::kInt32, "2").Optional().ReadsElements();
  op.AddOutput("Out", "T", "N C _ _");
  op.AddAttr<std::string>("interp_method").SetDefault("nearest").InEnum({"nearest", "bilinear"});
  op.AddAttr<Floats>("scale").Optional().AllowSingle(2).Must(SizeIs(2)).GreaterThan(0);
  op.AddAttr<Ints>("size").Optional().Must(SizeIs(2)).GreaterThan(0).SupportTensor();
  return op.SetShapeRule([](ShapeContext& c) {
    opvet::Shape& out = c.output("Out").shape;
    for (size_t i = 0; i < 2 && c.ok(); ++i) {
      if (c.has("SizeTensor")) {
        c.Value("SizeTensor", c.shapes("SizeTensor"), SizeIs(2));
        out[2 + i] = c.integer(c.input_index("SizeTensor") + i);
      } else if (c.has("OutSize")) {
        out[2 + i] = c.list("OutSize").has_rank() ? c.list("OutSize")[i] : Dim();
      } else if (const auto scale = c.attrs().Find<Floats>("scale")) {
        out[2 + i] = Scaled(c.Get(i == 0 ? "H" : "W"), (*scale)[i]);
      } else if (c.Needs("size", "an op without a scale") && !c.attrs().IsDeferred("size")) {
        out[2 + i] = c.list("size")[i];
      }
    }
  });
}

OpSchema BatchNorm() {
  OpSchema op("batch_norm");
  op.AddTypeVar("T", opvet::kFloatingTypes);
  op.AddInput("X", "T", "*dims");
  for (const char* name : {"Scale", "Bias", "Mean", "Variance"}) op.AddInput(name, "T");
  op.AddOutput("Y", "T", "*dims");
  for (const char* name : {"MeanOut", "VarianceOut"}) op.AddOutput(name, "T", "C");
  op.AddAttr<float>("epsilon").SetDefault(1e-5).Between(0, 1e-3);
  op.AddAttr<float>("momentum").SetDefault(0.9).Between(0, 1);
  op.AddAttr<std::string>("data_layout").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  op.SameDevice();
  return op.SetShapeRule([](ShapeContext& c) {
    if (!c.RankBetween("X", 2, 5)) return;
    c.Match("X", c.attrs().Get<std::string_view>("data_layout") == "NCHW" ? "N C ..." : "N ... C");
    for (const char* name : {"Scale", "Bias", "Mean", "Variance"}) c.Match(name, "C");
  });
}

/// A ragged tensor is its values, and a list of row splits for each of its ragged axes.
OpSchema RaggedGather() {
  OpSchema op("ragged_gather");
  op.AddTypeVar("Tvalues", opvet::kAllTypes).AddTypeVar("Tsplits", opvet::kIndexTypes);
  op.AddAttr<DType>("Tsplits").EnumCodes({{3, DType::kInt32}, {9, DType::kInt64}});
  op.AddAttr<int>("PARAMS_RAGGED_RANK").AtLeast(1);
  op.AddAttr<int>("OUTPUT_RAGGED_RANK").AtLeast(0);
  op.AddInput("splits", "Tsplits", "_").CountFrom("PARAMS_RAGGED_RANK").ReadsElements();
  op.AddInput("values", "Tvalues", "_ *inner");
  op.AddInput("indices", opvet::kIndexTypes).ReadsElements();
  op.AddOutput("output_splits", "Tsplits", "_").CountFrom("OUTPUT_RAGGED_RANK");
  op.AddOutput("output_values", "Tvalues", "_ *inner");
  return op.SetShapeRule([](ShapeContext& c) {
    const size_t first = c.input_index("splits");
    for (size_t i = first; i < first + c.shapes("splits").size(); ++i) {
      c.Value(c.input_name(i), c.list(i), opvet::Sorted() && opvet::Each(opvet::AtLeast(0)));
    }
    c.EachElement("indices", opvet::AtLeast(0) && opvet::LessThan(c.size(first, 0) - 1));
    const Dim added = c.Get("OUTPUT_RAGGED_RANK") - c.Get("PARAMS_RAGGED_RANK");
    c.RankIs("indices", added.size() + 1);
  });
}

enum class Layout : uint8_t { kNchw, kNhwc };
const std::map<std::string, Layout> kLayouts = {{"NCHW", Layout::kNchw}, {"NHWC", Layout::kNhwc}};

/// In MXNet's style: attributes are text, and the weights follow the layout of the data.
OpSchema Convolution() {
  OpSchema op("Convolution");
  op.AddTypeVar("T", opvet::kFloatingTypes).attrs().AllowText();
  op.AddInput("data", "T", "_ _ _ _");
  op.AddInput("weight", "T");
  op.AddInput("bias", "T", "num_filter").Optional();
  op.AddOutput("output", "T");
  op.AddAttr<Ints>("kernel").Must(SizeIs(2)).GreaterThan(0);
  op.AddAttr<Ints>("stride").SetDefault({1, 1}).AllowSingle(2);
  op.AddAttr<Ints>("dilate").SetDefault({1, 1}).AllowSingle(2);
  op.AddAttr<Ints>("pad").SetDefault({0, 0}).AllowSingle(2);
  op.AddAttr<int>("num_filter").GreaterThan(0);
  op.AddAttr<int>("num_group").SetDefault(1).GreaterThan(0);
  op.AddAttr<bool>("no_bias").SetDefault(false);
  op.AddAttr<Layout>("layout").EnumNames(kLayouts).SetDefault(Layout::kNchw);
  return op.SetShapeRule([](ShapeContext& c) {
    opvet::ConvOptions options;
    options.strides = *c.ints("stride");
    options.dilations = *c.ints("dilate");
    options.pads = *c.ints("pad");
    options.groups = c.attrs().Get<int>("num_group");
    const bool is_nhwc = options.channels_last = c.attrs().Get<Layout>("layout") == Layout::kNhwc;
    if (is_nhwc) options.weight_layout = opvet::WeightLayout::kOHWI;
    if (!c.attrs().Get<bool>("no_bias")) c.Needs("bias", "an op without `no_bias`");
    if (!c.Match("weight", is_nhwc ? "num_filter *kernel _" : "num_filter _ *kernel")) return;
    c.SetShape("output", opvet::ConvShape(c.shape("data"), c.shape("weight"), options));
  });
}

}  // namespace

opvet::OpRegistry MakeOps() {
  opvet::OpRegistry ops;
  for (const auto make : {Pool2d, Interpolate, BatchNorm, RaggedGather, Convolution})
    ops.Add(make()).OrThrow();
  return ops;
}

}  // namespace maker
