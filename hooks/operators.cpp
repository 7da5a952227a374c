// Every replaceable form of new and delete.
#include <bit>
#include <cstdlib>
#include <new>
#include <type_traits>

#include "hooks/export.h"
#include "hooks/operator_forms.h"
#include "shim/heap/allocate.h"
#include "shim/heap/release.h"

namespace whofreed {
namespace {

using std::align_val_t;
using Nothrow = const std::nothrow_t&;

constexpr Function kNew{"operator new"};
constexpr Function kNewArray{"operator new[]"};
constexpr Function kDelete{"operator delete"};
constexpr Function kDeleteArray{"operator delete[]"};

template <typename Wanted, typename... Extras>
constexpr bool kHas = (std::is_same_v<Wanted, Extras> || ...);

// The argument of that type, or `absent`.
template <typename Wanted, typename... Extras>
Wanted pick(Wanted absent, Extras... extras) {
  [[maybe_unused]] const auto take = [&]<typename Extra>(Extra extra) {
    if constexpr (std::is_same_v<Extra, Wanted>) absent = extra;
  };
  (take(extras), ...);
  return absent;
}

template <typename... Extras>
Form form_with(Family family, Extras... extras) {
  const auto alignment = static_cast<size_t>(pick(align_val_t{1}, extras...));
  return {family, static_cast<uint8_t>(std::countr_zero(alignment) % 64)};
}

// `Extras` are the operator's further parameters.
template <Family Kind, typename... Extras>
[[gnu::always_inline]] inline void* hook_new(OperatorForm& form, size_t size,
                                             std::type_identity_t<Extras>... extras) {
  using Operator = void*(size_t, Extras...);
  if (are_operators_replaced() && form.next() != 0) [[unlikely]] {
    return pointer_to<Operator>(form.next())(size, extras...);
  }
  const auto alignment = static_cast<size_t>(pick(align_val_t{}, extras...));
  void* block =
      allocate(Call(Kind == Family::New ? kNew : kNewArray, this_caller()),
               {.size = size, .alignment = Request::narrow(alignment), .form = form_with(Kind, extras...)},
               [&](size_t bytes) {
                 return alignment == 0 ? backend.next_malloc(bytes) : backend.next_memalign(alignment, bytes);
               });
  if (block != nullptr) [[likely]] {
    return block;
  }
  // Only the C++ library can call the new-handler and throw.
  if (form.next() == 0) return kHas<Nothrow, Extras...> ? nullptr : (abort(), nullptr);
  block = pointer_to<Operator>(form.next())(size, extras...);
  accept_any_release(block);
  return block;
}

template <Family Kind, typename... Extras>
[[gnu::always_inline]] inline void hook_delete(OperatorForm& form, void* block,
                                               std::type_identity_t<Extras>... extras) {
  if (are_operators_replaced() && form.next() != 0) [[unlikely]] {
    return pointer_to<void(void*, Extras...)>(form.next())(block, extras...);
  }
  if (block == nullptr) return;
  release(Call(Kind == Family::New ? kDelete : kDeleteArray, this_caller()), block,
          {form_with(Kind, extras...), pick(Release::kUnsized, extras...)});
}

}  // namespace
}  // namespace whofreed

using std::align_val_t;
using whofreed::Nothrow;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WHOFREED_FORWARD(hook, family, symbol, types, ...)                                   \
  {                                                                                          \
    static constinit whofreed::OperatorForm form(symbol);                                    \
    return whofreed::hook<whofreed::Family::family WHOFREED_TYPES types>(form, __VA_ARGS__); \
  }
#define WHOFREED_TYPES(...) __VA_OPT__(, ) __VA_ARGS__

// Each form is spelled once, for both `new` and `new[]`.
// clang-format off
#define WHOFREED_OPERATORS(brackets, family, new_symbol, delete_symbol)                                              \
  WHOFREED_EXPORT void* operator new brackets(size_t size)                                                           \
      WHOFREED_FORWARD(hook_new, family, new_symbol, (), size)                                                       \
  WHOFREED_EXPORT void* operator new brackets(size_t size, Nothrow tag) noexcept                                     \
      WHOFREED_FORWARD(hook_new, family, new_symbol "RKSt9nothrow_t", (Nothrow), size, tag)                          \
  WHOFREED_EXPORT void* operator new brackets(size_t size, align_val_t alignment)                                    \
      WHOFREED_FORWARD(hook_new, family, new_symbol "St11align_val_t", (align_val_t), size, alignment)               \
  WHOFREED_EXPORT void* operator new brackets(size_t size, align_val_t alignment, Nothrow tag) noexcept              \
      WHOFREED_FORWARD(hook_new, family, new_symbol "St11align_val_tRKSt9nothrow_t", (align_val_t, Nothrow),         \
                       size, alignment, tag)                                                                         \
  WHOFREED_EXPORT void operator delete brackets(void* block) noexcept                                                \
      WHOFREED_FORWARD(hook_delete, family, delete_symbol, (), block)                                                \
  WHOFREED_EXPORT void operator delete brackets(void* block, size_t size) noexcept                                   \
      WHOFREED_FORWARD(hook_delete, family, delete_symbol "m", (size_t), block, size)                                \
  WHOFREED_EXPORT void operator delete brackets(void* block, Nothrow tag) noexcept                                   \
      WHOFREED_FORWARD(hook_delete, family, delete_symbol "RKSt9nothrow_t", (Nothrow), block, tag)                   \
  WHOFREED_EXPORT void operator delete brackets(void* block, align_val_t alignment) noexcept                         \
      WHOFREED_FORWARD(hook_delete, family, delete_symbol "St11align_val_t", (align_val_t), block, alignment)        \
  WHOFREED_EXPORT void operator delete brackets(void* block, size_t size, align_val_t alignment) noexcept            \
      WHOFREED_FORWARD(hook_delete, family, delete_symbol "mSt11align_val_t", (size_t, align_val_t),                 \
                       block, size, alignment)                                                                       \
  WHOFREED_EXPORT void operator delete brackets(void* block, align_val_t alignment, Nothrow tag) noexcept            \
      WHOFREED_FORWARD(hook_delete, family, delete_symbol "St11align_val_tRKSt9nothrow_t", (align_val_t, Nothrow),   \
                       block, alignment, tag)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

WHOFREED_OPERATORS(, New, "_Znwm", "_ZdlPv")
WHOFREED_OPERATORS([], NewArray, "_Znam", "_ZdaPv")
