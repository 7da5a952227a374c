#pragma once

#include "tests/e2e/harness/judge.h"
#include "tests/e2e/harness/sandbox.h"

namespace whofreed::e2e {

// A test with a small faulty program, whose files lie in home/ until the test takes them away.
class AwayFromHome : public Sandbox {
 protected:
  // The text of app.c:3, in the inlined function `inner`.
  static constexpr const char* kQuoted = "free(block); puts(note);";

  void build(const std::string& name, const std::string& flags = "") {
    output_of(R"(mkdir -p home && cd home && cat > app.c << 'END'
#include <stdio.h>
#include <stdlib.h>
static inline __attribute__((always_inline)) void inner(void* block, char* note) { free(block); puts(note); }
int main(void) {
  void* block = malloc(24);
  inner(block, "once");
  inner(block, "twice");
}
END
      gcc -O1 -g -w -fno-builtin app.c -o )" +
              name + ' ' + flags);
  }

  void record() { output_of("whofreed record -o trace home/app"); }

  void build_and_record() {
    build("app");
    record();
  }

  // All that `whofreed report ARGUMENTS` prints, on one line.
  std::string text(const std::string& arguments) {
    return unwrapped(shell("whofreed report " + arguments + " 2>&1").out);
  }
};

}  // namespace whofreed::e2e
