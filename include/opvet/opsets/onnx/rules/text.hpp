// Operators on strings and n-grams.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

inline void StringConcat(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) { c.SetShape(0, Broadcast(c.shape(0), c.shape(1))); });
}

inline void RegexFullMatch(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    Needs(c, c.attrs().Has("pattern"), "pattern", "a match", code::kMissingAttribute);
    KeepShape(c);
  });
}

inline void StringSplit(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    KeepShape(c);
    c.output(1).shape = c.output(0).shape;
    c.output(0).shape.push_back(Dim());
  });
}

inline void StringNormalizer(OpSchema& op, int /*since*/) {
  OneOf(op, "case_change_action", {"NONE", "LOWER", "UPPER"});
  Flags(op, {"is_case_sensitive"});
  SetRule(op, [](ShapeContext& c) {
    if (!c.Match(0, "C | 1 C") || !c.shape(0).has_rank()) return;
    const bool keeps_all = c.attrs().View("stopwords").size() == 0 && c.Get("C").size() > 0;
    const Dim kept = keeps_all ? c.Get("C") : Dim();
    c.output(0).shape = c.shape(0).rank() == 1 ? Shape{kept} : Shape{1, kept};
  });
}

/// How many n-grams a pool of `size` items holds. `ngram_counts` says where those of each length
/// start.
inline int64_t CountNGrams(ShapeContext& c, int64_t size) {
  const IntList starts = ListAttr(c, "ngram_counts");
  int64_t count = 0;
  for (int64_t n = Length(starts), end = size; n > 0; end = starts[--n]) {
    const int64_t start = starts[n - 1];
    if (start > end || (end - start) % n != 0) {
      c.Merge(Expected(code::kOutOfRange, Indexed("ngram_counts", n - 1), start,
                       Format("the start of whole {}-grams that end at {}", {n, end})));
      break;
    }
    count += (end - start) / n;
  }
  return count;
}

inline void TfIdfRule(ShapeContext& c) {
  const auto length = [&c](std::string_view attr) {
    return static_cast<int64_t>(c.attrs().View(attr).size());
  };
  const bool has_strings = length("pool_strings") > 0;
  if (has_strings && length("pool_int64s") > 0) c.Merge(Excludes("pool_int64s", "`pool_strings`"));
  if (c.dtype(0) != DType::kUnknown) {
    const std::string_view pool = c.dtype(0) == DType::kString ? "pool_strings" : "pool_int64s";
    Needs(c, length(pool) > 0, pool, "the dtype of `X`", code::kMissingAttribute);
  }
  c.Where("max_gram_length", Between(c.Get("min_gram_length"), Dim(length("ngram_counts"))));
  if (!c.Match(0, "C | N C") || !c.ok()) return;

  const IntList indexes = ListAttr(c, "ngram_indexes");
  const int64_t count = CountNGrams(c, length(has_strings ? "pool_strings" : "pool_int64s"));
  if (!c.ok() || !c.Merge(CheckLength(indexes, "ngram_indexes", count, "n-gram of the pool"))) {
    return;
  }
  if (length("weights") > 0 && length("weights") != count) {
    c.Merge(Mismatch(code::kWrongLength, "weights",
                     "has {2}, expected {1}, one for each n-gram of the pool",
                     {length("weights"), count, Count(length("weights"), "element")}));
  }
  if (indexes.empty() || !c.shape(0).has_rank()) return;
  const Dim width = AddSizes(*std::max_element(indexes.begin(), indexes.end()), 1).value_or(Dim());
  c.output(0).shape = c.shape(0).rank() == 1 ? Shape{width} : Shape{c.Get("N"), width};
}

inline void TfIdfVectorizer(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"TF", "IDF", "TFIDF"});
  IntsAtLeast(op, {"min_gram_length", "max_gram_length"}, 1);
  IntsAtLeast(op, {"max_skip_count"}, 0);
  ListsAtLeast(op, {"ngram_counts", "ngram_indexes"}, 0);
  SetRule(op, TfIdfRule);
}

inline constexpr Rule kTextRules[] = {{"RegexFullMatch", RegexFullMatch},
                                      {"StringConcat", StringConcat},
                                      {"StringNormalizer", StringNormalizer},
                                      {"StringSplit", StringSplit},
                                      {"TfIdfVectorizer", TfIdfVectorizer}};

}  // namespace opvet::onnx::detail::rules
