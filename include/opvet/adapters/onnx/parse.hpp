#pragma once

#include <cstdint>
#include <string>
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

/// `start` is the first bytes of the file.
template <typename ModelProto>
Report ExplainUnparsed(std::string_view start, const ModelProto& partial) {
  if (start.empty()) return Fail(code::kMalformedModel, "", "the file is empty");
  if (constexpr std::string_view kLfs = "version https://git-lfs.";
      start.substr(0, kLfs.size()) == kLfs) {
    return Fail(code::kMalformedModel, "", "the file is a Git LFS pointer, not an ONNX model")
        .WithHelp("fetch the model with `git lfs pull`");
  }
  if (DepthOfLast(partial.graph().node()) > kMaxNesting ||
      (!partial.functions().empty() &&
       DepthOfLast(partial.functions().rbegin()->node()) > kMaxNesting)) {
    return NestedTooDeep();
  }
  // Every writer starts with `ir_version`, whose tag is this byte.
  if (start[0] == '\x08' && partial.ir_version() > 0) {
    return Fail(code::kMalformedModel, "",
                "the file is truncated or damaged: it does not hold a whole ONNX model");
  }
  return Fail(code::kMalformedModel, "", "the file is not an ONNX model: it starts with {}",
              {Quote(Prefix(start, 16))});
}

template <typename ModelProto>
using CodedStreamOf = std::remove_pointer_t<decltype(StreamOf(&ModelProto::ParseFromCodedStream))>;

template <typename ModelProto>
Report ParseCoded(CodedStreamOf<ModelProto>* stream, ModelProto* model) {
  const void* data = "";
  int size = 0;
  if (!stream->GetDirectBufferPointer(&data, &size)) size = 0;
  const std::string start(static_cast<const char*>(data), static_cast<size_t>(Lesser(size, 32)));
  // A subgraph is three messages deep, and the types of its values take a few more.
  stream->SetRecursionLimit(3 * kMaxNesting + 32);
  const bool is_parsed = model->ParseFromCodedStream(stream) && stream->ConsumedEntireMessage();
  if (is_parsed && (model->has_graph() || model->ir_version() > 0)) return {};
  Report report = ExplainUnparsed(start, *model);
  model->Clear();
  return report;
}

}  // namespace detail

/// Parses the bytes of a file. On failure, says why and leaves `model` unchanged. Raises protobuf's
/// recursion limit, to accept subgraphs nested as deep as the verifier does.
template <typename ModelProto>
Report ParseModel(std::string_view bytes, ModelProto* model) {
  if (model == nullptr) return Fail(opvet::code::kBadArgument, "model", "is null");
  if (!detail::InRange<int>(bytes.size())) {
    return Fail(opvet::code::kLimitExceeded, "",
                "the file has {} bytes, but protobuf reads less than 2 GiB", {bytes.size()})
        .WithHelp("save the weights in side files");
  }
  detail::CodedStreamOf<ModelProto> stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                           static_cast<int>(bytes.size()));
  ModelProto parsed;
  OPVET_RETURN_IF_ERROR(detail::ParseCoded(&stream, &parsed));
  *model = std::move(parsed);
  return {};
}

/// The same from one of protobuf's `ZeroCopyInputStream`s, so that the bytes are never all in
/// memory. It reuses the memory of `model`, and so on failure leaves it empty.
template <typename Input, typename ModelProto,
          typename = decltype(std::declval<Input&>().BackUp(0))>
Report ParseModel(Input* input, ModelProto* model) {
  if (model == nullptr) return Fail(opvet::code::kBadArgument, "model", "is null");
  detail::CodedStreamOf<ModelProto> stream(input);
  return detail::ParseCoded(&stream, model);
}

}  // namespace opvet::onnx
