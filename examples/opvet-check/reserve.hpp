// Protobuf doubles a large tensor's buffer as it reads, which for a moment takes twice the memory.
// But it reuses what a message already has, so the buffers are made first, at their full size.
#pragma once

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <onnx/onnx_pb.h>

#include <cstddef>
#include <cstdint>

namespace opvet_check {

/// Calls `visit(number, bytes)` within each length-delimited field, up to the end or to any damage.
template <typename Visit>
void ForEachField(google::protobuf::io::CodedInputStream* input, const Visit& visit) {
  using Wire = google::protobuf::internal::WireFormatLite;
  while (const uint32_t tag = input->ReadTag()) {
    if (Wire::GetTagWireType(tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
      if (!Wire::SkipField(input, tag)) return;
      continue;
    }
    int bytes = 0;
    if (!input->ReadVarintSizeAsInt(&bytes) || bytes > input->BytesUntilLimit()) return;
    const int limit = input->PushLimit(bytes);
    visit(Wire::GetTagFieldNumber(tag), bytes);
    input->Skip(input->BytesUntilLimit());
    input->PopLimit(limit);
  }
}

/// Makes room in `model` for the initializers of a file of `size` bytes, without reading their
/// data.
inline void ReserveWeights(google::protobuf::io::ZeroCopyInputStream* file, int size,
                           onnx::ModelProto* model) {
  google::protobuf::io::CodedInputStream input(file);
  input.PushLimit(size);
  ForEachField(&input, [&](int in_model, int /*bytes*/) {
    if (in_model != onnx::ModelProto::kGraphFieldNumber) return;
    ForEachField(&input, [&](int in_graph, int /*bytes*/) {
      if (in_graph != onnx::GraphProto::kInitializerFieldNumber) return;
      onnx::TensorProto* tensor = model->mutable_graph()->add_initializer();
      ForEachField(&input, [&](int in_tensor, int bytes) {
        if (in_tensor == onnx::TensorProto::kRawDataFieldNumber) {
          tensor->mutable_raw_data()->reserve(static_cast<size_t>(bytes));
        } else if (in_tensor == onnx::TensorProto::kFloatDataFieldNumber) {
          tensor->mutable_float_data()->Reserve(bytes / int{sizeof(float)});
        }
      });
    });
  });
}

}  // namespace opvet_check
