// abort then resets the handler without calling sigaction.
// error: crash
// status: 134
// prints: noted
#include <assert.h>

#include "support.h"

static void note_abort(int number) { dprintf(STDOUT_FILENO, "noted\n"); }

int main(void) {
  signal(SIGABRT, note_abort);
  assert(OPAQUE(0));  // @call in=main
}
