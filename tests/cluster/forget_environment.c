// Runs a command with no variables, as ssh does. It is linked statically: the shim follows a program that it
// is in into any child, which it cannot do across a network.
#include <unistd.h>

int main(int argc, char** argv) {
  char* none[] = {NULL};
  return argc > 1 ? execve(argv[1], argv + 1, none) : 2;
}
