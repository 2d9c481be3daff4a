#pragma once

#include "opvet/core/report.hpp"

namespace opvet {

OPVET_INLINE Report& Report::Add(Diagnostic diagnostic) {
  Report single;
  single.Start([&] { return std::move(diagnostic); });
  return Merge(std::move(single));
}

OPVET_INLINE Report Report::AsWarnings() const {
  if (empty()) return {};
  Report report = *this;
  report.state_->conditions.clear();
  for (Diagnostic& diagnostic : report.state_->kept) diagnostic.severity = Severity::kWarning;
  report.state_->warnings += std::exchange(report.state_->errors, 0);
  return report;
}

OPVET_INLINE std::string Report::ToString() const {
  std::string out;
  for (const Diagnostic& diagnostic : *this) {
    out.append(out.empty() ? "" : "\n").append(diagnostic.ToString());
  }
  if (omitted_count() > 0) out += detail::Format("\nand {} more", {omitted_count()});
  return out;
}

OPVET_INLINE std::string Report::ToJson() const {
  const auto json = [](const Diagnostic& diagnostic) { return diagnostic.ToJson(); };
  return detail::Format(R"({{"ok": {}, "errors": {}, "warnings": {}, "diagnostics": [)",
                        {ok(), error_count(), warning_count()}) +
         detail::Join(*this, json, size()) + "]}";
}

OPVET_NOINLINE OPVET_INLINE void Report::Destroy(State* state) { delete state; }

OPVET_INLINE Report::State* Report::Clone(const State& state) { return new State(state); }

OPVET_NOINLINE OPVET_INLINE void Report::Cut(std::string* text, size_t limit) {
  *text = detail::Shorten(*text, limit);
}

OPVET_INLINE void Report::Keep(Diagnostic&& diagnostic) {
  auto& kept = state_->kept;
  const bool error = diagnostic.severity == Severity::kError;
  if (kept.size() == detail::kMaxDiagnostics) {
    if (!error || kept.back().severity == Severity::kError) return;
    kept.pop_back();
  }
  size_t place = kept.size();
  kept.emplace_back();
  for (; error && place > 0 && kept[place - 1].severity != Severity::kError; --place) {
    kept[place] = std::move(kept[place - 1]);
  }
  kept[place] = std::move(diagnostic);
}

OPVET_NOINLINE OPVET_INLINE void Report::MergeState(State* taken) {
  Report owner;
  (state_ == nullptr ? state_ : owner.state_) = taken;
  if (owner.state_ == nullptr) return;
  state_->conditions.reserve(state_->conditions.size() + taken->conditions.size());
  state_->kept.reserve(size() + taken->kept.size());  // nothing after this throws
  for (Condition& condition : taken->conditions) state_->conditions.push_back(std::move(condition));
  state_->errors += taken->errors;
  state_->warnings += taken->warnings;
  for (Diagnostic& diagnostic : taken->kept) Keep(std::move(diagnostic));
}

OPVET_NOINLINE OPVET_INLINE void Report::Fill(State& state, std::string Diagnostic::* field,
                                              std::string_view text) {
  const size_t limit =
      field == &Diagnostic::help ? detail::kMaxMessageBytes : detail::kMaxNameBytes;
  for (Diagnostic& diagnostic : state.kept) {
    if ((diagnostic.*field).empty()) detail::AppendShortened(text, limit, &(diagnostic.*field));
  }
}

}  // namespace opvet
