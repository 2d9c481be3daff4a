// Mutates a model's fields as well as its bytes. Bytes alone seldom make a size or an attribute
// extreme, since each enclosing message's length must change with it.
#include <google/protobuf/stubs/logging.h>
#include <onnx/onnx_pb.h>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "extremes.hpp"
#include "opvet/opsets/onnx/op_table.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using opvet::onnx::detail::kOpRows;
using opvet::onnx::detail::OpRow;
using opvet::onnx::detail::Take;

class Mutator {
 public:
  Mutator(onnx::ModelProto* model, unsigned seed) : model_(model), random_(seed) { Collect(model); }

  void Mutate() {
    const size_t choice = Below(20);
    if (choice < 11 && !numbers_.empty()) return Change(Pick(numbers_));
    if (choice < 14) return Change(Pick(fields_));
    if (choice < 15) return SetAnyField(Pick(fields_).message);
    if (nodes_.empty()) return static_cast<void>(model_->mutable_graph()->add_node());
    onnx::NodeProto* node = Pick(nodes_);
    if (choice < 17) return AddAttribute(node);
    if (choice < 18) return node->set_op_type(Pick(kOpRows).name);
    if (choice < 19) return node->add_input(Name());
    AppendUser(*node);
  }

 private:
  struct Field {
    Message* message;
    const FieldDescriptor* field;
  };

  size_t Below(size_t count) { return random_() % count; }

  template <typename List>
  auto Pick(const List& list) -> decltype(list[0]) {
    return list[Below(std::size(list))];
  }

  int64_t Integer() {
    return Below(2) == 0 ? Pick(fuzz::kExtremes) : static_cast<int64_t>(Below(12)) - 3;
  }

  double Real() {
    using Limits = std::numeric_limits<double>;
    const double reals[] = {
        Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 1e-38, 0.5, 3e38, -3e38};
    return Below(2) == 0 ? Pick(reals) : static_cast<double>(Integer());
  }

  std::string Name() { return strings_.empty() ? "" : Pick(strings_); }

  std::string Text(std::string text) {
    if (Below(2) == 0) return Name();
    const size_t size = text.size();
    text.resize(size + 16);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
    return text;
  }

  void Collect(Message* message) {
    const auto& access = *message->GetReflection();
    if (message->GetDescriptor() == onnx::NodeProto::descriptor()) {
      nodes_.push_back(static_cast<onnx::NodeProto*>(message));
    }
    std::vector<const FieldDescriptor*> fields;
    access.ListFields(*message, &fields);
    for (const FieldDescriptor* field : fields) {
      fields_.push_back({message, field});
      const bool is_list = field->is_repeated();
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        if (!is_list) Collect(access.MutableMessage(message, field));
        for (int i = 0; is_list && i < access.FieldSize(*message, field); ++i) {
          Collect(access.MutableRepeatedMessage(message, field, i));
        }
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
        strings_.push_back(is_list ? access.GetRepeatedString(*message, field, 0)
                                   : access.GetString(*message, field));
      } else if (field->cpp_type() != FieldDescriptor::CPPTYPE_ENUM) {
        numbers_.push_back({message, field});
      }
    }
  }

  void SetAnyField(Message* message) {
    const auto& type = *message->GetDescriptor();
    Set({message, type.field(static_cast<int>(Below(static_cast<size_t>(type.field_count()))))});
  }

  void Change(Field at) {
    const auto& access = *at.message->GetReflection();
    if (Below(8) != 0) return Set(at);
    if (at.field->is_repeated()) return access.RemoveLast(at.message, at.field);
    access.ClearField(at.message, at.field);
  }

  /// Sets a field. Of a list it adds an element, which mostly takes the place of another.
  void Set(Field at) {
    const auto [message, field] = at;
    const auto& access = *message->GetReflection();
    const bool is_list = field->is_repeated();
    const int size = is_list ? access.FieldSize(*message, field) : 0;
    const int other = size > 0 ? static_cast<int>(Below(static_cast<size_t>(size))) : 0;
    const auto put = [&](auto add, auto set, auto value) {
      (access.*(is_list ? add : set))(at.message, at.field, value);
    };
    using Access = google::protobuf::Reflection;
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:  // mostly a data type
        put(&Access::AddInt32, &Access::SetInt32,
            Below(2) == 0 ? static_cast<int32_t>(Below(28)) : static_cast<int32_t>(Integer()));
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        put(&Access::AddInt64, &Access::SetInt64,
            field->name() == "version" ? static_cast<int64_t>(Below(28)) : Integer());
        break;
      case FieldDescriptor::CPPTYPE_UINT64:
        put(&Access::AddUInt64, &Access::SetUInt64, static_cast<uint64_t>(Integer()));
        break;
      case FieldDescriptor::CPPTYPE_FLOAT:
        put(&Access::AddFloat, &Access::SetFloat, static_cast<float>(Real()));
        break;
      case FieldDescriptor::CPPTYPE_DOUBLE:
        put(&Access::AddDouble, &Access::SetDouble, Real());
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        put(&Access::AddEnumValue, &Access::SetEnumValue, static_cast<int>(Below(15)));
        return;
      case FieldDescriptor::CPPTYPE_STRING:
        if (!is_list) {
          return access.SetString(message, field, Text(access.GetString(*message, field)));
        }
        access.AddString(message, field, Text(Name()));
        break;
      default:
        if (!is_list) return SetAnyField(access.MutableMessage(message, field));
        Message* added = access.AddMessage(message, field);
        if (size == 0) return SetAnyField(added);
        return added->CopyFrom(access.GetRepeatedMessage(*message, field, other));
    }
    if (size == 0 || Below(6) == 0) return;
    access.SwapElements(message, field, other, size);
    access.RemoveLast(message, field);
  }

  /// Gives a node a number, or a list of them, that some version of its operator takes.
  void AddAttribute(onnx::NodeProto* node) {
    std::vector<std::string_view> words;
    for (const OpRow& row : kOpRows) {
      if (node->op_type() != row.name) continue;
      for (std::string_view rest = row.attributes; !rest.empty();) {
        words.push_back(Take(&rest, ' '));
      }
    }
    if (words.empty()) return;
    std::string_view word = Pick(words);
    onnx::AttributeProto& attribute = *node->add_attribute();
    attribute.set_name(std::string(Take(&word, ':')));
    const char letter = Take(&word, ':')[0];
    if (letter == 'i') {
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(Integer());
    } else if (letter == 'f') {
      attribute.set_type(onnx::AttributeProto::FLOAT);
      attribute.set_f(static_cast<float>(Real()));
    } else if (letter == 'I') {
      attribute.set_type(onnx::AttributeProto::INTS);
      for (size_t count = Below(5); count > 0; --count) attribute.add_ints(Integer());
    } else if (letter == 'F') {
      attribute.set_type(onnx::AttributeProto::FLOATS);
      for (size_t count = Below(5); count > 0; --count) {
        attribute.add_floats(static_cast<float>(Real()));
      }
    } else {
      attribute.set_type(onnx::AttributeProto::STRING);
      attribute.set_s(Text(std::string(word)));
    }
  }

  /// Passes what a node makes to any other operator.
  void AppendUser(const onnx::NodeProto& maker) {
    if (maker.output().empty()) return;
    onnx::NodeProto& user = *model_->mutable_graph()->add_node();
    user.set_op_type(Pick(kOpRows).name);
    for (size_t count = 1 + Below(2); count > 0; --count) user.add_input(maker.output(0));
    user.add_output("v" + std::to_string(nodes_.size()));
  }

  onnx::ModelProto* model_;
  std::minstd_rand random_;
  std::vector<Field> fields_;   // those that are set
  std::vector<Field> numbers_;  // likewise
  std::vector<onnx::NodeProto*> nodes_;
  std::vector<std::string> strings_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const google::protobuf::LogSilencer silencer;
  onnx::ModelProto model;
  if (seed % 8 != 0 && model.ParseFromArray(data, static_cast<int>(size)) && model.has_graph()) {
    Mutator(&model, seed).Mutate();
    if (model.SerializeToArray(data, static_cast<int>(max_size))) return model.ByteSizeLong();
  }
  return LLVMFuzzerMutate(data, size, max_size);
}
