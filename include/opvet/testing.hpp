// Makes the cases of a kernel's test from its op's schema.
#pragma once

#include "opvet/ops.hpp"
#include "opvet/testing/cases.hpp"
