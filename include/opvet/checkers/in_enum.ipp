#pragma once

#include "opvet/checkers/in_enum.hpp"

namespace opvet::detail {

OPVET_INLINE Report NotAChoice(std::string_view subject, std::string_view value,
                               const CheckerTree& choices) {
  Suggestion suggestion(value);
  for (const CheckerTree& choice : choices.operands) {
    if (choice.kind == CheckerTree::kString) suggestion.Consider(choice.text);
  }
  return Expected(code::kNotInEnum, subject, Quote(value), choices.ToString())
      .WithHelp(suggestion.best().empty() ? ""
                                          : Format("did you mean {}?", {Quote(suggestion.best())}));
}

}  // namespace opvet::detail
