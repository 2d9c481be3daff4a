#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/attrs/op_attr_checker.hpp"
#include "opvet/attrs/presence_rules.hpp"
#include "opvet/ops/dtype_rule.hpp"
#include "opvet/ops/input_ref.hpp"
#include "opvet/ops/schema_info.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/shapes/tensor_checkers.hpp"

namespace opvet {

namespace detail {

class GraphWalk;
class SchemaSlot;
struct SchemaAccess;

/// What a shape rule returns. Anything that is no rule counts as void, for `ShapeRule` to refuse.
template <typename Rule, typename = void>
struct RuleAnswer {
  using Type = void;
};

template <typename Rule>
struct RuleAnswer<Rule, std::void_t<std::invoke_result_t<const Rule&, ShapeContext&>>> {
  using Type = std::invoke_result_t<const Rule&, ShapeContext&>;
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

    /// It is a list of `min_count` or more, which share its type variable and the names in its
    /// pattern.
    PortOptions Variadic(size_t min_count = 1);

    /// It is a list, whose length is the integer attribute `attr`.
    PortOptions CountFrom(std::string_view attr);

    /// Rules may read the elements of a host's tensor here. Only for an input.
    PortOptions ReadsElements();

    /// Each tensor here passes these, such as `Contiguous()`. Only for an input.
    template <typename... Checkers>
    PortOptions Must(const Checkers&... checkers) {
      (AddCheck(detail::TensorCheck(checkers)), ...);
      return *this;
    }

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

    OPVET_COLD void AddCheck(detail::TensorCheck check);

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
  /// attributes, and `*name` for a list of them; without one, any shape will do.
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

  /// These inputs are on one device; all of them, if none is named.
  OPVET_COLD OpSchema& SameDevice(const detail::NameList& names = {});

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
  const std::string& doc() const { return doc_; }
  bool is_mutating() const { return is_mutating_; }
  bool HasTag(std::string_view tag) const;

  /// What was declared, in order. `attrs().attributes()` has the attributes.
  std::vector<PortInfo> inputs() const { return Describe(signature_.inputs); }
  std::vector<PortInfo> outputs() const { return Describe(signature_.outputs); }
  std::vector<TypeVarInfo> type_vars() const;

  /// The mistakes in what was declared, any of which also fails every check; and a warning for a
  /// name in an output's pattern that nothing can bind.
  OPVET_COLD Report ValidateDefinition() const;

  /// Checks inputs and attributes, and gives the outputs. `std::nullopt` skips an optional input.
  template <typename Attrs = AttributeMap>
  Result<SpecList> Validate(std::initializer_list<detail::InputRef> inputs,
                            const Attrs& attrs = {}) const {
    return ValidateRefs(inputs, attrs);
  }

  /// The same with the inputs by name, as in `{{"x", x}, {"splits", list}}`.
  template <size_t kCount, typename Attrs = AttributeMap>
  Result<SpecList> Validate(const detail::NamedInput (&inputs)[kCount],
                            const Attrs& attrs = {}) const {
    detail::NamedInputs named(signature_.inputs);
    for (const detail::NamedInput& input : inputs) named.Add(input);
    return ValidateNamed(&named, attrs);
  }

  /// The same for a container of tensors, or of pointers or optionals to them; or for a map from
  /// the names of ports to those, or to lists of them.
  template <typename Inputs, typename Attrs = AttributeMap,
            detail::Requires<detail::kIsRange<Inputs>> = 0>
  Result<SpecList> Validate(const Inputs& inputs, const Attrs& attrs = {}) const {
    return detail::WithElements(inputs, [&](const auto& held) {
      if constexpr (detail::kValid<detail::PortNameOf, Inputs>) {
        detail::NamedInputs named(signature_.inputs);
        for (const auto& entry : held) named.Add(detail::NamedInput(entry.first, entry.second));
        return ValidateNamed(&named, attrs);
      } else {
        detail::InputRefs refs;
        for (const auto& input : held) refs.emplace_back(input);
        return ValidateRefs(refs, attrs);
      }
    });
  }

  /// The op's reference, as a Markdown section.
  std::string ToMarkdown() const;

 private:
  friend class detail::GraphWalk;
  friend class detail::SchemaSlot;
  friend struct detail::SchemaAccess;

  static constexpr std::string_view kAnyShape = "...";

  template <typename Refs, typename Attrs>
  Result<SpecList> ValidateRefs(const Refs& refs, const Attrs& attrs) const {
    detail::Operands operands;
    for (const detail::InputRef& ref : refs) operands.emplace_result([&] { return ref.operand(); });
    Result<SpecList> result(std::in_place);
    result.Merge(Apply({operands}, attrs, &*result));
    return result;
  }

  template <typename Attrs>
  Result<SpecList> ValidateNamed(detail::NamedInputs* inputs, const Attrs& attrs) const {
    Report report = inputs->Finish().WithOp(name());
    Result<SpecList> result(std::in_place);
    result.Merge(std::move(report).Merge(Apply(inputs->call(), attrs, &*result)));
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

  std::vector<PortInfo> Describe(const detail::Ports& ports) const;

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
  bool is_partial_ = false;  // it was read from a file, which could not hold its lambdas
};

namespace detail {

/// For the code that treats a schema as data.
struct SchemaAccess {
  static const OpSignature& Signature(const OpSchema& schema) { return schema.signature_; }
  static const HeapVector<ShapeRule>& Rules(const OpSchema& schema) { return schema.rules_; }
  static const HeapVector<std::string>& Tags(const OpSchema& schema) { return schema.tags_; }

  /// A graph then counts each node of the op as unchecked.
  static void MarkPartial(OpSchema* schema) { schema->is_partial_ = true; }
};

}  // namespace detail

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/op_schema.ipp"
#endif
