// Shape rules for the most common ATen operators. Other results keep their declared shapes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/aten/aten_call.hpp"
#include "opvet/rules.hpp"
#include "opvet/shapes/axes.hpp"
#include "opvet/shapes/broadcast.hpp"
#include "opvet/shapes/reduce.hpp"

namespace opvet::detail::pt2 {

using AtenRule = void (*)(const AtenCall&);

/// PyTorch lets a scalar have the axes 0 and -1.
inline constexpr AxisOptions kTorchAxes = {/*allow_scalar_axis=*/true};

inline void PointwiseRule(const AtenCall& call) {
  std::vector<ShapeView> shapes;
  for (size_t i = 0; i < call.parameters().size(); ++i) {
    const Parameter& parameter = call.parameters()[i];
    const bool is_out = parameter.Has("*");  // an `out` tensor is resized to fit
    if (parameter.type[0] == 'T' && !is_out && call.Has(i)) shapes.push_back(call.Tensor(i));
  }
  if (!shapes.empty()) call.Emit(BroadcastAll(shapes));
}

inline void SameShapeRule(const AtenCall& call) { call.Emit(Shape(call.Tensor(0))); }

/// (self, dim)
inline void AlongAxisRule(const AtenCall& call) {
  const std::optional<AxisView> dim = call.Axis(1);
  if (!dim || call.Merge(NormalizeAxis(*dim, call.Tensor(0).rank(), kTorchAxes).report()))
    SameShapeRule(call);
}

inline void MatMulRule(const AtenCall& call) {
  call.Emit(MatMulShape(call.Tensor(0), call.Tensor(1)));
}

/// (self, mat1, mat2)
inline void AddMatMulRule(const AtenCall& call) {
  call.Emit(MatMulShape(call.Tensor(1), call.Tensor(2)));
}

/// (input, weight, bias)
inline void LinearRule(const AtenCall& call) {
  const ShapeView x = call.Tensor(0);
  const ShapeView weight = call.Tensor(1);
  if (x.rank() < 1 || weight.rank() != 2) return;
  const Dim features = x[x.rank() - 1];
  if (Conflict(weight[1], features)) {
    return call.Emit(Mismatch(code::kDimMismatch, "weight",
                              "{2} has {0} at axis 1, expected {1} from `input` {3}",
                              {weight[1], features, weight, x}));
  }
  Shape shape(x);
  shape[x.rank() - 1] = weight[0];
  // A bias of a higher rank is added afterwards, and may broadcast the product.
  if (!call.Has(2) || call.Tensor(2).rank() <= 1) call.Emit(std::move(shape));
}

/// (weight, indices)
inline void EmbeddingRule(const AtenCall& call) {
  if (call.Tensor(0).rank() != 2) return;
  Shape shape(call.Tensor(1));
  shape.push_back(call.Tensor(0)[1]);
  call.EmitView(std::move(shape));
}

/// (input, weight, bias, stride, padding, dilation, ...)
inline void Convolve(const AtenCall& call, std::optional<int64_t> groups) {
  const ShapeView x = call.Tensor(0);
  const ShapeView weight = call.Tensor(1);
  if (!groups || weight.rank() < 3 || x.rank() != weight.rank()) return;  // may be unbatched
  if (x[1] == 0) return;  // PyTorch then outputs 0 channels too
  ConvOptions options;
  options.groups = *groups;
  size_t index = 3;
  for (IntList* list : {&options.strides, &options.pads, &options.dilations}) {
    const std::optional<IntList> given = call.Ints(index++);
    if (!given) return;
    *list = *given;
    if (given->size() == 1) list->resize(static_cast<size_t>(x.rank() - 2), (*given)[0]);
  }

  call.Emit(call.Has(2) ? ConvShape(x, weight, call.Tensor(2), options)
                        : ConvShape(x, weight, options));
}

/// (..., groups)
inline void ConvRule(const AtenCall& call) { Convolve(call, call.Int(6, 1)); }

/// (..., transposed, output_padding, groups)
inline void ConvolutionRule(const AtenCall& call) {
  if (call.Int(6) == 0) Convolve(call, call.Int(8));
}

/// (self, size)
inline void ReshapeRule(const AtenCall& call) {
  const Shape sizes = call.Sizes(1);
  call.EmitView(ReshapeShape(call.Tensor(0), ShapeView(sizes).Labelled(call.parameters()[1].name)));
}

/// (self, dims)
inline void PermuteRule(const AtenCall& call) {
  if (const std::optional<IntList> dims = call.Ints(1)) {
    call.EmitView(TransposeShape(call.Tensor(0), *dims));
  }
}

/// (self, dim0, dim1)
inline void TransposeRule(const AtenCall& call) {
  Shape shape(call.Tensor(0));
  if (!call.Axis(1) || !call.Axis(2)) return;
  const Result<int64_t> a = NormalizeAxis(*call.Axis(1), shape.rank(), kTorchAxes);
  const Result<int64_t> b = NormalizeAxis(*call.Axis(2), shape.rank(), kTorchAxes);
  if (!call.Merge(Report(a.report()).Merge(b.report()))) return;
  if (shape.rank() > 0) std::swap(shape[*a], shape[*b]);
  call.EmitView(std::move(shape));
}

/// (self, dim)
inline void UnsqueezeRule(const AtenCall& call) {
  if (const std::optional<IntList> dim = call.Ints(1)) {
    call.EmitView(UnsqueezeShape(call.Tensor(0), *dim));
  }
}

/// (self, start_dim, end_dim)
inline void FlattenRule(const AtenCall& call) {
  if (call.Int(1) && call.Int(2)) {
    call.EmitView(FlattenShape(call.Tensor(0), *call.Int(1), *call.Int(2, -1)));
  }
}

/// (tensors, dim)
inline void CatRule(const AtenCall& call) {
  const std::vector<ShapeView> shapes = call.Tensors(0);
  if (const std::optional<AxisView> dim = call.Axis(1)) {
    call.Emit(ConcatShape(ShapeListView(shapes).Labelled("tensors"), *dim,
                          {/*skip_empty_vectors=*/true}));
  }
}

/// (tensors, dim)
inline void StackRule(const AtenCall& call) {
  const std::vector<ShapeView> shapes = call.Tensors(0);
  if (call.Axis(1)) call.Emit(StackShape(ShapeListView(shapes).Labelled("tensors"), *call.Axis(1)));
}

/// (self, dim, keepdim)
inline void ReduceRule(const AtenCall& call) {
  const std::optional<IntList> dims = call.Ints(1);
  if (!dims || !call.Int(2)) return;
  ReduceOptions options;
  options.keep_dims = call.Int(2) != 0;
  options.empty_means_all = options.allow_scalar_axis = true;
  call.Emit(ReduceShape(call.Tensor(0), *dims, options));
}

/// Null if the operator has no rule.
inline AtenRule FindAtenRule(std::string_view name, const OpEntry& entry) {
  constexpr std::pair<std::string_view, AtenRule> kRules[] = {
      {"alias detach contiguous dropout _to_copy to.dtype "
       "layer_norm native_layer_norm batch_norm group_norm "
       "_native_batch_norm_legit_no_training _native_batch_norm_legit_functional "
       "empty_like zeros_like ones_like full_like",
       SameShapeRule},
      {"softmax.int _softmax log_softmax.int _log_softmax cumsum", AlongAxisRule},
      {"mm bmm matmul", MatMulRule},
      {"addmm baddbmm", AddMatMulRule},
      {"linear", LinearRule},
      {"embedding", EmbeddingRule},
      {"conv1d conv2d conv3d", ConvRule},
      {"convolution", ConvolutionRule},
      {"view view_copy reshape _unsafe_view", ReshapeRule},
      {"permute permute_copy", PermuteRule},
      {"transpose.int transpose_copy.int", TransposeRule},
      {"unsqueeze unsqueeze_copy", UnsqueezeRule},
      {"flatten.using_ints", FlattenRule},
      {"cat", CatRule},
      {"stack", StackRule},
      {"sum.dim_IntList mean.dim amax amin", ReduceRule},
  };
  for (const auto& [names, rule] : kRules) {
    for (const std::string_view word : SplitWords(names)) {
      if (word == name) return rule;
    }
  }
  return entry.Has('p') && entry.results[0] == 'T' ? PointwiseRule : nullptr;
}

}  // namespace opvet::detail::pt2
