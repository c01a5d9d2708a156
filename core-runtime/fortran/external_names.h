#pragma once

/// gfortran appends an underscore to the name of a procedure without BIND(C), or by its flags none or two. Given the
/// function with one, this defines the other two names.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DVMH_OTHER_NAMES(name) [[gnu::alias(#name "_")]] decltype(name##_) name, name##__
