// The analyzer's readers, each as a function of bytes.
#pragma once

#include <string_view>

namespace whofreed::fuzz {

// A reader may refuse its input. Any other exception escapes, as does a name that is no reader's.
void read(std::string_view reader, std::string_view bytes);

}  // namespace whofreed::fuzz
