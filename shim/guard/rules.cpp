#include "shim/guard/rules.h"

#include <algorithm>
#include <array>

#include "shim/base/word_map.h"
#include "shim/loader/modules.h"
#include "shim/record/catalog.h"
#include "shim/record/trace_file.h"

namespace whofreed {

constinit bool has_guard_rules;

namespace {

struct GuardedFunction {
  const ActiveRule* rule;
  const Module* module;
  uintptr_t start;
  uintptr_t end;
  const GuardedFunction* next;
};

constinit std::array<ActiveRule, GuardRule::kMost> active_rules{};
constinit size_t rule_count;
constinit trace::GuardRule unrecorded_counters;
constinit const GuardedFunction* guarded_functions;
constinit WordMap rule_by_site;

bool is_at_site(const ActiveRule& rule, trace::Frame frame) {
  const Module* module = module_by_id(static_cast<ModuleId>(frame.module()));
  if (module == nullptr || frame.address() - module->bias != rule.offset) return false;
  std::string_view file = module->path;
  file.remove_prefix(file.rfind('/') + 1);
  return file == rule.name;
}

const ActiveRule* rule_of_function_at(uintptr_t address) {
  for (const GuardedFunction* each = guarded_functions; each != nullptr; each = each->next) {
    if (address >= each->start && address < each->end && each->module->is_loaded) return each->rule;
  }
  return nullptr;
}

const ActiveRule* rule_of_site(const Function& function, std::span<const trace::Frame> frames) {
  for (const ActiveRule& rule : guard_rules()) {
    if (rule.by == GuardRule::By::Function && rule.name == function.name) return &rule;
    if (rule.by == GuardRule::By::Site && std::any_of(frames.begin(), frames.end(), [&](trace::Frame frame) {
          return is_at_site(rule, frame);
        }))
      return &rule;
  }
  if (guarded_functions == nullptr) return nullptr;
  for (const trace::Frame frame : frames) {
    if (const ActiveRule* rule = rule_of_function_at(frame.address())) return rule;
  }
  // A function that ends in `return malloc(n)` or `return xmalloc(n)` jumps there, and leaves no frame.
  for (const trace::Frame frame : frames.first(std::min<size_t>(frames.size(), 2))) {
    if (const ActiveRule* rule = rule_of_function_at(call_target(frame.address() + 1))) return rule;
  }
  return nullptr;
}

void choose_site(SiteId id, const Function& function, std::span<const trace::Frame> frames) {
  if (const ActiveRule* rule = rule_of_site(function, frames)) rule_by_site.store(id, address_of(rule));
}

}  // namespace

void load_guard_rules() {
  all_of_list(keep_text(options.guards), [](std::string_view text) {
    const ActiveRule& rule =
        active_rules[rule_count++] = {GuardRule::parse(text).value_or(GuardRule{}), text};
    if (rule.by != GuardRule::By::Size) sites.watch_new_sites(choose_site);
    return true;
  });
  has_guard_rules = rule_count > 0;
}

void record_guard_rules() {
  for (ActiveRule& rule : guard_rules()) {
    trace::GuardRule record{.text = write_text(rule.text)};
    for (const GuardedFunction* each = guarded_functions; each != nullptr; each = each->next)
      record.functions += each->rule == &rule ? 1 : 0;
    const trace::Ref ref = append(record);
    rule.counters = ref != 0 ? &record_at<trace::GuardRule>(ref) : &unrecorded_counters;
  }
}

std::span<ActiveRule> guard_rules() { return std::span(active_rules).first(rule_count); }

void add_guarded_function(const ActiveRule& rule, uintptr_t start, uintptr_t end) {
  const Module* module = module_at(start);
  if (module == nullptr || rule_of_function_at(start) == &rule) return;
  auto* function = permanent<GuardedFunction>();
  if (function == nullptr) return;
  *function = {&rule, module, start, end, guarded_functions};
  guarded_functions = function;
  ++rule.counters->functions;
}

const ActiveRule* rule_for(const Call& call, size_t size) {
  for (const ActiveRule& rule : guard_rules()) {
    if (rule.by == GuardRule::By::Size && size >= rule.smallest && size <= rule.largest) return &rule;
  }
  if (!sites.has_watcher()) return nullptr;
  return pointer_to<const ActiveRule>(rule_by_site.find(call.actor().site));
}

}  // namespace whofreed
