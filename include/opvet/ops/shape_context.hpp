#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/core/shape_list.hpp"
#include "opvet/ops/call_checks.hpp"
#include "opvet/ops/port.hpp"
#include "opvet/ops/value_names.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet {

class ShapeContext;

/// Whether a subgraph is certain to run. In one that may not, a shape fault is only a warning.
enum class Runs : uint8_t { kAlways, kMaybe };

namespace detail {

/// One input of a call, borrowed.
struct Operand {
  /// Absent.
  Operand() = default;
  explicit Operand(const ValueSpec& spec)
      : shape(spec.shape),
        constant(&spec.constant),
        dtype(spec.dtype),
        kind(spec.kind),
        is_present(true) {}
  explicit Operand(const TensorRef& tensor)
      : shape(tensor.shape()),
        dtype(tensor.dtype()),
        kind(ValueKind::kTensor),
        is_present(tensor.is_present()) {}

  operator ShapeView() const { return shape; }

  ShapeView shape = ShapeView::UnknownRank();
  const Constant* constant = nullptr;
  DType dtype = DType::kUnknown;
  ValueKind kind = ValueKind::kUnknown;
  bool is_present = false;
};

using Operands = RawVector<Operand, 16>;
using ShapeRule = Callable<void(ShapeContext&)>;
/// A callback into the walk over the graph that a node is in.
struct SubgraphCheck {
  void* walk;
  std::optional<SpecList> (*run)(void* walk, std::string_view name, const SpecList& inputs,
                                 Runs runs);
};

/// What the user calls the inputs, which is only asked after an error. A name may be empty.
struct InputNames {
  const void* list;
  std::string (*at)(const void* list, size_t index);
};

/// One use of a schema. A graph knows more than a direct call does.
struct Call {
  const Operands& inputs;
  InputNames input_names;
  const ValueNames* output_names = nullptr;  ///< an empty one is left out
  const SubgraphCheck* check_subgraph = nullptr;
  Runs runs = Runs::kAlways;
  bool* is_complete = nullptr;  ///< set to whether every rule could check the call
};

OPVET_COLD Report WrongCount(std::string_view code, std::string_view noun, size_t count,
                             Text expected, std::string_view subject = {});

}  // namespace detail

/// What a schema's shape rule reads and writes. The rule runs once the attributes, the arity and
/// the patterns have passed. Inputs count by position, and one that is absent has nothing known.
/// Only `has_input` and `has_output` may ask about a port that the schema does not declare. It also
/// has `Where`, `Value`, `Require`, `Bind`, `dims`, `Merge` and `ok`.
class ShapeContext : public detail::CallChecks {
 public:
  /// As given, or else their defaults.
  const AttrValues& attrs() const { return attrs_; }

  /// A named size; unknown if nothing has bound it yet. A name that no pattern, attribute or `Bind`
  /// mentions is a mistake.
  OPVET_ALWAYS_INLINE Dim Get(std::string_view name) const {
    const int64_t size = KnownSize(name);
    if (OPVET_LIKELY(size >= 0)) return size;
    return IsInOutput(name) ? dims_.Get(name) : CallChecks::Get(name);
  }

  /// Skipped inputs count too.
  size_t input_count() const { return call_.inputs.size(); }
  bool has_input(size_t index) const {
    return index < input_count() && call_.inputs[index].is_present;
  }
  DType dtype(size_t index) const {
    return ReadInput(index) ? call_.inputs[index].dtype : DType::kUnknown;
  }
  ValueKind kind(size_t index) const {
    return ReadInput(index) ? call_.inputs[index].kind : ValueKind::kUnknown;
  }

  /// Labelled with the input's name, so that the functions of `rules/` blame it by that.
  OPVET_ALWAYS_INLINE ShapeView shape(size_t index) const {
    if (!ReadInput(index)) return ShapeView::UnknownRank();
    return call_.inputs[index].shape.Labelled(signature_.inputs.at(index).name);
  }

  /// The shapes of the last input, which is variadic.
  ShapeListView shapes() const {
    const auto& ports = signature_.inputs.list;
    if (ports.empty() || input_count() < ports.size()) return {};
    return ShapeListView(&call_.inputs[ports.size() - 1], input_count() + 1 - ports.size())
        .Labelled(signature_.inputs.back().name);
  }

  /// An input's elements, if they are known.
  const Constant& constant(size_t index) const {
    return ReadInput(index) && call_.inputs[index].constant != nullptr
               ? *call_.inputs[index].constant
               : unknown_;
  }

  /// A copy of all that is known of an input.
  ValueSpec input(size_t index) const;

  /// "x", or "inputs[2]" for one of a variadic input.
  std::string input_name(size_t index) const;

  /// What the user calls the value that is given there; empty if it has no name.
  std::string value_name(size_t index) const;

  /// Matches an input's shape. An absent input passes.
  bool Match(size_t index, const Pattern& pattern);

  /// A graph's node decides it; otherwise the schema does, with the fewest of a variadic output.
  size_t output_count() const { return outputs_.size(); }

  /// False for an optional output that a graph's node leaves out.
  bool has_output(size_t index) const {
    return index < output_count() &&
           (call_.output_names == nullptr || !(*call_.output_names)[index].empty());
  }

  /// It starts as its type variable and pattern give it. What is written to one that the call
  /// lacks is dropped.
  ValueSpec& output(size_t index) {
    return WriteOutput(index) ? outputs_[index] : spare_.emplace();
  }

  /// Sets an output's shape to what a function of `rules/` worked out, or adds its errors.
  bool SetShape(size_t index, Result<Shape>&& shape) {
    if (OPVET_LIKELY(WriteOutput(index) && shape.ok())) {
      outputs_[index].shape = std::move(*shape);
    }
    return Merge(std::move(shape).report());
  }
  bool SetShape(size_t index, const Result<Shape>& shape) {
    return SetShape(index, Result<Shape>(shape));
  }

  /// Sets an output's shape.
  bool SetShape(size_t index, Shape shape) {
    return SetShape(index, Result<Shape>(std::move(shape)));
  }

  /// Sets an output's shape to what a pattern stands for. Its names are read as by `Get`.
  bool SetPattern(size_t index, const Pattern& pattern);

  /// Says how many outputs there are, where the last is variadic. A graph's node must have as many.
  bool SetOutputCount(size_t count);

  /// Verifies the node's subgraph `name` on these inputs, and gives its outputs. Empty if it could
  /// not, as outside a graph; its faults are then already reported.
  std::optional<SpecList> CheckSubgraph(std::string_view name, const SpecList& inputs,
                                        Runs runs) const;

 protected:
  ShapeContext(const detail::OpSignature& signature, const detail::Call& call,
               const detail::AttrPass& attrs, SpecList* outputs)
      : signature_(signature), call_(call), attrs_(attrs), outputs_(*outputs) {}
  OPVET_ALWAYS_INLINE ~ShapeContext() = default;

  /// So that a `Where` may name a size that only an output has.
  void MentionOutputs();

  const detail::OpSignature& signature_;
  const detail::Call& call_;
  const detail::AttrPass& attrs_;
  SpecList& outputs_;
  detail::Maybe<ValueSpec> last_output_;  // what one more of a variadic output starts as

 private:
  // Whether the call has the port. If not even the schema has it, that is a mistake.
  OPVET_ALWAYS_INLINE bool ReadInput(size_t index) const {
    return OPVET_LIKELY(index < input_count()) ? call_.inputs[index].is_present
                                               : CheckDeclared(signature_.inputs, index);
  }
  bool WriteOutput(size_t index) const {
    return OPVET_LIKELY(index < output_count()) || CheckDeclared(signature_.outputs, index);
  }

  /// Always false.
  bool CheckDeclared(const detail::Ports& ports, size_t index) const;

  bool IsInOutput(std::string_view name) const;

  detail::Maybe<ValueSpec> spare_;
  Constant unknown_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/shape_context.ipp"
#endif
