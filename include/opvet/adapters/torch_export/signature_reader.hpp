// Reads the signature of a program, and those of the modules that it preserves.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/graph_reader.hpp"
#include "opvet/graph/codes.hpp"
#include "opvet/graph/signature.hpp"
#include "opvet/graph/signature_codes.hpp"

namespace opvet::detail::pt2 {

/// One member of the input or output spec union, other than user inputs and outputs.
template <typename Kind>
struct SpecForm {
  std::string_view tag;
  Kind kind;
  std::string_view target_key = {};
};

inline constexpr SpecForm<InputKind> kInputForms[] = {
    {"parameter", InputKind::kParameter, "parameter_name"},
    {"buffer", InputKind::kBuffer, "buffer_name"},
    {"tensor_constant", InputKind::kConstant, "tensor_constant_name"},
    {"custom_obj", InputKind::kObject, "custom_obj_name"},
    {"token", InputKind::kToken},
};

inline constexpr SpecForm<OutputKind> kOutputForms[] = {
    {"loss_output", OutputKind::kLoss},
    {"token", OutputKind::kToken},
    {"parameter_mutation", OutputKind::kParameterMutation, "parameter_name"},
    {"buffer_mutation", OutputKind::kBufferMutation, "buffer_name"},
    {"user_input_mutation", OutputKind::kUserInputMutation, "user_input_name"},
    {"gradient_to_parameter", OutputKind::kParameterGradient, "parameter_name"},
    {"gradient_to_user_input", OutputKind::kUserInputGradient, "user_input_name"},
};

class SignatureReader {
 public:
  SignatureReader(const Field& field, ProgramSignature* signature) : state_(field.state()) {
    for (const Field& spec : field["input_specs"].Items()) {
      signature->inputs.push_back(ReadInput(spec));
    }
    for (const Field& spec : field["output_specs"].Items()) {
      signature->outputs.push_back(ReadOutput(spec));
    }
  }

  const std::vector<std::string>& literal_names() const { return literal_names_; }

  /// Checks against the graph what a `ProgramSignature` does not record: the literal inputs'
  /// values, and whether each user input is a tensor.
  void Compare(const Graph& graph, const std::vector<std::string>& literals) const {
    // If the counts differ, so do the names, and that is reported instead.
    for (size_t i = 0; i < literals.size() && literals.size() == literals_.size(); ++i) {
      if (literals[i] == literals_[i]) continue;
      Blame(literal_names_[i], literals_[i], literals[i]);
    }
    for (const NamedValue& input : graph.inputs()) {
      const auto found = user_inputs_.find(input.name);
      if (found != user_inputs_.end() && input.spec.kind != ValueKind::kUnknown &&
          input.spec.kind != found->second) {
        Blame(input.name, found->second, input.spec.kind);
      }
    }
  }

 private:
  void Blame(std::string_view input, Text in_signature, Text in_graph) const {
    state_.faults.Merge(Mismatch(code::kSignatureMismatch, input,
                                 "is {} in the signature, but {} in the graph",
                                 {in_signature, in_graph})
                            .WithRole("input"));
  }

  ProgramSignature::Input ReadInput(const Field& field) {
    const auto [tag, spec] = field.Choice();
    if (tag == "constant_input") {
      const std::string_view name = spec["name"].String();
      return AddLiteral(name, ArgumentReader::ReadSingle(spec.Of("input", name)["value"]));
    }
    if (tag == "user_input") {
      const RawArg::Item item = ArgumentReader::ReadSingle(spec["arg"]);
      if (item.name.empty()) return AddLiteral("", item);
      user_inputs_[item.name] =
          item.kind == ItemKind::kTensor ? ValueKind::kTensor : ValueKind::kOther;
      return {InputKind::kUserInput, std::string(item.name)};
    }
    auto input = ReadForm<ProgramSignature::Input>(kInputForms, tag, spec);
    if (input.kind == InputKind::kBuffer) {
      input.is_persistent = spec.Of("buffer", input.target)["persistent"].Boolean();
    }
    return input;
  }

  ProgramSignature::Input AddLiteral(std::string_view name, const RawArg::Item& value) {
    literal_names_.push_back(name.empty() ? LiteralName(literals_.size()) : std::string(name));
    literals_.push_back(value.ToString());
    return {InputKind::kUserInput, literal_names_.back()};
  }

  static ProgramSignature::Output ReadOutput(const Field& field) {
    const auto [tag, spec] = field.Choice();
    if (tag != "user_output") return ReadForm<ProgramSignature::Output>(kOutputForms, tag, spec);
    return {OutputKind::kUserOutput, ArgumentReader::ReadSingle(spec["arg"]).ToString()};
  }

  template <typename Entry, typename Forms>
  static Entry ReadForm(const Forms& forms, std::string_view tag, const Field& spec) {
    for (const auto& form : forms) {
      if (form.tag != tag) continue;
      const std::string_view name = spec["arg"]["name"].Name();
      const std::string_view target =
          form.target_key.empty() ? "" : spec.Of("value", name)[form.target_key].String();
      return {form.kind, std::string(name), std::string(target)};
    }
    spec.RejectChoice("a kind of input or output");
    // A kind added by a newer schema is treated as a user input or output.
    return {{}, std::string(spec.state().is_newer ? spec["arg"]["name"].Name() : "")};
  }

  ReadState& state_;
  std::vector<std::string> literal_names_;
  std::vector<std::string> literals_;
  std::unordered_map<std::string_view, ValueKind> user_inputs_;
};

/// Each input and output of a preserved module must be in the graph.
inline void CheckModuleCalls(const Field& entries, const Graph& graph) {
  Names names;  // filled on first use, as few programs preserve a module
  const auto is_defined = [&](std::string_view name) {
    if (!names.empty()) return names.count(name) > 0;
    for (const NamedValue& input : graph.inputs()) names.insert(input.name);
    for (const Node& node : graph.nodes()) {
      names.insert(node.name);
      names.insert(node.outputs.begin(), node.outputs.end());
    }
    return names.count(name) > 0;
  };
  for (const Field& entry : entries.Items()) {
    const std::string_view module = entry["fqn"].String();
    const Field signature = entry["signature"];
    if (signature.is_null()) continue;
    for (const std::string_view tree : {"in_spec", "out_spec"}) signature[tree].String();
    for (const auto& [key, role] : {std::pair("inputs", "input"), std::pair("outputs", "output")}) {
      for (const Field& argument : signature[key].Items()) {
        const std::string_view name = ArgumentReader::ReadSingle(argument).name;
        if (name.empty() || is_defined(name) || !entries.state().malformed.ok()) continue;
        entries.state().faults.Merge(Fail(code::kUndefinedValue, name,
                                          "of the preserved module `{}` is not defined", {module})
                                         .WithRole(role));
      }
    }
  }
}

}  // namespace opvet::detail::pt2
