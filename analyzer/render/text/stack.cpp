#include <fmt/core.h>

#include <span>

#include "analyzer/findings/bug_key.h"
#include "analyzer/prose.h"
#include "analyzer/render/text/stack.h"
#include "analyzer/symbols/names.h"
#include "analyzer/symbols/origin.h"

namespace whofreed::report {
namespace {

constexpr size_t kStackIndent = 4;
constexpr size_t kOwnNameLimit = 80;
constexpr size_t kLibraryNameLimit = 60;
constexpr size_t kLibrariesNamed = 2;

std::string module_place(const Frame& frame) {
  if (frame.module.empty()) return fmt::format("{:#x}", frame.offset);
  return fmt::format("{}+{:#x}", base_name(frame.module), frame.offset);
}

template <typename Test>
size_t leading(std::span<const Frame* const> frames, Test test) {
  return static_cast<size_t>(std::find_if_not(frames.begin(), frames.end(), test) - frames.begin());
}

}  // namespace

std::string place(const Display& display, const Frame& frame) {
  if (frame.line <= 0) return module_place(frame);
  return fmt::format("{}:{}",
                     frame.origin == Origin::User ? display.short_path(frame.file) : base_name(frame.file),
                     frame.line);
}

std::string describe_site(const Display& display, const Stack& stack) {
  const Frame* frame = site_frame(stack);
  if (frame == nullptr) return "an unknown place";
  if (frame->function.empty()) return place(display, *frame);
  return fmt::format("{} at {}", clipped(frame->bare_function, kLibraryNameLimit), place(display, *frame));
}

std::string describe_site(const Display& display, const Event* event) {
  return event != nullptr ? describe_site(display, *event->stack) : describe_site(display, Stack{});
}

const std::string& StackWriter::name_of(const Frame& frame, size_t limit) {
  const auto [entry, is_new] = names_.try_emplace({&frame, limit}, "??");
  if (is_new && !frame.function.empty()) entry->second = shortened(frame.function, limit);
  return entry->second;
}

void StackWriter::write_own_frame(const Frame& frame, size_t repeats) {
  const std::string remark = repeats > 1 ? fmt::format("  ({} times)", with_commas(repeats)) : "";
  page_.line(kStackIndent - 2, {{"> "},
                                {name_of(frame, kOwnNameLimit), Style::Strong},
                                {"  "},
                                {place(page_.display(), frame), Style::Place},
                                {remark, Style::Faint}});
}

void StackWriter::write_library_frame(const Frame& frame) {
  page_.line(kStackIndent,
             {{fmt::format("{}  {}", name_of(frame, kLibraryNameLimit), place(page_.display(), frame)),
               Style::Faint}});
}

void StackWriter::write_skipped(Frames frames) {
  std::vector<std::string> libraries;
  for (const Frame* frame : frames) {
    std::string library(base_name(frame->module));
    if (contains(frame->file, "/include/c++/") || is_in_library(*frame, {"libstdc++", "libc++"}))
      library = "the C++ library";
    if (library.empty()) library = "generated code";
    if (std::count(libraries.begin(), libraries.end(), library) == 0) libraries.push_back(library);
  }
  page_.line(
      kStackIndent,
      {{fmt::format("... {} in {}", counted(frames.size(), "frame"), join_some(libraries, kLibrariesNamed)),
        Style::Faint}});
}

// Of a run of library frames, the one that matters is the outermost: the call that the user's code made.
void StackWriter::write_library_run(Frames frames) {
  if (frames.size() > 2) {
    write_skipped(frames.first(frames.size() - 1));
    frames = frames.last(1);
  }
  for (const Frame* frame : frames) write_library_frame(*frame);
}

// Sums up the frames that were not shown. What only starts a process or thread says nothing.
void StackWriter::write_callers(const Stack& stack, Frames rest) {
  const size_t before_exit = leading(rest, [](const Frame* frame) { return frame->function != "exit"; });
  const size_t runtime = leading(rest, [](const Frame* frame) { return frame->origin == Origin::Runtime; });
  if (before_exit < rest.size()) {
    write_library_run(rest.first(before_exit + 1));
  } else if (runtime < rest.size()) {
    write_skipped(rest);
  } else if (stack.truncated && rest.empty() && stack.frames.back()->function != "main") {
    page_.line(kStackIndent, {{"... outer frames were not kept", Style::Faint}});
  }
}

void StackWriter::write_runtime_stack(const Stack& stack, size_t limit) {
  const Frames frames = stack.frames;
  for (const Frame* frame : frames.first(std::min(limit, frames.size()))) write_library_frame(*frame);
  if (frames.size() > limit) write_skipped(frames.subspan(limit));
  if (!stack.truncated) {
    page_.line(kStackIndent, {{"(a function of the program that ended in this call may have left no frame)",
                               Style::Faint}});
  }
}

void StackWriter::write(const Stack& stack, size_t own_limit) {
  if (stack.frames.empty()) return page_.line(kStackIndent, {{"no stack was recorded", Style::Faint}});
  if (stack.focus == Origin::Runtime) return write_runtime_stack(stack, own_limit);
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
    write_library_run(rest.first(run));
    rest = rest.subspan(run);

    const Frame& frame = *rest.front();
    const size_t repeats = leading(rest, [&](const Frame* next) {
      return next == &frame ||
             (next->line > 0 && next->line == frame.line && next->function == frame.function);
    });
    write_own_frame(frame, repeats);
    if ((shown == 0 || &frame == site) && !frame.source.empty()) {
      page_.line(kStackIndent, {{fmt::format("{:>6} | ", frame.line), Style::Faint}, {frame.source}});
    }
    rest = rest.subspan(repeats);
  }
  write_callers(stack, rest);
}

}  // namespace whofreed::report
