#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/adapters/onnx/converter.hpp"

namespace opvet::onnx {
namespace detail {

/// Deduces protobuf's CodedInputStream type without including its header.
template <typename Message, typename Stream>
Stream* StreamOf(bool (Message::*parse)(Stream*));

/// How many subgraphs deep the parser was when it stopped, in the last of `nodes`.
template <typename Nodes>
int DepthOfLast(const Nodes& nodes) {
  if (nodes.empty() || nodes.rbegin()->attribute().empty()) return 0;
  const auto& attribute = *nodes.rbegin()->attribute().rbegin();
  return attribute.has_g() ? 1 + DepthOfLast(attribute.g().node()) : 0;
}

template <typename ModelProto>
Report ExplainUnparsed(std::string_view bytes, const ModelProto& partial) {
  if (DepthOfLast(partial.graph().node()) > kMaxNesting ||
      (!partial.functions().empty() &&
       DepthOfLast(partial.functions().rbegin()->node()) > kMaxNesting)) {
    return NestedTooDeep();
  }
  // Every writer starts with `ir_version`, whose tag is this byte.
  if (bytes[0] == '\x08' && partial.ir_version() > 0) {
    return Fail(code::kMalformedModel, "",
                "the file is truncated or damaged: its {} do not hold a whole ONNX model",
                {Count(bytes.size(), "byte")});
  }
  return Fail(code::kMalformedModel, "", "the file is not an ONNX model: it starts with {}",
              {Quote(Prefix(bytes, 16))});
}

}  // namespace detail

/// Parses the bytes of a file. On failure, says why and leaves `model` unchanged. Raises protobuf's
/// recursion limit, to accept subgraphs nested as deep as the verifier does.
template <typename ModelProto>
Report ParseModel(std::string_view bytes, ModelProto* model) {
  namespace code = opvet::code;
  if (model == nullptr) return Fail(code::kBadArgument, "model", "is null");
  if (bytes.empty()) return Fail(code::kMalformedModel, "", "the file is empty");
  if (constexpr std::string_view kLfs = "version https://git-lfs.";
      bytes.substr(0, kLfs.size()) == kLfs) {
    return Fail(code::kMalformedModel, "", "the file is a Git LFS pointer, not an ONNX model")
        .WithHelp("fetch the model with `git lfs pull`");
  }
  if (!detail::InRange<int>(bytes.size())) {
    return Fail(code::kLimitExceeded, "",
                "the file has {} bytes, but protobuf reads less than 2 GiB", {bytes.size()})
        .WithHelp("save the weights in side files");
  }
  using Stream =
      std::remove_pointer_t<decltype(detail::StreamOf(&ModelProto::ParseFromCodedStream))>;
  Stream stream(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
  // A subgraph is three messages deep, and the types of its values take a few more.
  stream.SetRecursionLimit(3 * detail::kMaxNesting + 32);
  ModelProto parsed;
  if (!parsed.ParseFromCodedStream(&stream) || !stream.ConsumedEntireMessage() ||
      (!parsed.has_graph() && parsed.ir_version() <= 0)) {
    return detail::ExplainUnparsed(bytes, parsed);
  }
  *model = std::move(parsed);
  return {};
}

}  // namespace opvet::onnx
