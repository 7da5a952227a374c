// The thread that freed the block has ended, and its quarantine must outlive it.
// error: write-after-free count=1
#include "support.h"

struct Connection {
  char peer[40];
  int references;
};

static void* reap(void* connection) {
  name_thread("reaper");
  free(connection);  // @free on=reaper
  return NULL;
}

int main(void) {
  struct Connection* connection = calloc(1, sizeof *connection);  // @alloc
  in_thread(reap, connection);
  --OPAQUE(connection)->references;
}
