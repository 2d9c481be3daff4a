// Operators on strings and n-grams.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline void StringConcat(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) { c.SetShape("Z", Broadcast(c.shape("X"), c.shape("Y"))); });
}

inline void RegexFullMatch(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.Needs("pattern", "a match");
    KeepShape(c);
  });
}

inline void StringSplit(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.output("Y").shape = c.output("Z").shape = c.shape("X");
    c.output("Y").shape.push_back(Dim());
  });
}

inline void StringNormalizer(OpSchema& op, int /*since*/) {
  OneOf(op, "case_change_action", {"NONE", "LOWER", "UPPER"});
  Flags(op, {"is_case_sensitive"});
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("X", "C | 1 C") || !c.shape("X").has_rank()) return;
    const bool keeps_all = c.attrs().View("stopwords").size() == 0 && c.Get("C").size() > 0;
    const Dim kept = keeps_all ? c.Get("C") : Dim();
    c.output("Y").shape = c.shape("X").rank() == 1 ? Shape{kept} : Shape{1, kept};
  });
}

/// How many n-grams a pool of `size` items holds. `ngram_counts` says where those of each length
/// start.
inline int64_t CountNGrams(ShapeContext& c, int64_t size) {
  const ShapeView starts = c.list("ngram_counts");
  int64_t count = 0;
  for (int64_t n = starts.rank(), end = size; n > 0; end = starts.size(--n)) {
    const int64_t start = starts.size(n - 1);
    if (start > end || (end - start) % n != 0) {
      c.Merge(Mismatch(code::kOutOfRange, Indexed("ngram_counts", n - 1), "is {}, expected {}",
                       {start, fmt::format("the start of whole {}-grams that end at {}", n, end)}));
      break;
    }
    count += (end - start) / n;
  }
  return count;
}

inline void InferTfIdf(ShapeContext& c) {
  const auto length = [&c](std::string_view attr) {
    return static_cast<int64_t>(c.attrs().View(attr).size());
  };
  const bool has_strings = length("pool_strings") > 0;
  if (has_strings && length("pool_int64s") > 0) c.Merge(Excludes("pool_int64s", "`pool_strings`"));
  const char* pool = c.dtype("X") == DType::kString ? "pool_strings" : "pool_int64s";
  if (c.dtype("X") != DType::kUnknown && length(pool) == 0) {
    c.Merge(Fail(code::kMissingAttribute, pool, "is missing, but the dtype of `X` needs it"));
  }
  c.Where("max_gram_length", Between(c.Get("min_gram_length"), Dim(length("ngram_counts"))));
  if (!c.Match("X", "C | N C") || !c.ok()) return;

  const int64_t count = CountNGrams(c, length(has_strings ? "pool_strings" : "pool_int64s"));
  if (!c.ok() || !c.LengthIs(c.list("ngram_indexes"), count, "n-gram of the pool")) return;
  if (length("weights") > 0) CountIs(c, "weights", length("weights"), count, "n-gram of the pool");
  if (count == 0 || !c.shape("X").has_rank()) return;
  Dim width = 0;
  for (const Dim& index : c.list("ngram_indexes")) width = Max(width, index + 1);
  c.output("Y").shape = c.shape("X").rank() == 1 ? Shape{width} : Shape{c.Get("N"), width};
}

inline void TfIdfVectorizer(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"TF", "IDF", "TFIDF"});
  IntsAtLeast(op, {"min_gram_length", "max_gram_length"}, 1);
  IntsAtLeast(op, {"max_skip_count"}, 0);
  ListsAtLeast(op, {"ngram_counts", "ngram_indexes"}, 0);
  AddRule(op, InferTfIdf);
}

inline constexpr Rule kTextRules[] = {{"RegexFullMatch", RegexFullMatch},
                                      {"StringConcat", StringConcat},
                                      {"StringNormalizer", StringNormalizer},
                                      {"StringSplit", StringSplit},
                                      {"TfIdfVectorizer", TfIdfVectorizer}};

}  // namespace opvet::onnx::detail::rules
