// The parent has overwritten and then cleared its environment, as a server that sets its title does.
// error: double-free count=8
#include <fcntl.h>
#include <spawn.h>

#include "support.h"

static void start(int way, char* self) {
  char* arguments[] = {self, "child", NULL};
  pid_t child = 0;
  char* command = NULL;
  asprintf(&command, "'%s' child", self);
  if (way == 0) execv(self, arguments);
  if (way == 1) execvp(self, arguments);
  if (way == 2) execle(self, self, "child", NULL, NULL);
  if (way == 3) execvpe(self, arguments, (char*[]){"ONLY=this", NULL});
  if (way == 4) fexecve(open(self, O_RDONLY), arguments, (char*[]){NULL});
  if (way == 5 && posix_spawnp(&child, self, NULL, NULL, arguments, environ) == 0) await_success(child);
  if (way == 6) system(command);
  if (way == 7) pclose(popen(command, "r"));
}

int main(int argc, char** argv) {
  if (argc > 1) {
    void* block = malloc(8);  // @alloc
    free(block);              // @free
    free(block);              // @bad-free
    return 0;
  }
  for (char** entry = environ; *entry != NULL; ++entry) memset(*entry, 'x', strlen(*entry));
  clearenv();
  for (int way = 0; way < 8; ++way) {
    const pid_t child = fork();
    if (child == 0) {
      start(way, argv[0]);
      return 0;
    }
    await_success(child);
  }
}
