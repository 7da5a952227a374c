#include "analyzer/findings/bug_key.h"

#include <fmt/format.h>

#include <cctype>
#include <optional>
#include <utility>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using trace::Kind;
using trace::Role;

constexpr size_t kPathFrames = 3;
// Bounds the quadratic comparisons below.
constexpr size_t kMaxOwnFrames = 48;

// The own frames of a stack, innermost first, with each function once so that recursion does not count.
struct CallPath {
  std::vector<const Frame*> frames;
  bool truncated = false;
};

bool same_place(const Frame* a, const Frame* b) {
  if (a->line > 0 || b->line > 0) return a->line == b->line && a->file == b->file;
  return a->offset == b->offset && a->module == b->module;
}

bool same_function(const Frame* a, const Frame* b) {
  return !a->function.empty() && a->function == b->function && a->file == b->file;
}

std::string place_key(const Frame& frame) {
  if (frame.line > 0) return fmt::format("{}:{};", frame.file, frame.line);
  return fmt::format("{}+{:x};", frame.build_id.empty() ? frame.module : frame.build_id, frame.offset);
}

// nvcc launches a kernel through a host function of the kernel's name and line, which calls this stub.
bool is_launch_stub_of(const Frame* stub, const Frame& frame) {
  return stub != nullptr &&
         (contains(stub->bare_function, "__device_stub__Z") ||
          contains(stub->bare_function, "__wrapper__device_stub_")) &&
         contains(stub->bare_function, frame.bare_function.substr(frame.bare_function.rfind(':') + 1));
}

CallPath path_of(const Stack& stack) {
  CallPath path{.truncated = stack.truncated};
  const Frame* callee = nullptr;
  for (const Frame* frame : stack.frames) {
    // All that a launch stub calls is the runtime's, even if it was linked in.
    if (contains(frame->bare_function, "__device_stub_") && stack.focus != Origin::Runtime)
      path.frames.clear();
    if (is_launch_stub_of(std::exchange(callee, frame), *frame) && frame != stack.frames.back()) continue;
    const auto repeats = [&](const Frame* inner) {
      return same_function(inner, frame) || same_place(inner, frame);
    };
    if (!stack.is_in_focus(*frame) || std::any_of(path.frames.begin(), path.frames.end(), repeats)) continue;
    path.frames.push_back(frame);
    if (path.frames.size() == kMaxOwnFrames) return {path.frames, true};
  }
  return path;
}

// xmalloc, safe_free, Pool::allocate: they pass on their caller's request, so the caller is the site.
bool is_wrapper(const Frame& frame) {
  std::string name = frame.bare_function.substr(frame.bare_function.rfind(':') + 1);
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.ends_with("alloc") || name.ends_with("allocate") || name.ends_with("free") ||
         name == "release" || contains(name, "malloc") || contains(name, "calloc") ||
         contains(name, "realloc") || name.starts_with("operator new") || name.starts_with("operator delete");
}

// How many frames it takes to get `wanted` that tell something. One without a name may be a wrapper, so it
// counts for half.
size_t span_of(const CallPath& path, size_t wanted) {
  size_t length = 0;
  for (size_t halves = 0; length < path.frames.size() && halves < 2 * wanted; ++length) {
    const Frame& frame = *path.frames[length];
    if (!is_wrapper(frame)) halves += frame.function.empty() ? 1 : 2;
  }
  return length;
}

Places first_places(const CallPath& path, size_t length) {
  return {path.frames.begin(), path.frames.begin() + static_cast<ptrdiff_t>(length)};
}

std::string key_of(const Places& places) {
  std::string key;
  for (const Frame* frame : places) key += place_key(*frame);
  return key;
}

// Whether frame i of `a` and frame j of `b` are one function with the same callers, as far as is known.
bool meet(const CallPath& a, size_t i, const CallPath& b, size_t j) {
  const size_t a_callers = a.frames.size() - i - 1;
  const size_t b_callers = b.frames.size() - j - 1;
  const size_t shared = std::min(a_callers, b_callers);
  const bool nameless = a.frames[i]->function.empty() && b.frames[j]->function.empty() && shared > 0;
  if (!nameless && !same_function(a.frames[i], b.frames[j])) return false;
  if (a_callers != b_callers && !(a_callers < b_callers ? a : b).truncated) return false;
  for (size_t step = 1; step <= shared; ++step) {
    if (!same_place(a.frames[i + step], b.frames[j + step])) return false;
  }
  return true;
}

// The frame of `path` in the innermost call that all of `paths` happened within.
std::optional<size_t> parting_frame(const CallPath& path, const std::vector<CallPath>& paths) {
  for (size_t i = 0; i < path.frames.size(); ++i) {
    const auto meets_here = [&](const CallPath& other) {
      for (size_t j = 0; j < other.frames.size(); ++j) {
        if (meet(path, i, other, j)) return true;
      }
      return false;
    };
    if (std::all_of(paths.begin(), paths.end(), meets_here)) return i;
  }
  return std::nullopt;
}

// Each path without the callers that all share: those only led to the bug.
std::vector<Places> places_within_shared_call(const std::vector<CallPath>& paths) {
  std::vector<Places> places;
  for (const CallPath& path : paths) {
    const size_t length = span_of(path, kPathFrames);
    const auto parting = parting_frame(path, paths);
    places.push_back(first_places(path, std::min(length, parting.value_or(length))));
    if (parting) places.back().push_back(path.frames[*parting]);
  }
  return places;
}

CallPath path_of(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  return event != nullptr ? path_of(*event->stack) : CallPath{};
}

Places site_of(const Finding& finding, Role role) {
  const Event* event = finding.event(role);
  if (event == nullptr) return {};
  const CallPath path = path_of(*event->stack);
  // In a stripped program, the static CUDA runtime's frames cannot be told from the program's own.
  if (is_driver_function(event->function) && !path.frames.empty() && path.frames.front()->function.empty())
    return path.frames;
  return first_places(path, span_of(path, 1));
}

std::vector<Places> double_free_places(const Finding& finding) {
  std::vector<CallPath> paths{path_of(finding, Role::BadFree), path_of(finding, Role::Free)};
  std::vector<Places> places = places_within_shared_call(paths);
  // If one piece of code made both calls, only the allocation tells this bug from another.
  if (key_of(places[0]) == key_of(places[1])) {
    paths.push_back(path_of(finding, Role::Alloc));
    places = places_within_shared_call(paths);
    places.push_back(site_of(finding, Role::Alloc));
  }
  // Racing frees swap their roles.
  if (key_of(places[1]) < key_of(places[0])) std::swap(places[0], places[1]);
  return places;
}

}  // namespace

std::vector<Places> places_of(const Finding& finding) {
  switch (finding.facts.kind) {
    case Kind::DoubleFree:
      return double_free_places(finding);
    case Kind::Overflow:
      // Its free only tells where the damage was noticed.
      return {site_of(finding, Role::Alloc), site_of(finding, Role::Call)};
    case Kind::Leak:
      return {site_of(finding, Role::Alloc)};
    case Kind::WriteAfterFree:
      if (!finding.lacks_writer()) break;
      return places_within_shared_call({path_of(finding, Role::Free), path_of(finding, Role::Alloc)});
    case Kind::Crash:
      // Which block lies near a stray address may be chance.
      if (!finding.is_failed_pool_call()) return {site_of(finding, Role::Call)};
      break;
    default:
      break;
  }
  return {site_of(finding, Role::BadFree), site_of(finding, Role::Free), site_of(finding, Role::Alloc),
          site_of(finding, Role::Call)};
}

std::string nature_of(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  const auto detail =
      finding.is(Kind::MismatchedFree) || finding.is_indirect_leak() ? facts.detail : trace::Detail::None;
  // What one rank has mapped at a stray address is chance.
  const auto where =
      finding.is_wild_free() && finding.process->has_rank() ? trace::Where::Unknown : facts.where;
  // An interpreter makes all its calls from one place.
  const Event* call = finding.event(Role::Call);
  return fmt::format("{} {} {} {} {} {} {}", static_cast<int>(facts.kind), static_cast<int>(where),
                     static_cast<int>(detail), facts.signal, facts.status, finding.allocator,
                     finding.called_api() != Api::None ? call->function : "");
}

std::string bug_key(const Finding& finding) {
  std::string key = fmt::format("{} {}", static_cast<int>(finding.facts.severity), nature_of(finding));
  for (const Places& places : places_of(finding)) key += '|' + key_of(places);
  return key;
}

std::string site_key(const Stack& stack) {
  const CallPath path = path_of(stack);
  return key_of(first_places(path, span_of(path, 1)));
}

const Frame* site_frame(const Stack& stack) {
  const CallPath path = path_of(stack);
  const auto found = std::find_if(path.frames.begin(), path.frames.end(),
                                  [](const Frame* frame) { return !is_wrapper(*frame); });
  if (found != path.frames.end()) return *found;
  return path.frames.empty() ? nullptr : path.frames.front();
}

}  // namespace whofreed::report
