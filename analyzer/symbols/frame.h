#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace whofreed::report {

// Whose code a frame is, in rising order of interest.
enum class Origin {
  Runtime,  // a language's runtime, MPI or a GPU runtime, with the templates that it lends to programs
  System,   // installed with the operating system
  User,
};

struct Frame {
  std::string function;  // empty if unknown
  std::string file;      // empty if unknown
  int line = 0;
  bool inlined = false;     // into the next frame
  bool tail_call = false;   // left by a jump, so it was not on the stack: known from debug information
  std::string module;       // empty for code outside all modules
  std::string real_module;  // where its symbolic links lead, if that is known and elsewhere
  uint64_t offset = 0;      // the address in the module's file; without a module, in the process
  std::string build_id;
  std::string bare_function;  // qualified, but without return type, template arguments or parameters
  Origin origin = Origin::User;
  std::string source;  // the text of the line, if the file is at hand and is the one that was compiled
  std::vector<std::string> context;  // that line and two on each side, without their common indentation
  int context_start = 0;             // the number of the first of them
  bool source_is_newer = false;      // than the build; only in a copy that the user named
  // The function's names as suppression files give them, first the one that Valgrind would print: the symbols
  // at its address, shortest first; or of an inlined call, its unqualified name and then its linker's.
  std::vector<std::string> symbols;

  void forget_source() {
    source.clear();
    context.clear();
    context_start = 0;
    source_is_newer = false;
  }
};

// The frames belong to the Symbolizer.
struct Stack {
  std::vector<const Frame*> frames;  // innermost first
  bool truncated = false;
  // The most interesting origin among the frames.
  Origin focus = Origin::Runtime;

  void push_back(const Frame& frame) {
    frames.push_back(&frame);
    if (frame.origin > focus) focus = frame.origin;
  }
  [[nodiscard]] bool is_in_focus(const Frame& frame) const { return frame.origin == focus; }
  // A runtime's frames can tell stacks apart, but are never to blame.
  [[nodiscard]] bool owns(const Frame& frame) const { return is_in_focus(frame) && focus != Origin::Runtime; }
};

}  // namespace whofreed::report
