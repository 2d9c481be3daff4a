// What a generator needs to know of a schema, and the verdict on a draft.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/boundary_values.hpp"
#include "opvet/ops/op_schema.hpp"
#include "opvet/testing/draft.hpp"
#include "opvet/testing/op_case.hpp"

namespace opvet::detail::cases {

inline constexpr DTypeSet kCommonDTypes = {DType::kBool, DType::kInt32, DType::kInt64,
                                           DType::kFloat32, DType::kFloat64};

/// What a kernel's test can be asked to run, unless the schema calls for more.
inline constexpr int64_t kUsualBulk = 1 << 20;

/// A draft, and what `Validate` made of it.
struct Trial {
  bool is_valid() const { return result.ok(); }
  bool has_one_fault() const { return result.report().error_count() == 1; }

  /// Requires an error.
  const Diagnostic& fault() const {
    const Report& report = result.report();
    return *std::find_if(report.begin(), report.end(),
                         [](const Diagnostic& d) { return d.severity == Severity::kError; });
  }

  /// The greatest size or element count of its tensors. Elements that are too many to hold count
  /// as the most that there can be.
  int64_t Bulk() const {
    int64_t bulk = 0;
    const auto add = [&bulk](const ValueSpec& spec) {
      for (const Dim& size : spec.shape) bulk = (std::max)(bulk, size.size());
      bulk = (std::max)(bulk, ElementCountOf(spec.shape));
    };
    for (const DraftValues& values : draft.ports) {
      for (const DraftValue& value : values) {
        if (value.lacks_elements()) return kHighest<int64_t>;
        add(value.spec());
      }
    }
    for (size_t i = 0; is_valid() && i < result->size(); ++i) add((*result)[i]);
    return bulk;
  }

  /// The first error without its numbers, which tells one constraint from another.
  std::string Constraint() const {
    const Diagnostic& error = fault();
    std::string words = error.code;
    for (const std::string* text : {&error.subject, &error.expected}) {
      for (const char c : text->empty() ? error.message : *text) {
        if ((c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '<' || c == '>') words += c;
      }
    }
    return words;
  }

  Draft draft;
  Result<SpecList> result;
};

class CaseSpace {
 public:
  /// Borrows a schema that has no mistake.
  explicit CaseSpace(const OpSchema& schema)
      : schema_(schema),
        signature_(SchemaAccess::Signature(schema)),
        table_(TableOf(schema.attrs())),
        has_lambdas_(!SchemaAccess::Rules(schema).empty()) {
    for (const AttrRule& rule : table_.rules) has_lambdas_ |= rule.kind == AttrRule::kOpaque;
    for (const AttrDecl& attr : attrs()) {
      const Trees& checks = checks_.emplace_back(TreesOf(attr));
      for (const CheckerTree* check : checks)
        has_lambdas_ |= Contains(*check, CheckerTree::kOpaque);
      PlainValues& good = good_values_.emplace_back();
      for (AttrValue& value : Boundaries(checks_.size() - 1)) {
        if (Accepts(checks_.size() - 1, value)) good.push_back(std::move(value));
      }
    }
  }

  const KeyedList<Port>& ports() const { return signature_.inputs.list; }
  const KeyedList<TypeVariable>& variables() const { return signature_.variables; }
  const HeapVector<AttrDecl>& attrs() const { return table_.attrs; }
  const AttrTable& table() const { return table_; }
  bool has_lambdas() const { return has_lambdas_; }
  bool has_places() const { return signature_.inputs.HasPlaces(); }

  /// The dtypes of a set that a test can be asked to make: of all there are, those with a name.
  static std::vector<DType> Makeable(const DTypeSet& allowed) {
    const DTypeSet nameless = HostDTypes() | DType::kOther;
    const bool has_all = (nameless - allowed).empty() && allowed != nameless;
    std::vector<DType> dtypes;
    (has_all ? allowed - nameless : allowed).ForEach([&](DType dtype) { dtypes.push_back(dtype); });
    return dtypes;
  }

  /// The attribute that binds a type variable, and the one that counts a list; or `kNotFound`.
  uint32_t BindingAttr(size_t variable) const {
    const uint32_t attr = table_.FindAttr(variables()[variable].name);
    return attr != kNotFound && attrs()[attr].type == kAttrType<DType> ? attr : kNotFound;
  }
  uint32_t CountingAttr(size_t port) const { return table_.FindAttr(ports()[port].count_attr); }

  bool IsCount(size_t attr) const {
    const auto is_counted = [&](const Port& port) {
      return table_.FindAttr(port.count_attr) == attr;
    };
    const KeyedList<Port>& outputs = signature_.outputs.list;
    return std::any_of(ports().begin(), ports().end(), is_counted) ||
           std::any_of(outputs.begin(), outputs.end(), is_counted);
  }

  /// Plain values on both sides of an attribute's own checks.
  PlainValues Boundaries(size_t attr) const {
    const AttrDecl& decl = attrs()[attr];
    PlainValues values = BoundaryValues(PlainType(decl), checks_[attr]);
    if (decl.type.kind != AttrKind::kDType) return values;
    // Of the dtypes that it refuses, one will do.
    const auto dtypes_of = [](const AttrView& value) {
      DTypeSet dtypes = value.is_list() ? DTypeSet() : value.dtype();
      for (const AttrView element : value) dtypes.insert(element.dtype());
      return dtypes;
    };
    DTypeSet accepted;
    for (const AttrValue& value : values) {
      if (Accepts(attr, value)) accepted = accepted | dtypes_of(value);
    }
    DTypeSet kept = Outside(accepted).value_or(DType::kUnknown);
    for (const DType dtype : Makeable(accepted)) kept.insert(dtype);
    const auto is_spare = [&](const AttrValue& value) {
      return !(dtypes_of(value) - kept).empty();
    };
    values.erase(std::remove_if(values.begin(), values.end(), is_spare), values.end());
    return values;
  }

  /// The commonest dtype that is not among these.
  static std::optional<DType> Outside(const DTypeSet& allowed) {
    std::vector<DType> others = Makeable(kAllTypes - allowed);
    for (const DType dtype : {DType::kFloat32, DType::kInt64, DType::kFloat64, DType::kInt32}) {
      if (!allowed.contains(dtype)) return dtype;
    }
    return others.empty() ? std::nullopt : std::optional(others[0]);
  }

  /// By all that is declared of the attribute itself, but its lambdas.
  bool Accepts(size_t attr, const AttrView& plain) const {
    const AttrDecl& decl = attrs()[attr];
    if (!Fits(plain, PlainType(decl)) || !Passes(JudgeTrees(checks_[attr], plain))) return false;
    const TypeVariable* variable =
        decl.type == kAttrType<DType> ? variables().Find(decl.name) : nullptr;
    return variable == nullptr || variable->AllDTypes().contains(plain.dtype());
  }

  /// The boundaries that it `Accepts`.
  const PlainValues& good_values(size_t attr) const { return good_values_[attr]; }

  /// As given, or else the default; unset if there is neither.
  AttrValue ValueOf(const Draft& draft, size_t attr) const {
    const AttrDecl& decl = attrs()[attr];
    const bool takes_default =
        !IsSet(draft.attrs[attr]) && decl.has_default() && !HoldsObjects(decl);
    return takes_default ? PlainValue(decl, decl.default_value) : draft.attrs[attr];
  }

  Trial Try(Draft draft) const {
    const AttributeMap attrs = AttrsOf(draft);
    std::vector<const ValueSpec*> inputs;
    std::vector<std::pair<std::string_view, std::vector<const ValueSpec*>>> named;
    const bool is_by_name = !has_places();
    ForEachInput(draft, [&](const Port& port, const ValueSpec* spec) {
      if (!is_by_name) return inputs.push_back(spec);
      if (spec == nullptr) return;
      if (named.empty() || named.back().first != port.name) named.emplace_back().first = port.name;
      named.back().second.push_back(spec);
    });
    Result<SpecList> result =
        is_by_name ? schema_.Validate(named, attrs) : schema_.Validate(inputs, attrs);
    return {std::move(draft), std::move(result)};
  }

  OpCase ToCase(const Trial& trial) const {
    OpCase made;
    ForEachInput(trial.draft, [&](const Port& port, const ValueSpec* spec) {
      made.inputs.push_back(spec != nullptr ? std::optional(*spec) : std::nullopt);
      made.ports.push_back(port.name);
    });
    made.attrs = AttrsOf(trial.draft);
    if (trial.is_valid()) {
      made.outputs = *trial.result;
    } else {
      made.code = trial.fault().code;
      made.subject = trial.fault().subject;
    }
    return made;
  }

 private:
  /// An absent port that is no list has a place, and a null spec.
  template <typename Visit>
  void ForEachInput(const Draft& draft, const Visit& visit) const {
    for (size_t i = 0; i < ports().size(); ++i) {
      if (draft.ports[i].empty() && !ports()[i].is_variadic) visit(ports()[i], nullptr);
      for (const DraftValue& value : draft.ports[i]) visit(ports()[i], &value.spec());
    }
  }

  AttributeMap AttrsOf(const Draft& draft) const {
    AttributeMap map;
    for (size_t i = 0; i < attrs().size(); ++i) {
      if (IsSet(draft.attrs[i])) map.Set(attrs()[i].name, SpellValue(attrs()[i], draft.attrs[i]));
    }
    if (draft.stray) map.Set(draft.stray->name, draft.stray->value);
    return map;
  }

  const OpSchema& schema_;
  const OpSignature& signature_;
  const AttrTable& table_;
  bool has_lambdas_;
  std::vector<Trees> checks_;  // by attribute, as is the next
  std::vector<PlainValues> good_values_;
};

}  // namespace opvet::detail::cases
