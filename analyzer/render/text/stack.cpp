#include <fmt/core.h>

#include <span>

#include "analyzer/findings/bug_key.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/sections.h"
#include "analyzer/symbols/names.h"
#include "analyzer/symbols/origin.h"

namespace whofreed::report {
namespace {

using Frames = std::span<const Frame* const>;

constexpr size_t kStackIndent = 4;
constexpr size_t kOwnNameLimit = 80;
constexpr size_t kLibraryNameLimit = 60;
constexpr size_t kLibrariesNamed = 2;

std::string module_place(const Frame& frame) {
  if (frame.module.empty()) return fmt::format("{:#x}", frame.offset);
  return fmt::format("{}+{:#x}", base_name(frame.module), frame.offset);
}

std::string name_of(const Frame& frame, size_t limit) {
  return frame.function.empty() ? "??" : shortened(frame.function, limit);
}

void write_own_frame(Page& page, const Frame& frame, size_t repeats) {
  const std::string remark = repeats > 1 ? fmt::format("  ({} times)", with_commas(repeats)) : "";
  page.line(kStackIndent - 2, {{"> "},
                               {name_of(frame, kOwnNameLimit), Style::Strong},
                               {"  "},
                               {place(page, frame), Style::Place},
                               {remark, Style::Faint}});
}

void write_library_frame(Page& page, const Frame& frame) {
  page.line(kStackIndent,
            {{fmt::format("{}  {}", name_of(frame, kLibraryNameLimit), place(page, frame)), Style::Faint}});
}

void write_skipped(Page& page, Frames frames) {
  std::vector<std::string> libraries;
  for (const Frame* frame : frames) {
    std::string library(base_name(frame->module));
    if (contains(frame->file, "/include/c++/") || is_in_library(*frame, {"libstdc++", "libc++"}))
      library = "the C++ library";
    if (library.empty()) library = "generated code";
    if (std::count(libraries.begin(), libraries.end(), library) == 0) libraries.push_back(library);
  }
  page.line(
      kStackIndent,
      {{fmt::format("... {} in {}", counted(frames.size(), "frame"), join_some(libraries, kLibrariesNamed)),
        Style::Faint}});
}

// Of a run of library frames, the one that matters is the outermost: the call that the user's code made.
void write_library_run(Page& page, Frames frames) {
  if (frames.size() > 2) {
    write_skipped(page, frames.first(frames.size() - 1));
    frames = frames.last(1);
  }
  for (const Frame* frame : frames) write_library_frame(page, *frame);
}

template <typename Test>
size_t leading(Frames frames, Test test) {
  return static_cast<size_t>(std::find_if_not(frames.begin(), frames.end(), test) - frames.begin());
}

// Sums up the frames that were not shown. What only starts a process or thread says nothing.
void write_callers(Page& page, const Stack& stack, Frames rest) {
  const size_t before_exit = leading(rest, [](const Frame* frame) { return frame->function != "exit"; });
  const size_t runtime = leading(rest, [](const Frame* frame) { return frame->origin == Origin::Runtime; });
  if (before_exit < rest.size()) {
    write_library_run(page, rest.first(before_exit + 1));
  } else if (runtime < rest.size()) {
    write_skipped(page, rest);
  } else if (stack.truncated && rest.empty() && stack.frames.back()->function != "main") {
    page.line(kStackIndent, {{"... outer frames were not kept", Style::Faint}});
  }
}

void write_runtime_stack(Page& page, const Stack& stack, size_t limit) {
  const Frames frames = stack.frames;
  for (const Frame* frame : frames.first(std::min(limit, frames.size()))) write_library_frame(page, *frame);
  if (frames.size() > limit) write_skipped(page, frames.subspan(limit));
  if (!stack.truncated) {
    page.line(kStackIndent,
              {{"(a function of the program that ended in this call may have left no frame)", Style::Faint}});
  }
}

}  // namespace

std::string place(const Page& page, const Frame& frame) {
  if (frame.line <= 0) return module_place(frame);
  return fmt::format("{}:{}",
                     frame.origin == Origin::User ? page.short_path(frame.file) : base_name(frame.file),
                     frame.line);
}

void write_stack(Page& page, const Stack& stack, size_t own_limit) {
  if (stack.frames.empty()) return page.line(kStackIndent, {{"no stack was recorded", Style::Faint}});
  if (stack.focus == Origin::Runtime) return write_runtime_stack(page, stack, own_limit);
  const auto is_library = [&](const Frame* frame) { return !stack.owns(*frame); };
  const Frame* site = site_frame(stack);
  Frames rest = stack.frames;
  // A stripped program's _start has no name, and would pass for the user's code.
  if (rest.size() > 2 && rest[rest.size() - 2]->function.starts_with("__libc_start_main")) {
    rest = rest.first(rest.size() - 1);
  }
  for (size_t shown = 0; shown < own_limit; ++shown) {
    const size_t run = leading(rest, is_library);
    if (run == rest.size()) break;
    write_library_run(page, rest.first(run));
    rest = rest.subspan(run);

    const Frame& frame = *rest.front();
    const size_t repeats = leading(rest, [&](const Frame* next) {
      return next == &frame ||
             (next->line > 0 && next->line == frame.line && next->function == frame.function);
    });
    write_own_frame(page, frame, repeats);
    if ((shown == 0 || &frame == site) && !frame.source.empty()) {
      page.line(kStackIndent, {{fmt::format("{:>6} | ", frame.line), Style::Faint}, {frame.source}});
    }
    rest = rest.subspan(repeats);
  }
  write_callers(page, stack, rest);
}

std::string describe_site(const Page& page, const Stack& stack) {
  const Frame* frame = site_frame(stack);
  if (frame == nullptr) return "an unknown place";
  if (frame->function.empty()) return place(page, *frame);
  return fmt::format("{} at {}", clipped(frame->bare_function, kLibraryNameLimit), place(page, *frame));
}

}  // namespace whofreed::report
