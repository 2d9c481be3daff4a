// A small framework with its own tensors and attributes, and all that opvet needs to read them.
#pragma once

#include <cstdint>
#include <opvet/ops.hpp>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace mini {

enum class Type { kFloat, kHalf };

using Ints = std::vector<int64_t>;

struct Tensor {
  Type type = Type::kFloat;
  Ints dims;  // -1 is a size that only the run knows
};

// A map of variants needs no adapter.
using Attributes =
    std::unordered_map<std::string, std::variant<bool, int, double, std::string, Ints>>;

}  // namespace mini

template <>
struct opvet::TensorSource<mini::Tensor> {
  static constexpr int64_t kDynamic = -1;

  static const mini::Ints& dims(const mini::Tensor& tensor) { return tensor.dims; }
  static DType dtype(const mini::Tensor& tensor) {
    return tensor.type == mini::Type::kHalf ? DType::kFloat16 : DType::kFloat32;
  }
};

namespace mini {

/// The framework's ops.
opvet::OpRegistry DeclareOps();

/// Builds a network, and checks each op as it is constructed.
class Builder {
 public:
  explicit Builder(const opvet::OpRegistry* ops) : ops_(ops) {}

  /// Gives the op's output, or throws an `opvet::Error` with all that is wrong.
  Tensor Op(const std::string& op, const std::vector<Tensor>& inputs,
            const Attributes& attrs = {}) {
    const opvet::Result<opvet::SpecList> outputs =
        ops_->Find(op).OrThrow()->Validate(inputs, attrs);
    outputs.report().WithNode(op + "_" + std::to_string(op_count_++)).OrThrow();
    return {inputs[0].type, (*outputs)[0].shape.ToDims<int64_t>(-1).OrThrow()};
  }

  Tensor Parameter(const Ints& dims) {
    parameter_count_ += opvet::ElementCount(dims).OrThrow().size();
    return {Type::kFloat, dims};
  }

  int op_count() const { return op_count_; }
  int64_t parameter_count() const { return parameter_count_; }

 private:
  const opvet::OpRegistry* ops_;
  int op_count_ = 0;
  int64_t parameter_count_ = 0;
};

Tensor ResNet50(Builder* net, const Tensor& images);
Tensor TransformerBlock(Builder* net, const Tensor& tokens, int heads);

}  // namespace mini
