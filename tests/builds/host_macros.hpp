// The macros that a host may have defined before it includes opvet.
#pragma once

// Hosts include these before the macros too: libstdc++ does not survive `min` and `max`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

// Windows
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define ERROR 0
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define STRICT 1
#define near
#define far
#define small char
#define interface struct

// glog and dmlc
#define CHECK(condition) ::host::Check(condition)
#define LOG(severity) ::host::Log(#severity)

// Xlib
#define Status int
#define Bool int
#define None 0L
#define Success 0
#define True 1
