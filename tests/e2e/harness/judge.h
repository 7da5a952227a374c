#pragma once

#include "tests/e2e/harness/expectations.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {

// Fails the running test unless a watched run, with its text report on stderr, and the JSON report of its
// trace are what the program's comments say.
void judge(const Expectations& expected, const Outcome& run, const Report& json);

// The report wraps its sentences.
std::string unwrapped(const std::string& text);

}  // namespace whofreed::e2e
