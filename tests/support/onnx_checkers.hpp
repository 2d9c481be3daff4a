// The attributes of four ONNX operators, declared as an importer would with `OpAttrChecker` alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/attrs.hpp"

namespace support {

/// What a convolution and a pool share.
inline opvet::OpAttrChecker DeclareOnnxWindow(std::string_view op, bool needs_kernel) {
  using Ints = std::vector<int64_t>;
  opvet::OpAttrChecker window(op);
  window.Strict();
  auto& kernel = window.AddAttrChecker<Ints>("kernel_shape").Must(opvet::NonEmpty()).GreaterThan(0);
  if (!needs_kernel) kernel.Optional();
  window.AddAttrChecker<Ints>("strides").Optional().GreaterThan(0);
  window.AddAttrChecker<Ints>("dilations").Optional().GreaterThan(0);
  window.AddAttrChecker<Ints>("pads").Optional().AtLeast(0);
  window.AddAttrChecker<std::string>("auto_pad")
      .SetDefault("NOTSET")
      .InEnum({"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"});
  return window;
}

/// The conditions between those attributes.
inline void AddOnnxWindowRules(opvet::OpAttrChecker* window) {
  window->AddRule({"auto_pad", "pads"}, [](const opvet::AttrValues& attrs) -> opvet::Report {
    if (!attrs.Has("pads") || attrs.Find<std::string_view>("auto_pad") == "NOTSET") return {};
    return opvet::Fail("mutually-exclusive", "auto_pad", "must be \"NOTSET\" when `pads` is given");
  });
  window->AddRule(
      {"kernel_shape", "strides", "dilations", "pads"}, [](const opvet::AttrValues& attrs) {
        opvet::Report report;
        std::string_view first;  // the list that settles the number of spatial axes
        size_t axes = 0;
        for (const std::string_view name : {"kernel_shape", "strides", "dilations", "pads"}) {
          const opvet::AttrView list = attrs.View(name);
          if (!list.is_list()) continue;
          const size_t per_axis = name == "pads" ? 2 : 1;
          if (first.empty()) {
            first = name;
            axes = (list.size() + per_axis - 1) / per_axis;
          }
          report.Merge(opvet::Validate(name, list, opvet::SizeIs(per_axis * axes)));
        }
        if (!report.ok()) report.WithHelp(fmt::format("`{}` implies {} spatial axes", first, axes));
        return report;
      });
}

inline opvet::OpAttrChecker DeclareOnnxConv() {
  opvet::OpAttrChecker conv = DeclareOnnxWindow("Conv", /*needs_kernel=*/false);
  conv.AddAttrChecker<int64_t>("group").SetDefault(1).GreaterThan(0);
  return conv;
}

inline opvet::OpAttrChecker DeclareOnnxPool(std::string_view op, std::string_view own_flag) {
  opvet::OpAttrChecker pool = DeclareOnnxWindow(op, /*needs_kernel=*/true);
  pool.AddAttrChecker<int64_t>("ceil_mode").SetDefault(0).InEnum({0, 1});
  pool.AddAttrChecker<int64_t>(own_flag).SetDefault(0).InEnum({0, 1});
  return pool;
}

inline opvet::OpAttrChecker DeclareOnnxGemm(int64_t opset) {
  opvet::OpAttrChecker gemm("Gemm");
  gemm.Strict();
  gemm.AddAttrChecker<float>("alpha").SetDefault(1);
  gemm.AddAttrChecker<float>("beta").SetDefault(1);
  gemm.AddAttrChecker<int64_t>("transA").SetDefault(0);
  gemm.AddAttrChecker<int64_t>("transB").SetDefault(0);
  if (opset < 7) {
    gemm.AddAttrChecker<int64_t>("broadcast").SetDefault(0);
  } else {
    gemm.Removed("broadcast", "since opset 7, `C` always broadcasts");
  }
  return gemm;
}

}  // namespace support
