#include "hooks/operator_forms.h"

#include <algorithm>
#include <string_view>

#include "common/elf/paths.h"
#include "shim/base/lock.h"
#include "shim/heap/backend.h"
#include "shim/loader/dynamic_section.h"
#include "shim/process/settings.h"
#include "shim/process/start.h"
#include "shim/record/process_record.h"
#include "shim/stacks/rules.h"

namespace whofreed {

constinit std::atomic<Operators> operators;

namespace {

constexpr size_t kForms = 20;

// The shim's only C++ exports are the operators.
std::array<std::string_view, kForms> operator_symbols() {
  std::array<std::string_view, kForms> symbols;
  size_t count = 0;
  DynamicSection(shim_object()).for_each_definition([&](std::string_view name) {
    if (name.starts_with("_Z") && count < symbols.size()) symbols[count++] = name;
  });
  return symbols;
}

constinit bool has_started_without_operators;

bool is_replaced(std::string_view symbol) {
  const link_map* next = next_definition(symbol).object;
  return definition_ahead_of_shim(symbol).object != nullptr ||
         (next != nullptr && !has_ordinary_operators(*next));
}

}  // namespace

bool has_ordinary_operators(const link_map& object) {
  const std::string_view file = elf::file_name_of(object.l_name);
  return (&object == backend.library() && !backend.is_bypassed()) || file.starts_with("libstdc++") ||
         file.starts_with("libc++");
}

void notice_operators_of(const link_map& object) {
  if (decide_operators() != Operators::Standard || !has_started_without_operators ||
      has_ordinary_operators(object))
    return;
  const DynamicSection section(object);
  // One that only carries a copy of the C++ library loses nothing by the shim's.
  if (section.definition("_Znwm") == nullptr || section.definition("_ZSt15get_new_handlerv") != nullptr)
    return;
  note_gap(trace::kOwnOperators);
  operators = Operators::Replaced;
  withdraw_shim_symbols(operator_symbols());
}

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
  const std::array symbols = operator_symbols();
  const bool replaced =
      is_idle || backend.is_bypassed() || std::any_of(symbols.begin(), symbols.end(), is_replaced);
  has_started_without_operators = next_definition("_Znwm").object == nullptr;
  if (replaced) note_gap(trace::kOwnOperators);
  return operators = replaced ? Operators::Replaced : Operators::Standard;
}

}  // namespace whofreed
