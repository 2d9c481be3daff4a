// A JSON text in about its own size of memory. A large program is millions of tiny objects, such as
// `{"as_int": 3}`, for each of which `nlohmann::json` would allocate a map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/json/parse.hpp"
#include "opvet/core/keyed_list.hpp"
#include "opvet/core/scalar.hpp"

namespace opvet::detail::pt2 {

/// The values in the order of the text, so that a list or an object is followed by all it holds.
class Document {
 public:
  enum Kind : uint8_t { kNull, kBool, kSmallInteger, kOtherNumber, kString, kList, kObject };
  using Index = uint32_t;  ///< of a value; the root's is 0

  /// So that a key's number fits in 29 bits, and any offset in 32.
  static constexpr size_t kMaxBytes = size_t{1} << 30U;

  static Result<Document> Parse(std::string_view text) {
    if (text.size() > kMaxBytes) {
      return Fail(code::kLimitExceeded, "", "the JSON has {} bytes, expected at most 1 GiB",
                  {text.size()});
    }
    Document document;
    Builder builder(&document);
    OPVET_RETURN_IF_ERROR(InspectJson(text, &builder));
    return document;
  }

  Kind kind(Index value) const { return static_cast<Kind>(values_[value].tag & kKindMask); }

  /// The value after this one and all that it holds.
  Index next(Index value) const { return kind(value) >= kList ? content(value) : value + 1; }

  // Each of these requires a value that has one.

  std::string_view key(Index member) const { return keys_[values_[member].tag >> kKindBits]; }
  bool boolean(Index value) const { return content(value) != 0; }
  Scalar number(Index value) const {
    return kind(value) == kSmallInteger ? Scalar(content(value)) : numbers_[content(value)];
  }
  std::string_view string(Index value) const {
    const uint32_t start = string_starts_[content(value)];
    return {strings_.data() + start, string_starts_[content(value) + 1] - start};
  }

 private:
  static constexpr uint32_t kKindBits = 3;
  static constexpr uint32_t kKindMask = (1U << kKindBits) - 1;

  struct Value {
    uint32_t tag;      // the kind, under the position of its key in `keys_`
    uint32_t content;  // the value itself, its position in a pool, or the end of what it holds
  };

  class Builder : public JsonInspector {
   public:
    explicit Builder(Document* document) : document_(*document) {}

    bool null() { return Add(kNull, 0); }
    bool boolean(bool value) { return Add(kBool, value ? 1 : 0); }
    bool number_integer(int64_t value) { return AddNumber(value); }
    bool number_unsigned(uint64_t value) {
      return InRange<uint32_t>(value) ? Add(kSmallInteger, value) : AddNumber(value);
    }
    bool number_float(double value, const std::string& /*text*/) { return AddNumber(value); }
    bool string(const std::string& text) {
      const size_t end = document_.strings_.append(text).size();
      document_.string_starts_.push_back(static_cast<uint32_t>(end));
      return Add(kString, document_.string_starts_.size() - 2);
    }

    bool start_array(size_t size) { return JsonInspector::start_array(size) && Open(kList); }
    bool start_object(size_t size) { return JsonInspector::start_object(size) && Open(kObject); }
    bool end_array() { return JsonInspector::end_array() && Close(); }
    bool end_object() { return JsonInspector::end_object() && Close(); }

    bool key(std::string& name) {
      key_ = document_.keys_.PositionOf(std::string_view(name));
      if (key_ == kNotFound) {
        key_ = static_cast<uint32_t>(document_.keys_.size());
        document_.keys_.Add(name);
      }
      return JsonInspector::key(name);
    }

   private:
    bool Add(Kind kind, uint64_t content) {
      document_.values_.push_back({key_ << kKindBits | kind, static_cast<uint32_t>(content)});
      return true;
    }

    bool AddNumber(const Scalar& number) {
      document_.numbers_.push_back(number);
      return Add(kOtherNumber, document_.numbers_.size() - 1);
    }

    bool Open(Kind kind) {
      open_.push_back(document_.values_.size());
      return Add(kind, 0);
    }

    bool Close() {
      document_.values_[open_.back()].content = static_cast<Index>(document_.values_.size());
      open_.pop_back();
      return true;
    }

    Document& document_;
    std::vector<size_t> open_;
    uint32_t key_ = 0;
  };

  uint32_t content(Index value) const { return values_[value].content; }

  std::deque<Value> values_;  // which grows without a copy
  std::deque<Scalar> numbers_;
  KeyedList<std::string> keys_;
  std::string strings_;
  std::vector<uint32_t> string_starts_ = {0};  // and the end of the last
};

}  // namespace opvet::detail::pt2
