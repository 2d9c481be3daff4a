// Reads the operands that parameterize a structural op: scalars, and lists of axes or sizes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/folding.hpp"
#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

using Ints = std::vector<int64_t>;

/// Requires a scalar input. A one-element vector only warns.
inline bool IsScalar(ShapeContext& c, size_t index) {
  const ShapeView shape = c.shape(index);
  if (shape.rank() != 1 || Conflict(shape[0], 1)) return RankIs(c, index, 0);
  return c.Merge(Tolerate(WrongRank(c.input_name(index), shape, 0)));
}

/// Requires a vector input. A scalar counts as one element, with a warning.
inline bool IsListOrScalar(ShapeContext& c, size_t index) {
  if (c.shape(index).rank() != 0) return RankIs(c, index, 1);
  return c.Merge(Tolerate(WrongRank(c.input_name(index), c.shape(index), 1)));
}

/// Requires an input with exactly one element, of any rank.
inline bool HasOneElement(ShapeContext& c, size_t index) {
  const ShapeView shape = c.shape(index);
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (!Conflict(shape[axis], 1)) continue;
    return c.Merge(WrongSize(code::kDimMismatch, c.input_name(index), shape, axis, 1)
                       .WithHelp("it must hold one element"));
  }
  return true;
}

/// An integer list from an input or an attribute. Its entries, or even its length, may be unknown.
class List {
 public:
  /// Not given.
  List() = default;

  List(const ShapeContext& c, size_t index)
      : values_(c.constant(index).integers()),
        name_(c.shape(index).label_or({})),
        is_given_(c.has_input(index)) {
    if (!values_.has_rank() && c.shape(index).rank() <= 1) {
      values_ = Shape::OfRank(FoldedCount(c.shape(index)));
    }
  }

  List(const ShapeContext& c, std::string_view attr) : name_(attr), is_given_(HasAttr(c, attr)) {
    for (const AttrView element : SharedAttr(c.attrs(), attr)) values_.push_back(element.integer());
  }

  bool is_given() const { return is_given_; }

  /// `kUnknownRank` if it is not known.
  int64_t length() const { return is_given_ ? values_.rank() : 0; }

  /// Labelled with its name, and empty if it is not given.
  ShapeView values() const { return is_given_ ? ShapeView(values_).Labelled(name_) : ShapeView(); }

  /// True if every entry is a known number, or the list is not given.
  bool is_known() const { return !is_given_ || values_.is_static(); }

  /// Requires `is_known()`. Valid until the next call.
  IntView numbers() {
    numbers_.clear();
    for (const Dim& value : values_) numbers_.push_back(value.size());
    return IntView(numbers_).Labelled(name_);
  }

  bool contains(int64_t value) const {
    return std::find(values_.begin(), values_.end(), Dim(value)) != values_.end();
  }

  Dim& operator[](int64_t index) { return values_[index]; }

 private:
  Shape values_;
  IntList numbers_;
  std::string_view name_;
  bool is_given_ = false;
};

/// The spec of a value that may be either `a` or `b`: keeps only what they have in common.
inline ValueSpec Common(const ValueSpec& a, const ValueSpec& b) {
  ValueSpec shared;
  shared.kind = a.kind == ValueKind::kUnknown ? b.kind : a.kind;
  shared.dtype = a.dtype == DType::kUnknown ? b.dtype : a.dtype;
  if (a.shape.rank() == b.shape.rank()) shared.shape = a.shape;
  for (int64_t axis = 0; axis < shared.shape.rank(); ++axis) {
    if (a.shape[axis] != b.shape[axis]) shared.shape[axis] = Dim();
  }
  if (a.constant == b.constant && a.shape == b.shape) shared.constant = a.constant;
  return shared;
}

/// The size of `x[:end]`, where `x` has `size` elements and `end` is named. Position embeddings are
/// sliced this way; `SetBroadcastShape` recognizes the result and recovers `end`.
inline Dim PrefixSize(const Dim& end, int64_t size) {
  if (end.name().size() > kMaxValueBytes) return {};
  return "min(" + std::string(end.name()) + ", " + std::to_string(size) + ')';
}

inline bool IsPrefixSizeOf(const Dim& size, const Dim& end) {
  return size.is_named() && end.is_named() &&
         size.name().rfind("min(" + std::string(end.name()) + ", ", 0) == 0;
}

/// Sets the first output to the broadcast of two shapes.
inline bool SetBroadcastShape(ShapeContext& c, ShapeView a, ShapeView b) {
  if (!c.SetShape(0, Broadcast(a, b))) return false;
  Shape& out = c.output(0).shape;
  for (int64_t back = 1; back <= a.rank() && back <= b.rank(); ++back) {
    Dim& size = out[out.rank() - back];
    if (size.is_known() || size.is_named()) continue;
    if (IsPrefixSizeOf(b[b.rank() - back], a[a.rank() - back])) size = a[a.rank() - back];
    if (IsPrefixSizeOf(a[a.rank() - back], b[b.rank() - back])) size = b[b.rank() - back];
  }
  return true;
}

/// `shape` with one more axis. Requires `0 <= axis <= rank`, if that is known.
inline Shape WithAxis(ShapeView shape, int64_t axis, const Dim& size) {
  if (!shape.has_rank()) return Shape::UnknownRank();
  Shape out(shape.Axes(0, axis));
  out.push_back(size);
  out.Append(shape.Axes(axis, shape.rank()));
  return out;
}

/// Requires `0 <= axis < rank`, if that is known.
inline Shape WithoutAxis(ShapeView shape, int64_t axis) {
  if (!shape.has_rank()) return Shape::UnknownRank();
  Shape out(shape.Axes(0, axis));
  out.Append(shape.Axes(axis + 1, shape.rank()));
  return out;
}

/// Normalizes a negative axis. Empty after reporting an error.
inline std::optional<int64_t> AxisOf(ShapeContext& c, std::string_view subject, int64_t axis,
                                     int64_t rank) {
  Result<int64_t> normalized = NormalizeAxisOf(subject, axis, rank);
  if (normalized.ok()) return *normalized;
  c.Merge(std::move(normalized).report());
  return std::nullopt;
}

/// Exactly one of the attributes is given.
inline void ExactlyOneOf(OpSchema& op, const NameList& names) {
  op.attrs().AddRule(names, [exclusive =
                                 MutuallyExclusiveRule{names.list}](const AttrValues& attrs) {
    size_t count = 0;
    for (const std::string& name : exclusive.names) count += attrs.IsGiven(name) ? 1U : 0U;
    if (count > 0) return count == 1 ? Report() : exclusive(attrs);
    return Fault(code::kMissingAttribute, exclusive.names[0], "is missing")
        .WithHelp("give one of " +
                  Join(exclusive.names, [](const std::string& name) { return '`' + name + '`'; }));
  });
}

/// The tensor that an attribute holds, or null.
inline const ValueSpec* TensorIn(const AttrValues& attrs, std::string_view name) {
  const auto* tensor = SharedAttr(attrs, name).original<TensorAttr>();
  return tensor != nullptr ? &tensor->spec : nullptr;
}

}  // namespace opvet::onnx::detail::rules
