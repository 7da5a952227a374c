// Stacks and their frames in words.
#pragma once

#include <map>
#include <span>
#include <string>

#include "analyzer/findings/finding.h"
#include "analyzer/render/text/page.h"

namespace whofreed::report {

// "src/parse.cpp:12", or "libz.so.1+0x12f4" without debug information.
std::string place(const Display& display, const Frame& frame);
// "parse at src/parse.cpp:12": the frame that the stack's call is down to.
std::string describe_site(const Display& display, const Stack& stack);
// The same for an event that may be null.
std::string describe_site(const Display& display, const Event* event);

// Writes stacks as lines. It keeps the short names of their frames, which are slow to make.
class StackWriter {
 public:
  explicit StackWriter(Page& page) : page_(page) {}

  // The first `own_limit` own frames and the calls that they made, and a sum of the rest.
  void write(const Stack& stack, size_t own_limit);

 private:
  using Frames = std::span<const Frame* const>;

  const std::string& name_of(const Frame& frame, size_t limit);
  void write_own_frame(const Frame& frame, size_t repeats);
  void write_library_frame(const Frame& frame);
  void write_skipped(Frames frames);
  void write_library_run(Frames frames);
  void write_callers(const Stack& stack, Frames rest);
  void write_runtime_stack(const Stack& stack, size_t limit);

  Page& page_;
  std::map<std::pair<const Frame*, size_t>, std::string> names_;
};

}  // namespace whofreed::report
