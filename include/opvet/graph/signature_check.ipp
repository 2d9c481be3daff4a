#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opvet/graph/reconcile.hpp"
#include "opvet/graph/signature_check.hpp"

namespace opvet {
namespace detail {

/// A kind of entry's name in messages, and its order: no entry may follow one of a later stage.
struct EntryKind {
  std::string_view noun;
  int stage;
};

constexpr EntryKind EntryKindOf(InputKind kind) {
  constexpr EntryKind kKinds[] = {{"user input", 4}, {"parameter", 1}, {"buffer", 2},
                                  {"constant", 3},   {"object", 3},    {"token", 0}};
  return kKinds[static_cast<size_t>(kind)];
}

constexpr EntryKind EntryKindOf(OutputKind kind) {
  constexpr EntryKind kKinds[] = {{"user output", 2}, {"loss", 2},     {"token", 0},
                                  {"mutation", 1},    {"mutation", 1}, {"mutation", 1},
                                  {"gradient", 3},    {"gradient", 3}};
  return kKinds[static_cast<size_t>(kind)];
}

/// A borrowed name, which may repeat in another group.
struct GroupedName {
  template <typename Group>
  GroupedName(std::string_view text, Group which)
      : name(text), group(static_cast<uint64_t>(which)) {}

  std::pair<std::string_view, uint64_t> key() const { return {name, group}; }

  std::string_view name;
  uint64_t group;
};

class SignatureCheck {
 public:
  SignatureCheck(const Graph& graph, const ProgramSignature& signature,
                 const std::vector<StoredValue>& stored)
      : graph_(graph), signature_(signature), stored_(stored) {}

  Report Run(SignatureOptions options) {
    MatchNames("input", graph_.inputs(), signature_.inputs);
    MatchNames("output", graph_.outputs(), signature_.outputs);
    if (options.ordered_inputs) {
      CheckOrder(signature_.inputs,
                 "inputs come as tokens, parameters, buffers, constants, then user inputs");
    }
    CheckOrder(signature_.outputs,
               "outputs come as tokens, mutations, user outputs, then gradients");
    IndexNames();
    for (const Input& input : signature_.inputs) CheckInput(input);
    CheckLoss();
    for (const Output& output : signature_.outputs) CheckOutput(output);
    return std::move(report_);
  }

 private:
  using Input = ProgramSignature::Input;
  using Output = ProgramSignature::Output;

  enum Store { kWeights, kConstants };

  struct Tally {
    std::string_view name;
    size_t count = 0;
  };

  struct Declared {
    std::string_view name;
    const ValueSpec* spec;
  };

  template <typename Entry>
  void MatchNames(std::string_view role, const NamedValues& values,
                  const std::vector<Entry>& entries) {
    if (values.size() != entries.size()) {
      // Positions mean nothing after a gap, so only the names that are left over are blamed.
      BlameSurplus(role, values, entries, "is in the graph, but not in the signature");
      BlameSurplus(role, entries, values, "is in the signature, but not in the graph");
      return;
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if (entries[i].name == values[i].name) continue;
      Blame(role, Mismatch(code::kSignatureMismatch, entries[i].name,
                           "is at position {2} of the signature, where the graph has `{1}`",
                           {entries[i].name, values[i].name, i}));
    }
  }

  template <typename Items, typename Others>
  OPVET_COLD void BlameSurplus(std::string_view role, const Items& items, const Others& others,
                               const char* message) {
    KeyedList<Tally> unmatched;
    for (const auto& other : others) {
      Tally* tally = unmatched.Find(other.name);
      ++(tally != nullptr ? *tally : unmatched.Add(Tally{other.name})).count;
    }
    for (const auto& item : items) {
      if (Tally* tally = unmatched.Find(item.name); tally == nullptr) {
        Blame(role, Fail(code::kSignatureMismatch, item.name, message));
      } else if (tally->count > 0) {
        --tally->count;
      } else {
        Blame(role, Fail(code::kSignatureMismatch, item.name, "{} as many times", {message}));
      }
    }
  }

  template <typename Entry>
  void CheckOrder(const std::vector<Entry>& entries, std::string_view help) {
    for (size_t i = 1; i < entries.size(); ++i) {
      const EntryKind before = EntryKindOf(entries[i - 1].kind);
      const EntryKind after = EntryKindOf(entries[i].kind);
      if (before.stage <= after.stage) continue;
      Blame(before.noun, Fail(code::kSignatureOrder, entries[i - 1].name,
                              "comes before the {} `{}`", {after.noun, entries[i].name})
                             .WithHelp(help));
    }
  }

  void IndexNames() {
    for (const StoredValue& value : stored_) {
      stores_.Add(value.name, value.kind == StoredAs::kConstant ? kConstants : kWeights);
    }
    for (const NamedValues* list : {&graph_.inputs(), &graph_.declarations(), &graph_.outputs()}) {
      for (const NamedValue& value : *list) {
        if (value.spec.kind != ValueKind::kUnknown)
          declared_.Add(Declared{value.name, &value.spec});
      }
    }
    for (const Input& input : signature_.inputs) {
      targets_.Add(input.kind == InputKind::kUserInput ? input.name : input.target, input.kind);
    }
  }

  const ValueSpec& SpecOf(std::string_view name) const {
    const Declared* found = declared_.Find(name);
    return found != nullptr ? *found->spec : unknown_;
  }

  /// Blames a value that is certainly not of the `expected` kind.
  bool HasKind(std::string_view role, std::string_view name, ValueKind expected) {
    const ValueKind kind = SpecOf(name).kind;
    if (kind == expected || kind == ValueKind::kUnknown) return true;
    Blame(role, Expected(code::kWrongValueKind, name, kind, expected));
    return false;
  }

  void CheckInput(const Input& input) {
    if (input.kind == InputKind::kUserInput || input.kind == InputKind::kToken) return;
    const std::string_view role = EntryKindOf(input.kind).noun;
    if (input.target.empty()) {
      return Blame(role, Fail(code::kBadTarget, input.name, "does not say where it is stored"));
    }
    const bool fits =
        HasKind(role, input.name,
                input.kind == InputKind::kObject ? ValueKind::kOther : ValueKind::kTensor);
    const StoredValue* stored = FindStored(input, role);
    const ValueSpec& spec = SpecOf(input.name);
    if (fits && stored != nullptr && Differ(stored->spec, spec)) {
      Blame(role, Mismatch(code::kStoredMismatch, input.target,
                           "is stored as {}, expected {} from the input `{}`",
                           {stored->spec, spec, input.name}));
    }
  }

  /// Null, and blamed, unless the input is stored where its kind belongs.
  const StoredValue* FindStored(const Input& input, std::string_view role) {
    const uint32_t weight = stores_.PositionOf(GroupedName(input.target, kWeights).key());
    const uint32_t constant = stores_.PositionOf(GroupedName(input.target, kConstants).key());
    const bool is_buffer = input.kind == InputKind::kBuffer;
    const bool is_weight =
        input.kind == InputKind::kParameter || (is_buffer && input.is_persistent);
    if (is_buffer && !is_weight && weight != kNotFound) {
      Blame(role, Fail(code::kStoredMismatch, input.target,
                       "is not persistent, but is stored with the weights"));
      return nullptr;
    }
    uint32_t found = is_weight ? weight : constant;
    if (found == kNotFound && is_buffer) found = constant;
    if (found == kNotFound) {
      Blame(role, Fail(code::kNotStored, input.target, "is not among the stored {}",
                       {is_weight ? "weights" : "constants"}));
      return nullptr;
    }
    if (input.kind == InputKind::kParameter && stored_[found].kind != StoredAs::kParameter) {
      Blame(role, Fail(code::kStoredMismatch, input.target, "is stored, but not as a parameter"));
    }
    return &stored_[found];
  }

  void CheckLoss() {
    const Output* loss = nullptr;
    const Output* gradient = nullptr;
    for (const Output& output : signature_.outputs) {
      if (gradient == nullptr && IsGradient(output.kind)) gradient = &output;
      if (output.kind != OutputKind::kLoss) continue;
      if (loss == nullptr) {
        loss = &output;
      } else {
        Blame("output", Fail(code::kSignatureMismatch, output.name, "is a second loss, after `{}`",
                             {loss->name}));
      }
    }
    if (gradient != nullptr && loss == nullptr) {
      Blame("output", Fail(code::kSignatureMismatch, gradient->name,
                           "is a gradient, but no output is the loss"));
    }
  }

  void CheckOutput(const Output& output) {
    if (output.kind == OutputKind::kUserOutput || output.kind == OutputKind::kToken) return;
    const std::string_view role = EntryKindOf(output.kind).noun;
    const bool fits = HasKind(role, output.name, ValueKind::kTensor);
    if (output.kind == OutputKind::kLoss) return;
    const InputKind kind = TargetKind(output.kind);
    const GroupedName target(output.target, kind);
    const uint32_t input = targets_.PositionOf(target.key());
    if (input == kNotFound) {
      Suggestion suggestion(output.target);
      // Only the first few errors get a suggestion, as each takes linear time.
      for (size_t i = 0; i < targets_.size() && report_.error_count() < 10; ++i) {
        if (targets_[i].group == target.group) suggestion.Consider(targets_[i].name);
      }
      return Blame("target", Fail(code::kBadTarget, output.target,
                                  "of the {} `{}` is not a {} of the program",
                                  {role, output.name, EntryKindOf(kind).noun})
                                 .WithHelp(suggestion.Help()));
    }
    if (const GroupedName& taken = taken_.Add(output.target, output.kind);
        taken_.Find(taken.key()) != &taken) {
      return Blame("target", Fail(code::kBadTarget, output.target, "has a second {}, `{}`",
                                  {role, output.name}));
    }
    // A mutation is copied into its target, which may convert and broadcast it.
    const ValueSpec& expected = SpecOf(signature_.inputs[input].name);
    if (fits && IsGradient(output.kind) && Differ(SpecOf(output.name), expected)) {
      Blame(role, Mismatch(code::kSignatureMismatch, output.name, "is {}, expected {} from `{}`",
                           {SpecOf(output.name), expected, output.target}));
    }
  }

  static bool IsGradient(OutputKind kind) {
    return kind == OutputKind::kParameterGradient || kind == OutputKind::kUserInputGradient;
  }

  static InputKind TargetKind(OutputKind kind) {
    if (kind == OutputKind::kBufferMutation) return InputKind::kBuffer;
    return kind == OutputKind::kParameterMutation || kind == OutputKind::kParameterGradient
               ? InputKind::kParameter
               : InputKind::kUserInput;
  }

  static bool Differ(const ValueSpec& a, const ValueSpec& b) {
    return TypesConflict(a, b) || ShapesConflict(a.shape, b.shape);
  }

  OPVET_COLD void Blame(std::string_view role, Report report) {
    report_.Merge(std::move(report).WithRole(role));
  }

  const Graph& graph_;
  const ProgramSignature& signature_;
  const std::vector<StoredValue>& stored_;
  KeyedList<GroupedName> stores_;   // one for each of `stored_`, by `Store`
  KeyedList<GroupedName> targets_;  // one for each input, by `InputKind`
  KeyedList<GroupedName> taken_;    // the targets of the outputs so far, by `OutputKind`
  KeyedList<Declared> declared_;
  ValueSpec unknown_;
  Report report_;
};

}  // namespace detail

OPVET_INLINE Report ValidateSignature(const Graph& graph, const ProgramSignature& signature,
                                      const std::vector<StoredValue>& stored,
                                      SignatureOptions options) {
  return detail::SignatureCheck(graph, signature, stored).Run(options);
}

}  // namespace opvet
