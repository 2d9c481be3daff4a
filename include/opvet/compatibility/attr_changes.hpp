// Compares the attributes of two versions of a schema.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_codec.hpp"
#include "opvet/attrs/boundary_values.hpp"
#include "opvet/attrs/implication.hpp"
#include "opvet/compatibility/change.hpp"
#include "opvet/compatibility/schema_pair.hpp"

namespace opvet::detail::changes {

/// Whether every value that the attribute accepted passes `checker`.
template <typename C>
bool WasAlways(const AttrDecl& old, const C& checker) {
  return Implication::Holds(TreesOf(old), TreeOf(checker), PlainType(old));
}

/// Whether `now` holds every value of `old`, with the same meaning.
inline bool HoldsType(const AttrDecl& now, const AttrDecl& old) {
  const AttrType& a = old.type;
  const AttrType& b = now.type;
  if (a.is_list != b.is_list || IsEnum(old) != IsEnum(now)) return false;
  if (b.length >= 0 && !WasAlways(old, SizeIs(b.length))) return false;
  if (!IsIntegerKind(a.kind) || !IsIntegerKind(b.kind)) {
    return a.kind == b.kind && (a.name == b.name || b.name.empty() || IsEnum(now));
  }
  const auto range = Between(
      b.lowest, b.kind == AttrKind::kUInt64 ? Scalar(kHighest<uint64_t>) : Scalar(b.highest));
  return a.is_list ? WasAlways(old, Each(range)) : WasAlways(old, range);
}

inline std::string DescribeType(const AttrDecl& decl, const AttrDecl& other) {
  const bool shows_range =
      IsNumberKind(decl.type.kind) && decl.type.ToString() == other.type.ToString();
  if (!shows_range) return decl.type.ToString();
  return Format(decl.type.is_list ? "a list, each {}" : "{}", {DescribeRange(decl.type)});
}

/// `type` is the plain type of what passed `given`. `show(value)` words a value that did.
template <typename ShowValue>
Report CompareCheck(std::string_view subject, const Trees& given, const CheckerTree& wanted,
                    const AttrType& type, const ShowValue& show) {
  if (Implication::Holds(given, wanted, type)) return {};
  for (const AttrValue& value : BoundaryValues(type, given, {&wanted})) {
    if (Fits(value, type) && JudgeTrees(given, value) == Verdict::kTrue &&
        !Passes(JudgeTree(wanted, value))) {
      return Mismatch(code::kIncompatibleChange, subject, "accepted {}, but now expects {}",
                      {show(value), wanted.ToString()});
    }
  }
  return MayBreak(subject, "expects {}, which cannot be compared with its old checks",
                  {wanted.ToString()});
}

inline Report CompareChecks(const AttrDecl& old, const AttrDecl& now) {
  const Trees given = TreesOf(old);
  const auto show = [&old](const AttrValue& value) { return SpellValue(old, value); };
  Report report;
  for (const Constraint& check : now.checkers) {
    const auto is_it = [&check](const Constraint& other) { return other.checker == check.checker; };
    if (std::any_of(old.checkers.begin(), old.checkers.end(), is_it)) continue;
    report.Merge(CompareCheck(old.name, given, check.tree, PlainType(old), show));
  }
  return report;
}

inline Report CompareDefaults(const AttrDecl& old, const AttrDecl& now) {
  if (old.required) return {};
  if (now.required) return Breaks(old.name, "is now required");
  if (!old.has_default() && !now.has_default()) return {};
  if (HoldsObjects(old)) {
    const bool is_shared =
        AttrViewAccess::Bits(old.default_value) == AttrViewAccess::Bits(now.default_value);
    return is_shared ? Report()
                     : MayBreak(old.name, "has an object as its default, which cannot be compared");
  }
  const auto plain = [](const AttrDecl& decl) {
    return decl.has_default() ? PlainValue(decl, decl.default_value) : AttrValue(std::nullopt);
  };
  if (SameValue(plain(old), plain(now))) return {};
  const auto show = [&](const AttrDecl& decl) {
    return decl.has_default() ? "the default " + SpellValue(decl, plain(decl)).ToString()
                              : "no default";
  };
  return Breaks(old.name, "had {}, and now has {}", {show(old), show(now)});
}

/// The other ways to give a value: an enum's names and codes, one value for a list, a tensor.
inline Report CompareForms(const AttrDecl& old, const AttrDecl& now) {
  Report report;
  const auto compare = [&](Text form, const AttrValue& before, const AttrValue* after) {
    if (after == nullptr) {
      report.Merge(Breaks(old.name, "no longer accepts {}", {form}));
    } else if (old.enums.underlying(before) != now.enums.underlying(*after)) {
      report.Merge(Breaks(old.name, "gives {} another meaning", {form}));
    }
  };
  for (const EnumTable::Name& entry : old.enums.names) {
    compare(Quote(entry.name), entry.value, now.enums.FindName(entry.name));
  }
  for (const EnumTable::Code& entry : old.enums.codes) {
    const bool follows_name = !old.enums.has_host_codes && !report.ok();
    if (!follows_name) compare(entry.code, entry.value, now.enums.FindCode(entry.code));
  }
  for (const EnumTable::Name& entry : now.enums.names) {
    const bool was_dtype = old.type.kind == AttrKind::kDType &&
                           old.enums.FindName(entry.name) == nullptr &&
                           FindDType(entry.name) != DType::kUnknown;
    if (was_dtype && FindDType(entry.name) != entry.value.dtype())
      report.Merge(Breaks(old.name, "gives {} another meaning", {Quote(entry.name)}));
  }
  if (old.single_count > 0 && now.single_count != old.single_count) {
    report.Merge(Breaks(old.name, "no longer lets one value stand for {}",
                        {Count(old.single_count, "element")}));
  }
  if (old.support_tensor && !now.support_tensor)
    report.Merge(Breaks(old.name, "no longer accepts a tensor"));
  return report;
}

inline Report CompareAttr(const AttrDecl& old, const AttrTable& table) {
  const AttrDecl* now = FindDecl(table, old.name);
  if (now == nullptr) return Breaks(old.name, "was removed");
  if (!HoldsType(*now, old)) {
    return Breaks(old.name, "was {}, and is now {}",
                  {DescribeType(old, *now), DescribeType(*now, old)});
  }
  Report report = CompareForms(old, *now);
  if (report.ok()) report = CompareChecks(old, *now);
  report.Merge(CompareDefaults(old, *now));
  for (const std::string& alias : old.aliases) {
    if (FindDecl(table, alias) != now)
      report.Merge(Breaks(old.name, "no longer has the alias `{}`", {alias}));
  }
  return report;
}

inline Report CompareNames(const AttrTable& old, const AttrTable& now) {
  Report report;
  std::vector<const AttrDecl*> origins(now.attrs.size());
  for (const AttrDecl& decl : old.attrs) {
    const Report found = CompareAttr(decl, now);
    const uint32_t later = now.FindAttr(decl.name);
    // No saved model is meant to hold an extra attribute, unless it has to.
    report.Merge(decl.extra && !decl.required && (later == kNotFound || !now.attrs[later].required)
                     ? found.AsWarnings()
                     : found);
    if (later == kNotFound) continue;
    if (const AttrDecl* other = std::exchange(origins[later], &decl)) {
      report.Merge(Breaks(decl.name, "is now one attribute with `{}`", {other->name}));
    }
  }
  for (const AttrName& name : now.names) {
    const bool is_new = name.attr != kNotFound && origins[name.attr] == nullptr;
    if (is_new && now.attrs[name.attr].required && name.text == now.attrs[name.attr].name) {
      report.Merge(Breaks(name.text, "is new, and has no default"));
    } else if (old.FindName(name.text) == kNotFound &&
               (old.allows_unknown || old.HasUnknownPrefix(name.text))) {
      report.Merge(Breaks(name.text, "passed with any value, as it was not declared"));
    }
  }
  return std::move(report).WithRole("attribute");
}

/// What the text "None" and a bare "3" mean depends on the rest of an attribute's declaration.
inline Report CompareText(const AttrTable& old_table, const AttrDecl& old, const AttrDecl& now) {
  const AttrView none("None");
  const bool was_unset = old_table.allows_text && IsNoneText(&old, none);
  const bool was_value =
      !was_unset && (old.enums.FindName("None") != nullptr ||
                     (Fits(none, old.type) && Passes(JudgeTrees(TreesOf(old), none))));
  if (was_value && IsNoneText(&now, none))
    return Breaks(old.name, "now takes {} for no value", {none});
  if (was_unset && !old.required && !IsNoneText(&now, none))
    return Breaks(old.name, "now takes {} for a value", {none});
  const bool was_one = old_table.allows_text && old.type.is_list && old.single_count == 0 &&
                       !WasAlways(old, SizeIs(!EqualTo(1)));
  return was_one && now.single_count > 1
             ? Breaks(old.name, "now repeats a bare value in text, which was a list of one")
             : Report();
}

inline Report CompareLeniency(const AttrTable& old, const AttrTable& now) {
  Report report;
  if (old.allows_unknown && !now.allows_unknown)
    report.Merge(Breaks("", "unknown attributes no longer pass"));
  for (const std::string& prefix : old.unknown_prefixes) {
    if (now.allows_unknown || now.HasUnknownPrefix(prefix)) continue;
    report.Merge(
        Breaks("", "unknown attributes that start with {} no longer pass", {Quote(prefix)}));
  }
  if (old.conversion != now.conversion && now.conversion == Conversion::kStrict) {
    report.Merge(Breaks("", "attributes no longer convert between kinds"));
  }
  if (old.allows_text && !now.allows_text)
    report.Merge(Breaks("", "attributes may no longer be text"));
  for (size_t i = 0; now.allows_text && i < old.attrs.size(); ++i) {
    const AttrDecl* later = FindDecl(now, old.attrs[i].name);
    if (later != nullptr)
      report.Merge(CompareText(old, old.attrs[i], *later).WithRole("attribute"));
  }
  return report;
}

/// Whether every old call met a rule of `kind` on these two attributes, which may be null.
inline bool WasMet(const AttrTable& old, AttrRule::Kind kind, const AttrDecl* a,
                   const AttrDecl* b) {
  if (a == nullptr || b == nullptr) return kind == AttrRule::kMutuallyExclusive || a == b;
  if (kind == AttrRule::kAllOrNone && a->required && b->required) return true;
  return std::any_of(old.rules.begin(), old.rules.end(), [&](const AttrRule& rule) {
    const auto names = [&](const AttrDecl* decl) {
      return std::any_of(rule.names.begin(), rule.names.end(),
                         [&](const std::string& name) { return FindDecl(old, name) == decl; });
    };
    return rule.kind == kind && names(a) && names(b);
  });
}

/// What the old schema has by the name or an alias of a new attribute. May be null.
inline const AttrDecl* FindOrigin(const AttrTable& old, const AttrDecl& now) {
  const AttrDecl* origin = FindDecl(old, now.name);
  for (size_t i = 0; origin == nullptr && i < now.aliases.size(); ++i)
    origin = FindDecl(old, now.aliases[i]);
  return origin;
}

inline Report CompareRule(const AttrTable& old, const AttrTable& now, const AttrRule& rule) {
  const auto is_it = [&rule](const AttrRule& other) {
    return other.check.identity() == rule.check.identity();
  };
  if (std::any_of(old.rules.begin(), old.rules.end(), is_it)) return {};
  if (rule.kind == AttrRule::kOpaque) {
    const auto quote = [](const std::string& name) { return '`' + name + '`'; };
    return MayBreak("", "the rule on {} is a lambda, which cannot be compared",
                    {rule.names.empty() ? "the attributes" : Join(rule.names, quote)});
  }
  for (size_t i = 0; i < rule.names.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const std::string& a = rule.names[j];
      const std::string& b = rule.names[i];
      if (WasMet(old, rule.kind, FindOrigin(old, *FindDecl(now, a)),
                 FindOrigin(old, *FindDecl(now, b))))
        continue;
      return Breaks(a,
                    rule.kind == AttrRule::kAllOrNone ? "must now be given together with `{}`"
                                                      : "can no longer be given together with `{}`",
                    {b})
          .WithRole("attribute");
    }
  }
  return {};
}

inline Report CompareAttrs(const AttrTable& old, const AttrTable& now) {
  Report report = CompareNames(old, now).Merge(CompareLeniency(old, now));
  for (const AttrRule& rule : now.rules) report.Merge(CompareRule(old, now, rule));
  return report;
}

}  // namespace opvet::detail::changes
