// The parts that the sentences about findings share.
#pragma once

#include <string>

#include "analyzer/findings/finding.h"

namespace whofreed::report::phrases {

std::string actor(const Finding& finding, trace::Role role);

// The thread of `role`, in a sentence whose subject is the thread of `subject`.
std::string other_actor(const Finding& finding, trace::Role role, trace::Role subject);

std::string function_of(const Finding& finding, trace::Role role);

// `the pool "arena"`
std::string pool(const Finding& finding);

// "a block of 8 bytes"
std::string plain_block(const Finding& finding);

// The same, with its pool or device if it has one.
std::string block(const Finding& finding);

// " on device 0"; " for device 0" of host memory; or nothing.
std::string on_device(const Finding& finding);

// What the Free event did, to follow "had already": "freed".
std::string ending_of_block(const Finding& finding);

}  // namespace whofreed::report::phrases
