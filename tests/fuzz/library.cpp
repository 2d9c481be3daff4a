// The library's own parsers, and its shape rules.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz.hpp"
#include "operands.hpp"
#include "opvet/rules.hpp"
#include "opvet/shapes.hpp"
#include "opvet/values/store.hpp"

namespace opvet {
namespace {

using fuzz::CheckReport;
using fuzz::CheckRule;
using fuzz::Operands;
using fuzz::Require;
using support::AsShapes;
using support::Shapes;

/// The first few lines of the text are patterns, which are matched in turn.
void Patterns(std::string_view input) {
  Operands in(input);
  std::vector<Pattern> patterns;
  std::string_view text = in.Text();
  do {
    CheckReport(patterns.emplace_back(detail::TakeUntil(text, '\n')).Validate());
  } while (!text.empty() && patterns.size() < 4);
  const int64_t bound = in.Integer();

  // The parsed form has a short cut, which must give what the text gives.
  const auto match = [&](const Shapes& shapes, bool parsed, DimBindings* dims) {
    Report report;
    for (size_t i = 0; i < patterns.size(); ++i) {
      report.Merge(parsed ? dims->Match("x", shapes[i], patterns[i])
                          : dims->Match("x", shapes[i], patterns[i].text()));
    }
    if (bound != 0) report.Merge(dims->Bind("k", bound));
    return report;
  };
  const Shapes shapes = in.Shapes(patterns.size());
  DimBindings by_text;
  DimBindings by_pattern;
  Require(match(shapes, false, &by_text).ok() == match(shapes, true, &by_pattern).ok(),
          "a pattern and its text agree");
  Require(fuzz::IsInert(by_text.ToString()), "bindings print no control character");
  CheckReport(by_text.Where("k", MultipleOf(2)));

  CheckRule(
      [&](const Shapes& given) -> Result<Shapes> {
        DimBindings dims;
        OPVET_RETURN_IF_ERROR(match(given, true, &dims));
        const Result<Shape> shape = dims.Evaluate("y", patterns.back());
        if (CheckReport(shape.report())) fuzz::CheckShape(*shape);
        return Shapes();
      },
      shapes, &in);
}

/// The text is an expression or a condition. Simplified, it keeps its value and its bounds.
void Expressions(std::string_view text) {
  const auto named = [](std::string_view name) { return Dim::Bounded(name, 1); };
  const auto number = [](std::string_view name) { return Dim(1 + detail::HashOf(name) % 9); };
  const auto at_point = [&](const Dim& size) {
    return detail::ReplaceNames(size, [&](const Dim& name) { return number(name.name()); });
  };
  if (const Result<Dim> size = detail::ParseSize(text, named); CheckReport(size.report())) {
    const Dim value = *detail::ParseSize(text, number);
    Require(!Conflict(at_point(*size), value), "simplifying keeps the value", size->name());
    Require(!value.is_known() || detail::BoundsOf(*size).contains(value.size()), "bounds hold",
            size->name());
  }
  if (const Result<Condition> condition = detail::ParseCondition(text, named);
      CheckReport(condition.report())) {
    const bool is_refuted =
        detail::MapSizes(*condition, at_point).is_false() || detail::IsRefuted(*condition);
    Require(!is_refuted || !detail::ParseCondition(text, number)->is_true(),
            "what holds is not refuted", condition->ToString());
  }
}

void Einsum(std::string_view input) {
  Operands in(input);
  const std::string_view equation = in.Text();
  const EinsumOptions options{in.Flag()};
  const auto commas = static_cast<size_t>(std::count(equation.begin(), equation.end(), ','));
  CheckRule([&](const Shapes& s) { return AsShapes(EinsumShape(equation, s, options)); },
            in.Shapes(in.Byte() == 255 ? 0 : 1 + commas % 80), &in);
}

/// Slices 0, 1, 2, ..., held in a buffer of just that size.
void Slices(std::string_view input) {
  Operands in(input);
  const std::string_view slice = in.Text();
  IntList sizes = in.List();
  if (sizes.empty() && in.Flag()) sizes = {5};
  const Result<Dim> count = ElementCount(sizes);
  if (!count.ok() || count->size() > 512) return;
  std::vector<int16_t> elements(static_cast<size_t>(count->size()));
  std::iota(elements.begin(), elements.end(), int16_t{0});
  TensorStore store;
  if (!CheckReport(store.Put("x", {elements.data(), DType::kInt16, sizes}).report())) return;
  const Result<TensorReading> part = store.Read("x", slice);
  if (!CheckReport(part.report()) || part->values.empty()) return;
  Require(*ElementCount(part->slice_shape) == Dim(part->values.size()), "a slice fills its shape");
  std::vector<std::string> taken;
  for (const Scalar& value : part->values) taken.push_back(detail::Show(value));
  std::sort(taken.begin(), taken.end());
  Require(std::adjacent_find(taken.begin(), taken.end()) == taken.end(),
          "a slice takes no element twice");
}

void DTypes(std::string_view input) {
  const Result<DType> dtype = ParseDType(input);
  if (!CheckReport(dtype.report())) return;
  const Result<DType> again = ParseDType(ToString(*dtype));
  Require(again.ok() && *again == *dtype, "a dtype's own name reads as that dtype");
}

template <typename Options>
Options ReadWindow(Operands* in) {
  Options options;
  for (IntList* list :
       {&options.strides, &options.pads_begin, &options.pads_end, &options.dilations}) {
    *list = in->List();
  }
  options.auto_pad = static_cast<AutoPad>(in->Byte() % 4);
  options.channels_last = in->Flag();
  return options;
}

/// The operands of a rule that are never hidden.
struct Settings {
  explicit Settings(Operands* in)
      : flags(in->Byte()),
        axis(in->Integer()),
        other(in->Integer()),
        list(in->List()),
        conv(ReadWindow<ConvOptions>(in)),
        pool(ReadWindow<PoolOptions>(in)) {
    conv.groups = flag(0) ? other : 1;
    conv.output_padding = list;
    pool.ceil_mode = flag(0);
    pool.global = flag(1);
    pool.adaptive = flag(2);
    pool.limit_pads = flag(3);
  }

  bool flag(int bit) const { return (flags >> bit & 1) != 0; }

  int flags;
  int64_t axis;
  int64_t other;
  IntList list;
  ConvOptions conv;
  PoolOptions pool;
};

Result<Shapes> AsShapes(const Result<Dim>& size) {
  if (!size.ok()) return size.report();
  return Shapes{Shape{*size}};
}

/// Each rule, how many shapes it takes, and the most that it takes a size of the first to be.
constexpr struct {
  size_t arity;
  Result<Shapes> (*run)(const Shapes& s, const Settings& o);
  int64_t largest_size = INT64_MAX;
} kRules[] = {
    {1, [](auto& s, auto&) { return AsShapes(ElementCount(s[0])); }},
    {1,
     [](auto& s, auto& o) {
       return AsShapes(ByteSize(TensorSpec{static_cast<DType>(o.flags % 32), s[0]}));
     }},
    {2, [](auto& s, auto&) { return AsShapes(Broadcast(s[0], s[1])); }},
    {3, [](auto& s, auto&) { return AsShapes(BroadcastAll(s)); }},
    {2, [](auto& s, auto&) { return AsShapes(BroadcastTo(s[0], s[1])); }},
    {1,
     [](auto& s, auto& o) {
       return AsShapes(ReduceShape(s[0], o.list, {o.flag(0), o.flag(1), o.flag(2), o.flag(3)}));
     }},
    {2, [](auto& s, auto&) { return AsShapes(MatMulShape(s[0], s[1])); }},
    {2, [](auto& s, auto& o) { return AsShapes(GatherShape(s[0], s[1], o.axis)); }},
    {3, [](auto& s, auto& o) { return AsShapes(ConcatShape(s, o.axis)); }},
    {3, [](auto& s, auto& o) { return AsShapes(StackShape(s, o.axis)); }},
    {1, [](auto& s, auto& o) { return AsShapes(SplitShapes(s[0], o.axis, o.list)); }},
    {2, [](auto& s, auto&) { return AsShapes(ReshapeShape(s[0], s[1])); }},
    {1, [](auto& s, auto& o) { return AsShapes(ReshapeShape(s[0], o.list, {o.flag(0)})); }},
    {1, [](auto& s, auto&) { return AsShapes(TransposeShape(s[0])); }},
    {1, [](auto& s, auto& o) { return AsShapes(TransposeShape(s[0], o.list)); }},
    {1, [](auto& s, auto&) { return AsShapes(SqueezeShape(s[0])); }},
    {1, [](auto& s, auto& o) { return AsShapes(SqueezeShape(s[0], o.list)); }},
    {1, [](auto& s, auto& o) { return AsShapes(UnsqueezeShape(s[0], o.list)); }},
    {1, [](auto& s, auto& o) { return AsShapes(FlattenShape(s[0], o.axis, o.other)); }},
    {1, [](auto& s, auto& o) { return AsShapes(FlattenToMatrixShape(s[0], o.axis)); }},
    {2, [](auto& s, auto& o) { return AsShapes(ConvShape(s[0], s[1], o.conv)); }},
    {3, [](auto& s, auto& o) { return AsShapes(ConvShape(s[0], s[1], s[2], o.conv)); }},
    {2, [](auto& s, auto& o) { return AsShapes(ConvTransposeShape(s[0], s[1], o.conv)); }},
    {3, [](auto& s, auto& o) { return AsShapes(ConvTransposeShape(s[0], s[1], s[2], o.conv)); }},
    {1, [](auto& s, auto& o) { return AsShapes(PoolShape(s[0], o.list, o.pool)); }},
    {4,
     [](auto& s, auto& o) {
       return AsShapes(SliceShape(s[0], s[1], s[2], o.list, s[3], {o.flag(0)}));
     },
     INT32_MAX},
    {3, [](auto& s, auto& o) { return AsShapes(PadShape(s[0], s[1], s[2], o.list, {o.flag(0)})); }},
    {2, [](auto& s, auto& o) { return AsShapes(TileShape(s[0], s[1], {o.flag(0)})); }},
};

void Rules(std::string_view input) {
  Operands in(input);
  const auto& rule = kRules[in.Byte() % std::size(kRules)];
  const Shapes shapes = in.Shapes(rule.arity);
  const Settings settings(&in);
  CheckRule([&](const Shapes& given) { return rule.run(given, settings); }, shapes, &in,
            rule.largest_size);
}

}  // namespace
}  // namespace opvet

std::vector<fuzz::Target> fuzz::Targets() {
  return {{"patterns", opvet::Patterns}, {"expressions", opvet::Expressions},
          {"einsum", opvet::Einsum},     {"slices", opvet::Slices},
          {"dtypes", opvet::DTypes},     {"rules", opvet::Rules}};
}
