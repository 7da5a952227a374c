// The stripped program has the C++ runtime linked in, and trades objects with a plugin that has not.
// flags: -static-libstdc++ -static-libgcc -s -foptimize-sibling-calls
// plugin:
#include "support.h"

#ifdef LIBRARY
extern "C" long* exchange(const long* object) {
  delete object;
  return new long;
}
#else
int main() {
  const auto exchange = reinterpret_cast<long* (*)(long*)>(dlsym(load_plugin(PLUGIN_FILE(1), 0), "exchange"));
  delete exchange(new long);
}
#endif
