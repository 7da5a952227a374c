// All three calls are made by the C library on the program's behalf.
// error: double-free count=1
#include <dirent.h>

#include "support.h"

int main(void) {
  DIR* folder = opendir("/");  // @alloc
  closedir(folder);            // @free
  closedir(folder);            // @bad-free
}
