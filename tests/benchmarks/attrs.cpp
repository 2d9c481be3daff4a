// An op's attributes, beside hand-written checks and ONNX's own.
// Needs: onnx
#include <onnx/defs/schema.h>

#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "benchmarks/support/bench.hpp"
#include "opvet/adapters/onnx_attributes.hpp"
#include "support/onnx_builder.hpp"
#include "support/onnx_checkers.hpp"

namespace {

using Ints = std::vector<int64_t>;
using Attribute = std::variant<bool, int, int64_t, float, std::string, Ints>;
using HostMap = std::unordered_map<std::string, Attribute>;

bool IsPowerOfTwo(int n) { return n > 0 && (n & (n - 1)) == 0; }

/// If `kCustom`, `paddings` is checked with an `||`, and `groups` with a lambda.
template <bool kCustom>
opvet::OpAttrChecker DeclareConv2d() {
  using opvet::SizeIs;
  opvet::OpAttrChecker conv("conv2d");
  conv.AddAttrChecker<Ints>("strides").SetDefault({1, 1}).Must(SizeIs(2)).GreaterThan(0);
  auto& paddings = conv.AddAttrChecker<Ints>("paddings").SetDefault({0, 0});
  conv.AddAttrChecker<Ints>("dilations").SetDefault({1, 1}).Must(SizeIs(2)).GreaterThan(0);
  auto& groups = conv.AddAttrChecker<int>("groups").SetDefault(1);
  if constexpr (kCustom) {
    paddings.Must(SizeIs(4) || SizeIs(2)).AtLeast(0);
    groups.AddCustomChecker([](int n) { return IsPowerOfTwo(n); }, "a power of two");
  } else {
    paddings.Must(SizeIs(2)).AtLeast(0);
    groups.GreaterThan(0);
  }
  conv.AddAttrChecker<std::string>("data_format").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  conv.AddAttrChecker<std::string>("padding_algorithm")
      .SetDefault("EXPLICIT")
      .InEnum({"EXPLICIT", "SAME", "VALID"});
  conv.AddAttrChecker<bool>("use_cudnn").SetDefault(false);
  conv.AddAttrChecker<float>("fuse_alpha").SetDefault(0).Between(0, 1);
  return conv;
}

/// The same checks as a careful author writes them, but for undeclared names and any message.
template <bool kCustom>
class ByHand {
 public:
  [[gnu::noinline]] bool Check(const HostMap& map) const {
    const auto pair_from = [](int64_t low) {
      return [low](const Ints& v) { return v.size() == 2 && v[0] >= low && v[1] >= low; };
    };
    const auto pads = [&](const Ints& v) {
      return (kCustom && v.size() == 4) ? (v[0] | v[1] | v[2] | v[3]) >= 0 : pair_from(0)(v);
    };
    using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)
    return Holds<Ints>(map, strides_, pair_from(1)) && Holds<Ints>(map, paddings_, pads) &&
           Holds<Ints>(map, dilations_, pair_from(1)) &&
           Holds<int>(map, groups_, [](int n) { return kCustom ? IsPowerOfTwo(n) : n > 0; }) &&
           Holds<std::string>(map, data_format_,
                              [](std::string_view s) { return s == "NCHW"sv || s == "NHWC"sv; }) &&
           Holds<std::string>(map, algorithm_,
                              [](std::string_view s) {
                                return s == "EXPLICIT"sv || s == "SAME"sv || s == "VALID"sv;
                              }) &&
           Holds<bool>(map, use_cudnn_, [](bool /*any*/) { return true; }) &&
           Holds<float>(map, fuse_alpha_, [](float x) { return x >= 0 && x <= 1; });
  }

 private:
  template <typename T, typename Test>
  static bool Holds(const HostMap& map, const std::string& key, const Test& test) {
    const auto found = map.find(key);
    if (found == map.end()) return true;
    const T* value = std::get_if<T>(&found->second);
    return value != nullptr && test(*value);
  }

  std::string strides_ = "strides", paddings_ = "paddings", dilations_ = "dilations",
              groups_ = "groups", data_format_ = "data_format", algorithm_ = "padding_algorithm",
              use_cudnn_ = "use_cudnn", fuse_alpha_ = "fuse_alpha";
};

template <bool kCustom>
void DeclareHostMap(const std::string& name, double target) {
  static const opvet::OpAttrChecker conv = DeclareConv2d<kCustom>();
  static const ByHand<kCustom> by_hand;
  static const HostMap map = {{"strides", Ints{2, 2}},
                              {"paddings", Ints{1, 1}},
                              {"dilations", Ints{1, 1}},
                              {"groups", 1},
                              {"data_format", std::string("NHWC")},
                              {"padding_algorithm", std::string("EXPLICIT")},
                              {"use_cudnn", true},
                              {"fuse_alpha", 0.5F}};
  bench::Require(conv.Validate(map).ok() && by_hand.Check(map), "the map is valid");
  bench::Add(name + ", opvet", [] { bench::Escape(conv.Validate(map)); });
  bench::Add(name + ", by hand", [] { bench::Escape(by_hand.Check(map)); });
  bench::NoAllocation(name + ", opvet");
  bench::AtLeast(target, name + ", opvet", name + ", by hand");
}

void DeclareNodeProto() {
  static const opvet::OpAttrChecker conv = support::DeclareOnnxConv();
  static const onnx::OpSchema& schema = *onnx::OpSchemaRegistry::Schema("Conv", 11);
  static const onnx::NodeProto valid = support::ConvNode();
  static const onnx::NodeProto invalid = [] {
    onnx::NodeProto node = support::ConvNode();
    // A wrong type, as `Verify` looks at no attribute's value.
    support::SetAttribute(&node, "group", 1.5F);
    return node;
  }();
  const auto onnx_accepts = [](const onnx::NodeProto& node) {
    try {
      schema.Verify(node);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  };
  bench::Require(conv.Validate(valid).ok() && onnx_accepts(valid), "both accept the valid node");
  bench::Require(!conv.Validate(invalid).ok() && !onnx_accepts(invalid), "both refuse the other");
  bench::Add("Conv NodeProto, opvet", [] { bench::Escape(conv.Validate(valid)); });
  bench::Add("Conv NodeProto, ONNX Verify", [=] { bench::Escape(onnx_accepts(valid)); });
  bench::Add("invalid NodeProto, opvet", [] { bench::Escape(conv.Validate(invalid)); });
  bench::Add("invalid NodeProto, ONNX Verify", [=] { bench::Escape(onnx_accepts(invalid)); });
  bench::NoAllocation("Conv NodeProto, opvet");
  bench::AtLeast(5, "Conv NodeProto, opvet", "Conv NodeProto, ONNX Verify");
  bench::AtLeast(8, "invalid NodeProto, opvet", "invalid NodeProto, ONNX Verify");
}

}  // namespace

void bench::Declare() {
  DeclareHostMap<false>("host map", 1.6);
  DeclareHostMap<true>("host map with || and a lambda", 1);
  DeclareNodeProto();
}
