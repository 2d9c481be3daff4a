// Words the answer for one file.
#pragma once

#include <string>

#include "answer.hpp"

namespace opvet_check {

std::string ForPeople(const Answer& answer, const Options& options);

/// One line.
std::string AsJson(const Answer& answer, const Options& options);

}  // namespace opvet_check
