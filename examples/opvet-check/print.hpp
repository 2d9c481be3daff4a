// Prints the answer for one file.
#pragma once

#include <string>

#include "check.hpp"

namespace opvet_check {

void PrintForPeople(const std::string& file, const Checked& checked,
                    const opvet::SizeOptions& sizes, bool with_shapes);
void PrintJson(const std::string& file, const Checked& checked, bool with_shapes);

}  // namespace opvet_check
