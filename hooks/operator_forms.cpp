#include "hooks/operator_forms.h"

#include <string_view>

#include "shim/base/lock.h"
#include "shim/heap/backend.h"
#include "shim/loader/dynamic_section.h"
#include "shim/process/start.h"
#include "shim/record/process_record.h"
#include "shim/stacks/rules.h"

namespace whofreed {

constinit std::atomic<Operators> operators;

namespace {

// The C++ library's operators, and a foreign allocator's, do what the shim's do.
bool is_ordinary_definer(const link_map& object) {
  const std::string_view path = object.l_name;
  const std::string_view file(path.begin() + (path.rfind('/') + 1), path.end());
  return &object == backend.library() || file.starts_with("libstdc++") || file.starts_with("libc++");
}

bool is_replaced(std::string_view symbol) {
  const link_map* next = next_definition(symbol).object;
  return definition_ahead_of_shim(symbol).object != nullptr ||
         (next != nullptr && !is_ordinary_definer(*next));
}

}  // namespace

uintptr_t OperatorForm::next() {
  const uint32_t unloads = rules.unloads;
  if (unloads_seen_ != unloads || next_ == 0) {
    const Lock lock;
    next_ = next_definition(symbol_).address;
    unloads_seen_ = unloads;
  }
  return next_;
}

Operators decide_operators() {
  ensure_started();
  const Lock lock;
  if (operators != Operators::Undecided) return operators;
  bool replaced = backend.is_bypassed();
  // The shim's only C++ exports are the operators.
  DynamicSection(shim_object()).for_each_definition([&](std::string_view name) {
    replaced = replaced || (name.starts_with("_Z") && is_replaced(name));
  });
  if (replaced) note_gap(trace::kOwnOperators);
  return operators = replaced ? Operators::Replaced : Operators::Standard;
}

}  // namespace whofreed
