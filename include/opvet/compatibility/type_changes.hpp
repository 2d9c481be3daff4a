// Compares the dtypes that two versions of a schema allow, and which values must share theirs.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/compatibility/attr_changes.hpp"

namespace opvet::detail::changes {

class TypeChanges {
 public:
  explicit TypeChanges(const SchemaPair& pair)
      : pair_(pair),
        sources_(pair.now.variables.size()),
        narrowed_(pair.now.variables.size()),
        was_bound_(pair.old.variables.size()) {}

  Report Find() && {
    for (size_t i = 0; i < pair_.old.variables.size(); ++i) {
      was_bound_[i] = BindingAttr(pair_.old_attrs, pair_.old.variables[i]) != nullptr;
    }
    for (size_t i = 0; i < pair_.now.variables.size(); ++i) {
      if (const AttrDecl* attr = BindingAttr(pair_.new_attrs, pair_.now.variables[i]))
        AddAttr(*attr, i);
    }
    for (const PortPair& port : pair_.ports) {
      if (CheckAllowed(port))
        report_.Merge(
            (port.is_output ? CheckOutput(port) : CheckInput(port)).WithRole(port.role()));
    }
    return std::move(report_);
  }

 private:
  /// Where an old call got the dtype of a value from.
  struct Source {
    /// Whether the two dtypes were the same in every old call.
    bool Matches(const Source& other) const {
      return dtype != DType::kUnknown ? dtype == other.dtype
                                      : variable != kNotFound && variable == other.variable;
    }

    std::string_view name;
    size_t variable = kNotFound;
    DType dtype = DType::kUnknown;  ///< if there was only one
  };

  static const AttrDecl* BindingAttr(const AttrTable& attrs, const TypeVariable& variable) {
    const AttrDecl* attr = FindDecl(attrs, variable.name);
    return attr != nullptr && attr->name == variable.name && attr->type == kAttrType<DType>
               ? attr
               : nullptr;
  }

  Source SourceOf(const Port& port) const {
    const TypeVariable& variable = pair_.old.variables[port.variable];
    return {port.name, port.is_heterogeneous ? kNotFound : port.variable,
            variable.sole_kind != ValueKind::kUnknown ? variable.sole_dtype : DType::kUnknown};
  }

  /// `attr` binds the new variable at `position`.
  void AddAttr(const AttrDecl& attr, size_t position) {
    const AttrDecl* old = FindOrigin(pair_.old_attrs, attr);
    if (old == nullptr || old->type != attr.type) {
      if (!attr.has_default()) return;
      const DType dtype = attr.default_value.dtype();
      sources_[position] = {attr.name, kNotFound, dtype};
      if (pair_.now.variables[position].AllDTypes().contains(dtype)) return;
      report_.Merge(
          Breaks(attr.name, "has the default {}, which its type variable does not allow", {dtype})
              .WithRole("attribute"));
      return;
    }
    const size_t variable = pair_.old.variables.PositionOf(old->name);
    const DTypeSet allowed =
        variable == kNotFound ? kAllTypes : pair_.old.variables[variable].AllDTypes();
    Source& source = sources_[position].emplace(Source{attr.name, variable});
    DTypeSet accepted;
    const Trees checks = TreesOf(*old);
    allowed.ForEach([&](DType dtype) {
      if (Passes(JudgeTrees(checks, AttrView(dtype)))) accepted.insert(dtype);
    });
    if (accepted.size() == 1 && (old->required || old->has_default()))
      accepted.ForEach([&](DType dtype) { source.dtype = dtype; });
    const DTypeSet lost = accepted - pair_.now.variables[position].AllDTypes();
    if (lost.empty()) return;
    narrowed_[position] = true;
    report_.Merge(Breaks(attr.name, "no longer allows {}", {Names(lost)}).WithRole("attribute"));
  }

  static std::string Names(const DTypeSet& dtypes) {
    std::vector<DType> names;
    dtypes.ForEach([&names](DType dtype) { names.push_back(dtype); });
    return Join(names);
  }

  /// A type variable that lost a dtype is reported once, not at each of its ports.
  bool CheckAllowed(const PortPair& port) {
    const TypeVariable& old = pair_.old.variables[port.old.variable];
    const TypeVariable& now = pair_.now.variables[port.now.variable];
    for (const auto& [kind, dtypes] : old.Kinds()) {
      const DTypeSet* allowed = now.Allowed(kind);
      if (allowed != nullptr && (dtypes - *allowed).empty()) continue;
      const bool is_variable = !old.name.empty() && old.name == now.name;
      if (is_variable && narrowed_[port.now.variable]) return false;
      if (is_variable) narrowed_[port.now.variable] = true;
      const std::string lost = allowed == nullptr
                                   ? Show(kind)
                                   : Format(kind == ValueKind::kTensor ? "{1}" : "{0} of {1}",
                                            {kind, Names(dtypes - *allowed)});
      report_.Merge(Breaks(is_variable ? old.name : port.old.name, "no longer allows {}", {lost})
                        .WithRole(is_variable ? "type variable" : port.role()));
      return false;
    }
    return true;
  }

  /// The new variable ties the port to the first value that has it.
  Report CheckTie(const PortPair& port) {
    if (port.now.is_heterogeneous) return {};
    const Source source = SourceOf(port.old);
    if (port.old.is_variadic && !source.Matches(source))
      return Breaks(port.old.name, "now needs values of one dtype");
    std::optional<Source>& first = sources_[port.now.variable];
    if (!first && !port.is_output) first = source;
    if (!first || first->name == source.name || first->Matches(source)) return {};
    return Breaks(port.old.name, "must now have the dtype of `{}`", {first->name});
  }

  Report CheckInput(const PortPair& port) {
    if (!port.old.is_heterogeneous) was_bound_[port.old.variable] = true;
    return CheckTie(port);
  }

  Report CheckOutput(const PortPair& port) {
    OPVET_RETURN_IF_ERROR(CheckTie(port));
    const Source source = SourceOf(port.old);
    const bool was_inferred = source.dtype != DType::kUnknown ||
                              (source.variable != kNotFound && was_bound_[source.variable]);
    const TypeVariable& now = pair_.now.variables[port.now.variable];
    const bool is_inferred = now.sole_dtype != DType::kUnknown ||
                             (!port.now.is_heterogeneous &&
                              (sources_[port.now.variable] || narrowed_[port.now.variable]));
    // A port that was removed or retyped has its own error.
    if (!was_inferred || is_inferred || !report_.ok()) return {};
    return source.dtype != DType::kUnknown
               ? Breaks(port.old.name, "was {}, and is now {}", {source.dtype, now.Describe()})
               : Breaks(port.old.name, "no longer has the dtype of `{}`",
                        {pair_.old.variables[source.variable].name});
  }

  const SchemaPair& pair_;
  std::vector<std::optional<Source>>
      sources_;                  // of each new variable: its first input or attribute
  std::vector<bool> narrowed_;   // each new variable that was reported
  std::vector<bool> was_bound_;  // each old variable that an input or attribute bound
  Report report_;
};

}  // namespace opvet::detail::changes
