// Mutates the values of JSON texts as well as their bytes, which alone seldom leave them JSON.
// An input is one text, or several with a NUL between them.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "extremes.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

using Json = nlohmann::json;

class Mutator {
 public:
  Mutator(Json* root, std::minstd_rand* random) : random_(*random) { Collect(root); }

  void Mutate() {
    Json& value = *Pick(Below(3) == 0 && !numbers_.empty() ? numbers_ : values_);
    if (Below(10) == 0) {
      const Json others[] = {nullptr,    true, 0.5,           1e308,
                             UINT64_MAX, "",   Json::array(), *Pick(values_)};
      value = Pick(others);
    } else if (value.is_string()) {
      value = Text(value.get<std::string>());
    } else if (value.is_boolean()) {
      value = !value.get<bool>();
    } else if (!value.is_structured() || value.empty()) {
      const int64_t number = Below(2) == 0 ? Pick(fuzz::kExtremes) : Below(16) - 3;
      value = value.is_array() ? Json::array({Json(*Pick(values_))}) : Json(number);
    } else {
      ChangeMember(&value);
    }
  }

 private:
  int64_t Below(size_t count) { return static_cast<int64_t>(random_() % count); }

  template <typename List>
  auto Pick(const List& list) -> decltype(list[0]) {
    return list[random_() % std::size(list)];
  }

  void Collect(Json* value) {
    values_.push_back(value);
    if (value->is_number()) numbers_.push_back(value);
    if (value->is_string()) strings_.push_back(value->get<std::string>());
    if (!value->is_structured()) return;
    for (Json& member : *value) Collect(&member);
  }

  std::string Text(std::string text) {
    if (Below(2) == 0 && !strings_.empty()) return Pick(strings_);
    const size_t size = text.size();
    text.resize(size + 16);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
    return text;
  }

  /// Removes a member, or repeats it: under another key in an object, and now and then in a list
  /// as often as a rank may be high.
  void ChangeMember(Json* parent) {
    const auto member = std::next(parent->begin(), Below(parent->size()));
    Json copy = *member;
    if (Below(2) == 0) {
      parent->erase(member);
    } else if (parent->is_object()) {
      (*parent)[Text(member.key())] = std::move(copy);
    } else {
      parent->insert(member, Below(8) == 0 ? 62 : 1, copy);
    }
  }

  std::minstd_rand& random_;
  std::vector<Json*> values_;
  std::vector<Json*> numbers_;
  std::vector<std::string> strings_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string input(data, data + size);
  const size_t start = input.rfind('\0', random() % size) + 1;
  const size_t length = std::min(input.find('\0', start), size) - start;
  Json json = Json::parse(input.substr(start, length), nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) return LLVMFuzzerMutate(data, size, max_size);
  Mutator(&json, &random).Mutate();
  input.replace(start, length, json.dump(-1, ' ', false, Json::error_handler_t::replace));
  return input.size() > max_size ? size : input.copy(reinterpret_cast<char*>(data), max_size);
}
