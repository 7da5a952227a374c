// error: crash
// status: 139
// says: SIGSEGV
#include "support.h"

static void* render(void* target) {
  name_thread("renderer");
  *(volatile int*)target = 1;  // @call in=render on=renderer
  return NULL;
}

int main(void) {
  churn(1);
  in_thread(render, NULL);
}
