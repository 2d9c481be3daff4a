#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/matmul.hpp"

namespace opvet {
namespace detail {

inline Report CheckMatMulOperand(const ShapeView& shape, std::string_view fallback) {
  if (shape.rank() == 0) return WrongRank(shape.label_or(fallback), shape, "at least 1");
  return CheckShape(shape, fallback);
}

}  // namespace detail

OPVET_INLINE Result<Shape> MatMulShape(ShapeView a, ShapeView b) {
  Report report = detail::CheckMatMulOperand(a, "a");
  if (!report.Merge(detail::CheckMatMulOperand(b, "b")).ok()) return report;
  if (!a.has_rank() || !b.has_rank()) return Shape::UnknownRank();

  const int64_t inner = b.rank() == 1 ? 0 : b.rank() - 2;
  if (!RequireEqual(a[a.rank() - 1], b[inner], &report)) {
    report = detail::WrongSizeFrom(code::kDimMismatch, b.label_or("b"), b, inner, a[a.rank() - 1],
                                   a.label_or("a"), a);
  }
  Shape out;
  const int64_t rank = a.rank() > b.rank() ? a.rank() : b.rank();
  for (int64_t i = a.rank() - rank, j = b.rank() - rank; i < a.rank() - 2; ++i, ++j) {
    const Dim left = i < 0 ? Dim(1) : a[i];
    const Dim right = j < 0 ? Dim(1) : b[j];
    if (!detail::RequireBroadcast(left, right, &report)) {
      report.Merge(detail::WrongSizeFrom(code::kNotBroadcastable, b.label_or("b"), b, j,
                                         detail::Format("1 or {}", {left}), a.label_or("a"), a));
      break;
    }
    out.push_back(detail::BroadcastSizes(left, right));
  }
  if (a.rank() > 1) out.push_back(a[a.rank() - 2]);
  if (b.rank() > 1) out.push_back(b[b.rank() - 1]);
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
