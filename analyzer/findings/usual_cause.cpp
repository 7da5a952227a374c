#include <csignal>

#include "analyzer/findings/explain.h"
#include "analyzer/findings/gpu_summary.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

using trace::Detail;
using trace::Kind;
using trace::Role;
using trace::Where;

constexpr uint64_t kNullPageSize = 4096;

// The innermost destructor of the user's, if the call was made by one.
const Frame* destructor_in(const Stack& stack) {
  const auto own =
      std::find_if(stack.frames.begin(), stack.frames.end(), [&](auto* f) { return stack.owns(*f); });
  return own != stack.frames.end() && contains((*own)->bare_function, "::~") ? *own : nullptr;
}

bool runs_at_exit(const Stack& stack) {
  return std::any_of(stack.frames.begin(), stack.frames.end(), [](const Frame* frame) {
    return frame->function == "exit" || frame->function == "__run_exit_handlers" ||
           frame->function == "__cxa_finalize";
  });
}

const char* cause_of_double_free(const Finding& finding) {
  if (finding.facts.detail == Detail::EndedInBulk) {
    if (is_gpu(api_of_allocator(finding.allocator)))
      return "a destructor or clean-up that runs after the device's reset. Free the block before the reset.";
    return "an object that outlived its pool's reset or its chunk, and still cleans up after itself.";
  }
  const Event* again = finding.event(Role::BadFree);
  const Event* first = finding.event(Role::Free);
  if (again != nullptr && first != nullptr) {
    if (contains(first->function, "realloc")) {
      return "a copy of the pointer from before realloc moved the block. Only realloc's result is valid.";
    }
    if (first->thread.pid != again->thread.pid) {
      return "fork copied the process between a free and the clearing of its pointer.";
    }
    if (!first->thread.is(again->thread)) {
      return "two threads each take themselves for the last user. Give the block one owner, or count its "
             "references atomically.";
    }
    const Frame* destructor = destructor_in(*again->stack);
    if (destructor != nullptr && destructor_in(*first->stack) != nullptr) {
      return runs_at_exit(*again->stack) && runs_at_exit(*first->stack)
                 ? "a global object that is linked into two modules, so it is built and destroyed twice; or "
                   "two globals that share a pointer."
                 : "an object was copied with its raw pointer, so both copies free it. Give the class copy "
                   "operations of its own, or delete them.";
    }
  }
  return "two owners of one pointer, or a clean-up path that runs twice without clearing it.";
}

const char* cause_of_invalid_free(const Finding& finding) {
  if (finding.facts.where == Where::OtherRank) {
    return "a structure that was sent as bytes, with a pointer in it. Send what it points to, into a block "
           "that the receiver allocates.";
  }
  if (is_gpu(api_of_allocator(finding.allocator))) {
    return "a pointer that was advanced, is uninitialised or overwritten, or came from another allocator or "
           "process.";
  }
  if (finding.is_in_pool()) {
    return "a pointer that was advanced or overwritten, or one from a function that the pool's description "
           "leaves out.";
  }
  switch (finding.facts.where) {
    case Where::Interior:
      return "the pointer was advanced, is a member or base class of a larger object, belongs to a pool, or "
             "came from new[] of a class and went to delete.";
    case Where::Stack:
      return "code that takes ownership was given the address of a local variable.";
    case Where::Static:
      return "code that takes ownership was given a global object or a string literal.";
    case Where::Unmapped:
      return "an uninitialised or overwritten pointer.";
    default:
      return "memory from mmap or another allocator, an overwritten pointer, or a block freed long ago.";
  }
}

const char* mismatched_free(Detail detail) {
  switch (detail) {
    case Detail::WrongSize:
      return "an object deleted through a base class without a virtual destructor, or a container's "
             "allocator given the wrong count.";
    case Detail::WrongInstance:
      return "a block that moved to another thread, device or owner, and went back to that one's pool. Keep "
             "the instance with the block.";
    case Detail::WrongAllocator:
      return "the releasing code does not know which allocator made the block. Pass its deleter along with "
             "it.";
    case Detail::WrongAlignment:
      return "an over-aligned object deleted as another type, or by code built without aligned new.";
    default:
      return "the releasing code does not know how the block was made. malloc pairs with free, new with "
             "delete, and new[] with delete[].";
  }
}

// A vector instruction's fault on a misaligned address names no address.
bool may_be_misaligned_by_guard(const Finding& finding) {
  return finding.facts.signal == SIGSEGV && finding.facts.detail == Detail::None &&
         std::ranges::count(finding.process->options, "--guard-align") > 0;
}

const char* crash(const Finding& finding) {
  const trace::Finding& facts = finding.facts;
  if (facts.detail == Detail::StackOverflow) return "recursion without end, or a very large local array.";
  if (may_be_misaligned_by_guard(finding)) {
    return "--guard-align, and no bug of the program's: this code may count on the alignment that malloc "
           "promises. Run again without that option.";
  }
  if (finding.is_failed_pool_call()) {
    return "the call itself is often legal, and only found the pool's records damaged: by a write past the "
           "end of a block, or by a thread that kept writing to a block after another had freed it. "
           "Otherwise the pool ran out of memory or refused the request; see the program's own output.";
  }
  if (finding.follows_damage) return "the damaged memory. Fix that first; the crash may go with it.";
  if (finding.called_api() == Api::Mpi) {
    return "a buffer, count or handle that is not valid, an error that MPI treats as fatal, or damage done "
           "earlier; see the program's own output.";
  }
  if (facts.detail == Detail::FaultAddress && facts.address < kNullPageSize) return "a null pointer.";
  if (finding.is_fault_near_block() && finding.event(Role::Free) != nullptr)
    return "a pointer that outlived its block.";
  if (finding.is_fault_near_block() && facts.address - facts.block >= facts.size)
    return "an index or a loop that runs past the block.";
  switch (facts.signal) {
    case SIGABRT:
      return "a failed assertion, an uncaught exception or a call of abort; see the program's own output.";
    case SIGFPE:
      return "an integer division by zero, or a floating-point trap that the program enabled.";
    case SIGILL:
    case SIGTRAP:
      return "a trap that the compiler put in, or code built for another processor.";
    default:
      return "a stale, uninitialised or overwritten pointer.";
  }
}

const char* bad_buffer(const Finding& finding) {
  if (finding.facts.detail == Detail::BufferPosted)
    return "a count that stands for \"any length\". Give the block's real capacity.";
  if (finding.called_api() != Api::Mpi)
    return "a size that counts elements where bytes are meant, or a copy meant for another block.";
  return "a block that was sized before this rank knew the size, or for one rank's share; or a count or "
         "datatype that does not match its elements.";
}

const char* cause_of_leak(const Finding& finding) {
  if (!finding.is_on_heap())
    return "a missing free. It is harmless if the block is meant to last as long as the process.";
  return finding.is_indirect_leak()
             ? "these belong to a block that was leaked itself. Fix the direct leaks first."
             : "the last pointer was overwritten or went out of scope before a free, often on an error path.";
}

}  // namespace

std::string usual_cause(const Finding& finding) {
  if (std::string cause = gpu_cause(finding); !cause.empty() && !finding.follows_damage) return cause;
  switch (finding.facts.kind) {
    case Kind::DoubleFree:
      return cause_of_double_free(finding);
    case Kind::InvalidFree:
      return cause_of_invalid_free(finding);
    case Kind::MismatchedFree:
      return mismatched_free(finding.facts.detail);
    case Kind::UseAfterFree:
      return "a pointer that outlived its block, such as into a vector that has since grown or gone out of "
             "scope.";
    case Kind::FreeInFlight:
      return "a missing MPI_Wait. A buffer must stay until its request is complete, even if it is only sent.";
    case Kind::UnevenSize:
      return "a size that is computed from a variable that only some ranks have set, before it is broadcast. "
             "It is harmless if those ranks are meant to hold all the data.";
    case Kind::Leak:
      return cause_of_leak(finding);
    case Kind::Overflow:
      if (finding.has_buffer()) return bad_buffer(finding);
      if (finding.facts.detail == Detail::BeforeStart || (finding.is_access() && finding.offset() < 0))
        return "a negative index, or a pointer that was moved back too far.";
      if (finding.is_access())
        return "an index that is too large, or a block that is too small for its data.";
      return finding.facts.changed_to == finding.facts.size + 1
                 ? "no room for a string's terminating zero, or an index that is one too large."
                 : "a size that counts elements where bytes are meant, or a loop or copy that runs too far.";
    case Kind::WriteAfterFree:
      return "a pointer that outlived the block: in a callback, a cache, or a thread that was not yet done.";
    case Kind::Crash:
      return crash(finding);
    case Kind::CrossThreadFree:
      if (finding.lead) {
        return "two threads share an object that each takes for its own, such as a scratch buffer, and one "
               "replaces the block while the other still uses it. Check whether these two stacks reach the "
               "same object.";
      }
      return "a deliberate hand-off, which is legal. It is a bug if the owner may still use the block.";
    case Kind::GpuError:
      break;
  }
  return "";
}

}  // namespace whofreed::report
