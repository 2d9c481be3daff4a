#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/attrs/op_attr_checker.hpp"
#include "opvet/ops/dtype_rule.hpp"
#include "opvet/ops/shape_context.hpp"

namespace opvet {

namespace detail {

class GraphWalk;
class SchemaSlot;

/// What a shape rule returns. Anything that is no rule counts as void, for `ShapeRule` to refuse.
template <typename Rule, typename = void>
struct RuleAnswer {
  using Type = void;
};

template <typename Rule>
struct RuleAnswer<Rule, std::void_t<std::invoke_result_t<const Rule&, ShapeContext&>>> {
  using Type = std::invoke_result_t<const Rule&, ShapeContext&>;
};

/// An input that a range made on demand.
struct InputCopy {
  Maybe<ValueSpec> spec;  ///< empty if it is absent
  std::string name;
};

/// One of the inputs in a braced list: any tensor, a `ValueSpec`, or `std::nullopt`.
class InputRef {
 public:
  InputRef(DType dtype, ShapeView shape) : tensor_(dtype, shape) {}
  InputRef(const ValueSpec& spec) : tensor_(std::nullopt), spec_(&spec) {}

  template <typename T, Requires<kIsTensor<T> || kIsAbsence<T>> = 0>
  InputRef(const T& handle) : tensor_(handle) {
    using Tensor = Bare<decltype(*FindTensor(handle))>;
    if constexpr (kValid<HostNameOf, Tensor>) {
      named_ = FindTensor(handle);
      name_of_ = [](const void* tensor) {
        return std::string(TensorSource<Tensor>::name(*static_cast<const Tensor*>(tensor)));
      };
    }
  }

  explicit InputRef(const InputCopy& copy)
      : tensor_(std::nullopt),
        spec_(copy.spec ? &*copy.spec : nullptr),
        named_(&copy.name),
        name_of_([](const void* name) { return *static_cast<const std::string*>(name); }) {}

  InputCopy Copy() const;

  /// What the user calls it, if anything.
  std::string name() const { return named_ != nullptr ? name_of_(named_) : std::string(); }

  OPVET_ALWAYS_INLINE Operand operand() const {
    return spec_ != nullptr ? Operand(*spec_) : Operand(tensor_);
  }

 private:
  TensorRef tensor_;
  const ValueSpec* spec_ = nullptr;
  const void* named_ = nullptr;
  std::string (*name_of_)(const void*) = nullptr;
};

}  // namespace detail

/// An op's inputs, outputs and attributes, declared once. It checks a use of the op and infers its
/// outputs, and may do so from many threads at once. A copy can be narrowed.
class OpSchema {
 public:
  /// Continues the declaration of an input or output. Valid until the schema moves.
  class PortOptions {
   public:
    /// It may be absent, even if it is variadic with a `min_count`.
    PortOptions Optional() { return Set(&detail::Port::is_optional, true); }

    /// It stands for `min_count` or more, which share its type variable and the names in its
    /// pattern. Only the last may.
    PortOptions Variadic(size_t min_count = 1);

    /// The values of a variadic one may differ in type.
    PortOptions Heterogeneous() { return Set(&detail::Port::is_heterogeneous, true); }

    /// These two only show in the reference.
    PortOptions AsIntermediate() { return Set(&detail::Port::is_intermediate, true); }
    PortOptions Doc(std::string_view doc) { return Set(&detail::Port::doc, std::string(doc)); }

   private:
    friend class OpSchema;

    PortOptions(OpSchema* schema, detail::Ports* ports)
        : schema_(schema), ports_(ports), index_(ports->list.size() - 1) {}

    template <typename T>
    PortOptions Set(T detail::Port::* field, T value) {
      ports_->list[index_].*field = std::move(value);
      return *this;
    }

    OpSchema* schema_;
    detail::Ports* ports_;
    size_t index_;
  };

  /// `doc` shows in `ToMarkdown`.
  explicit OpSchema(std::string_view name, std::string_view doc = {});

  OPVET_COLD OpSchema(const OpSchema& other);
  OPVET_COLD OpSchema(OpSchema&& other) noexcept;
  OPVET_COLD OpSchema& operator=(const OpSchema& other);
  OPVET_COLD OpSchema& operator=(OpSchema&& other) noexcept;
  OPVET_COLD ~OpSchema();

  /// Declares a name for a type that several inputs and outputs share. Declare it again with
  /// another `kind` to let it be, say, a sequence too.
  OPVET_COLD OpSchema& AddTypeVar(std::string_view name, const DTypeSet& allowed,
                                  ValueKind kind = ValueKind::kTensor);

  /// `dtype` is a type variable, a dtype or a set of them. The pattern may use the names of integer
  /// attributes; without one, any shape will do.
  PortOptions AddInput(std::string_view name, const detail::DTypeRule& dtype,
                       std::string_view pattern = kAnyShape) {
    return AddPort(&signature_.inputs, name, dtype, pattern);
  }

  template <typename P, detail::Requires<std::is_same_v<P, Pattern>> = 0>
  PortOptions AddInput(std::string_view name, const detail::DTypeRule& dtype, const P& pattern) {
    return AddInput(name, dtype, pattern.text());
  }

  /// The output's dtype and shape follow from `dtype` and `pattern`, unless a shape rule sets them.
  PortOptions AddOutput(std::string_view name, const detail::DTypeRule& dtype,
                        std::string_view pattern = kAnyShape) {
    return AddPort(&signature_.outputs, name, dtype, pattern);
  }

  template <typename P, detail::Requires<std::is_same_v<P, Pattern>> = 0>
  PortOptions AddOutput(std::string_view name, const detail::DTypeRule& dtype, const P& pattern) {
    return AddOutput(name, dtype, pattern.text());
  }

  /// Declares an attribute, as `OpAttrChecker::AddAttrChecker` does.
  template <typename T>
  OPVET_NOINLINE TypedAttrChecker<T>& AddAttr(std::string_view name, std::string_view doc = {}) {
    if (HasPort(name)) Mistake(name, "is declared twice");
    return attrs_.AddAttrChecker<T>(name, doc);
  }

  /// For rules on several attributes, and to narrow one.
  OpAttrChecker& attrs() { return attrs_; }
  const OpAttrChecker& attrs() const { return attrs_; }

  /// Says what patterns cannot. `rule(ShapeContext&)` returns nothing, a `Report`, or the first
  /// output's `Shape` or `Result<Shape>`.
  template <typename Rule>
  OpSchema& SetShapeRule(Rule rule) {
    rules_.clear();
    return AddShapeRule(std::move(rule));
  }

  /// One more rule, which runs if those before it passed.
  template <typename Rule>
  OpSchema& AddShapeRule(Rule rule) {
    using Answer = typename detail::RuleAnswer<Rule>::Type;
    if constexpr (std::is_void_v<Answer>) {
      rules_.push_back(std::move(rule));
    } else if constexpr (std::is_same_v<Answer, Report>) {
      rules_.push_back(
          [rule = std::move(rule)](ShapeContext& context) { context.Merge(rule(context)); });
    } else if constexpr (std::is_same_v<Answer, ShapeView>) {
      AddShapeRule(
          [rule = std::move(rule)](ShapeContext& context) { return Shape(rule(context)); });
    } else if constexpr (std::is_convertible_v<Answer, Result<Shape>>) {
      rules_.push_back(
          [rule = std::move(rule)](ShapeContext& context) { context.SetShape(0, rule(context)); });
    } else {
      static_assert(detail::kNever<Rule>,
                    "opvet: a shape rule returns nothing, a Report, a Shape or a Result<Shape>");
    }
    return *this;
  }

  /// A mark that a dialect may require, such as "core".
  OpSchema& AddTag(std::string_view tag);

  /// The op writes to an input, which a functional dialect refuses.
  OpSchema& AsMutating() {
    is_mutating_ = true;
    return *this;
  }

  const std::string& name() const { return attrs_.op(); }
  bool is_mutating() const { return is_mutating_; }
  bool HasTag(std::string_view tag) const;

  /// The mistakes in what was declared, any of which also fails every check; and a warning for a
  /// name in an output's pattern that nothing can bind.
  OPVET_COLD Report ValidateDefinition() const;

  /// Checks inputs and attributes, and gives the outputs. `std::nullopt` skips an optional input.
  template <typename Attrs = AttributeMap>
  Result<SpecList> Validate(std::initializer_list<detail::InputRef> inputs,
                            const Attrs& attrs = {}) const {
    return ValidateRefs(inputs, attrs);
  }

  /// The same for a container of tensors, or of pointers or optionals to them.
  template <typename Inputs, typename Attrs = AttributeMap,
            detail::Requires<detail::kIsRange<Inputs>> = 0>
  Result<SpecList> Validate(const Inputs& inputs, const Attrs& attrs = {}) const {
    detail::InlineVector<detail::InputRef, 8> refs;
    if constexpr (detail::kHoldsElements<Inputs>) {
      for (const auto& input : inputs) refs.emplace_back(input);
      return ValidateRefs(refs, attrs);
    } else {
      detail::InlineVector<detail::InputCopy, 8> copies;
      for (const auto& input : inputs) copies.push_back(detail::InputRef(input).Copy());
      for (const detail::InputCopy& copy : copies) refs.emplace_back(copy);
      return ValidateRefs(refs, attrs);
    }
  }

  /// The op's reference, as a Markdown section.
  std::string ToMarkdown() const;

 private:
  friend class detail::GraphWalk;
  friend class detail::SchemaSlot;

  static constexpr std::string_view kAnyShape = "...";

  template <typename Refs, typename Attrs>
  Result<SpecList> ValidateRefs(const Refs& refs, const Attrs& attrs) const {
    detail::Operands operands;
    for (const detail::InputRef& ref : refs) operands.emplace_result([&] { return ref.operand(); });
    Result<SpecList> result(std::in_place);
    const detail::InputNames names{
        refs.begin(), [](const void* first, size_t index) {
          return static_cast<const detail::InputRef*>(first)[index].name();
        }};
    result.Merge(Apply({operands, names}, attrs, &*result));
    return result;
  }

  /// `outputs` stays empty if they could not be worked out.
  template <typename Attrs>
  Report Apply(const detail::Call& call, const Attrs& attrs, SpecList* outputs) const {
    detail::AttrPass pass(detail::TableOf(attrs_));
    return CheckPorts(call, pass, pass.Run(attrs), outputs);
  }

  Report CheckPorts(const detail::Call& call, const detail::AttrPass& attrs, Report report,
                    SpecList* outputs) const;

  OPVET_COLD void Mistake(std::string_view subject, const char* message);

  bool HasPort(std::string_view name) const {
    return signature_.inputs.list.Find(name) != nullptr ||
           signature_.outputs.list.Find(name) != nullptr;
  }

  /// A variable may be used before it is declared.
  size_t FindVariable(std::string_view name);

  static void Allow(detail::TypeVariable* variable, const DTypeSet& allowed, ValueKind kind);

  OPVET_COLD PortOptions AddPort(detail::Ports* ports, std::string_view name,
                                 const detail::DTypeRule& dtype, std::string_view pattern);

  OpAttrChecker attrs_;
  detail::OpSignature signature_;
  detail::HeapVector<detail::ShapeRule> rules_;
  detail::HeapVector<std::string> tags_;
  std::string doc_;
  Report mistakes_;
  size_t undeclared_variables_ = 0;
  bool is_mutating_ = false;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/op_schema.ipp"
#endif
