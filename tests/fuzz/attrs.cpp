// The parser of text attributes.
#include "opvet/attrs.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz.hpp"

namespace opvet {
namespace {

using fuzz::CheckReport;
using fuzz::Require;
using TextMap = std::map<std::string, std::string>;

enum class Pad { kSame, kValid };

OpAttrChecker Declare() {
  OpAttrChecker op("op");
  op.AllowText();
  op.AddAttrChecker<bool>("bool").Optional();
  op.AddAttrChecker<int>("int").Optional();
  op.AddAttrChecker<uint64_t>("uint64").Optional();
  op.AddAttrChecker<double>("double").Optional();
  op.AddAttrChecker<Scalar>("scalar").Optional();
  op.AddAttrChecker<DType>("dtype").Optional().EnumCodes({{5, DType::kFloat32}});
  op.AddAttrChecker<std::vector<int64_t>>("ints").Optional().AllowSingle(3);
  op.AddAttrChecker<std::vector<float>>("floats").Optional();
  op.AddAttrChecker<std::vector<std::string>>("strings").Optional();
  op.AddAttrChecker<std::array<int, 2>>("pair").Optional().AllowSingle(2);
  op.AddAttrChecker<std::vector<Pad>>("pads").Optional().EnumNames(
      {{"SAME", Pad::kSame}, {"VALID", Pad::kValid}});
  return op;
}

void Attrs(std::string_view input) {
  static const OpAttrChecker kOp = Declare();
  static const std::vector<AttrInfo> kAttrs = kOp.attributes();
  const std::string text(input);
  for (const AttrInfo& attr : kAttrs) {
    const TextMap given = {{attr.name, text}};
    TextMap texts = given;
    const Report report = kOp.Normalize(&texts);
    Require(texts == given, "a map of text keeps its text");
    if (!CheckReport(report)) {
      Require(report.size() == 1, "bad text is one error", report.ToString());
      Require(report[0].subject.rfind(attr.name, 0) == 0, "the error names its attribute");
      continue;
    }

    AttributeMap values = {{attr.name, text}};
    Require(kOp.Normalize(&values).ok() && kOp.Validate(values).ok(), "what is stored passes");
    const AttrView value = values.View(attr.name);
    if (value.kind() == AttrKind::kDouble && attr.name == "double") {
      Require(value.ToString() == detail::Show(std::strtod(text.c_str(), nullptr)),
              "a float is rounded as strtod rounds it", text);
    }

    std::string written;
    if (!detail::AppendAsText(value, &written)) continue;
    AttributeMap again = {{attr.name, written}};
    Require(kOp.Normalize(&again).ok(), "text that was written is read", written);
    Require(attr.name == "scalar" || again.ToString() == values.ToString(),  // -0.0 is written -0
            "text that was written reads back the same", written);
  }
}

}  // namespace
}  // namespace opvet

std::vector<fuzz::Target> fuzz::Targets() { return {{"attrs", opvet::Attrs}}; }
