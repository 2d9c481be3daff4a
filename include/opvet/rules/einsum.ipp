#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/einsum.hpp"
#include "opvet/rules/einsum_equation.hpp"

namespace opvet {
namespace detail {

/// Infers the sizes of an equation's subscripts and of its ellipsis, one operand at a time.
class EinsumSizes {
 public:
  explicit EinsumSizes(const ShapeListView& shapes) : shapes_(shapes) {}

  Report Add(size_t operand, const EinsumTerm& term) {
    const ShapeView shape = shapes_[operand];
    const int64_t spanned = shape.has_rank() ? shape.rank() - term.subscripts : 0;
    if (spanned < 0 || (spanned > 0 && !term.has_ellipsis())) return ExplainRank(operand, term);
    if (term.has_ellipsis() && !shape.has_rank()) ellipsis_has_rank_ = false;

    Report report = AddSubscripts(operand, term, spanned);
    if (ellipsis_.size() < static_cast<size_t>(spanned)) {
      ellipsis_.resize(static_cast<size_t>(spanned));
    }
    for (int64_t i = 0; i < spanned; ++i) {
      const int64_t axis = term.ellipsis_at + spanned - 1 - i;
      if (!Combine(operand, axis, shape[axis], &ellipsis_[i], &report)) break;
    }
    return report;
  }

  int64_t ellipsis_rank() const { return static_cast<int64_t>(ellipsis_.size()); }

  void AppendSubscript(size_t index, Shape* out) const { out->push_back(subscripts_[index].size); }

  void AppendEllipsis(Shape* out) const {
    if (!ellipsis_has_rank_) return out->Append(ShapeView::UnknownRank());
    for (size_t i = ellipsis_.size(); i > 0; --i) out->push_back(ellipsis_[i - 1].size);
  }

 private:
  struct Binding {
    Dim size = 1;
    size_t origin = 0;
  };

  /// Within an operand a repeated subscript is a diagonal, whose sizes do not broadcast.
  Report AddSubscripts(size_t operand, const EinsumTerm& term, int64_t spanned) {
    const ShapeView shape = shapes_[operand];
    int64_t axis_of[kSubscriptCount];  // the most informative axis of each subscript in `seen`
    uint64_t seen = 0;
    Report report;
    int64_t index = 0;
    for (const char c : term.text) {
      if (!IsSubscript(c)) continue;
      const int64_t axis = index >= term.ellipsis_at ? index + spanned : index;
      ++index;
      int64_t& best = axis_of[SubscriptIndex(c)];
      const bool is_repeat = (seen & SubscriptBit(c)) != 0;
      if (is_repeat && !RequireEqual(EntryOf(shape, best), EntryOf(shape, axis), &report)) {
        return WrongSize(code::kDimMismatch, shapes_.label(operand), shape, axis, shape[best])
            .WithHelp(Format("axes {} and {} have the same subscript", {best, axis}));
      }
      if (!is_repeat || Refine(EntryOf(shape, best), EntryOf(shape, axis)) != EntryOf(shape, best))
        best = axis;
      seen |= SubscriptBit(c);
    }
    for (const char c : term.text) {
      if (!IsSubscript(c) || (seen & SubscriptBit(c)) == 0) continue;
      seen &= ~SubscriptBit(c);
      const int64_t axis = axis_of[SubscriptIndex(c)];
      Combine(operand, axis, EntryOf(shape, axis), &subscripts_[SubscriptIndex(c)], &report);
    }
    return report;
  }

  bool Combine(size_t operand, int64_t axis, const Dim& size, Binding* binding,
               Report* report) const {
    if (!RequireBroadcast(binding->size, size, report)) {
      report->Merge(WrongSizeFrom(code::kNotBroadcastable, shapes_.label(operand), shapes_[operand],
                                  axis, Format("1 or {}", {binding->size}),
                                  shapes_.label(binding->origin), shapes_[binding->origin]));
      return false;
    }
    Dim merged = BroadcastSizes(binding->size, size);
    if (merged != binding->size) *binding = {std::move(merged), operand};
    return true;
  }

  OPVET_COLD Report ExplainRank(size_t operand, const EinsumTerm& term) const {
    return WrongRank(shapes_.label(operand), shapes_[operand],
                     Format(term.has_ellipsis() ? "at least {}" : "{}", {term.subscripts}))
        .WithHelp(Format("its subscripts are {}", {Quote(term.text)}));
  }

  const ShapeListView& shapes_;
  Binding subscripts_[kSubscriptCount];
  InlineVector<Binding, kInlineRank> ellipsis_;  // from the right
  bool ellipsis_has_rank_ = true;
};

inline Shape EinsumOutput(const EinsumEquation& equation, const EinsumSizes& sizes) {
  Shape out;
  if (!equation.has_output) {
    sizes.AppendEllipsis(&out);
    const uint64_t once = equation.used & ~equation.repeated;
    for (size_t index = 0; index < kSubscriptCount; ++index) {
      if ((once >> index & 1U) != 0) sizes.AppendSubscript(index, &out);
    }
  }
  for (size_t i = 0; i < equation.output.size(); ++i) {
    const char c = equation.output[i];
    if (IsSubscript(c)) sizes.AppendSubscript(SubscriptIndex(c), &out);
    if (c != '.') continue;
    sizes.AppendEllipsis(&out);
    i += 2;
  }
  return out;
}

}  // namespace detail

OPVET_INLINE Result<Shape> EinsumShape(std::string_view equation, ShapeListView shapes,
                                       EinsumOptions options) {
  Result<detail::EinsumEquation> parsed = detail::ParseEinsum(equation);
  if (parsed.ok() && parsed->input_count != shapes.size()) {
    parsed.Merge(Mismatch(code::kWrongInputCount, "equation",
                          "{2} has {3}, expected {1}, one for each operand",
                          {parsed->input_count, shapes.size(), detail::Quote(equation),
                           detail::Count(parsed->input_count, "input term")}));
  }
  parsed.Merge(detail::CheckShapes(shapes));
  if (!parsed.ok()) return std::move(parsed).report();

  detail::EinsumSizes sizes(shapes);
  Report report;
  std::string_view rest = parsed->inputs;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const size_t comma = rest.find(',');
    report.Merge(sizes.Add(i, detail::EinsumTerm(rest.substr(0, comma))));
    if (comma != std::string_view::npos) rest.remove_prefix(comma + 1);
  }
  if (parsed->has_output && !options.sum_ellipsis && sizes.ellipsis_rank() > 0 &&
      !detail::EinsumTerm(parsed->output).has_ellipsis()) {
    report.Merge(Fail(code::kRankMismatch, "equation",
                      R"({} has no "..." in its output, but that of the inputs has rank {})",
                      {detail::Quote(equation), sizes.ellipsis_rank()}));
  }
  if (!report.ok()) return report;
  Shape out = detail::EinsumOutput(*parsed, sizes);
  if (out.rank() > kMaxRank) return detail::ResultRankExceeded("equation", out.rank());
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
