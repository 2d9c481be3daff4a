// Tells whether a change to a schema breaks what was written against the old one.
#pragma once

#include "opvet/compatibility/check_compatible.hpp"
#include "opvet/ops.hpp"
