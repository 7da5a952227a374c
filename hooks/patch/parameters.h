// The tables of MPI and GPU functions name each parameter for its role, with spaces between them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/scanning.h"
#include "shim/arch/machine.h"

namespace whofreed {

// Among the arguments, or -1.
using Position = int8_t;

template <typename Owner>
struct Word {
  std::string_view text;
  Position Owner::*field;
};

template <typename Owner, size_t Count>
void assign(Owner& owner, const std::array<Word<Owner>, Count>& words, std::string_view word,
            Position position) {
  for (const Word<Owner>& known : words) {
    if (known.text == word) owner.*known.field = position;
  }
}

// Calls `visit(word, position)`, and gives how many there are. The words after a "|" are those of a structure
// that is passed on the stack.
template <typename Visit>
uint8_t for_each_parameter(std::string_view parameters, Visit visit) {
  uint8_t count = 0;
  while (!parameters.empty()) {
    const std::string_view word = take_until(parameters, ' ');
    if (word == "|") {
      count = kRegisterArguments;
    } else {
      visit(word, static_cast<Position>(count++));
    }
  }
  return count;
}

}  // namespace whofreed
