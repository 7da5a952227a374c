// The JSON report as plain data.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace whofreed::e2e {

// An object's strings, numbers, booleans and lists of those, as text: `[0,1]`.
using Fields = std::map<std::string, std::string>;

struct Frame {
  std::string function;
  std::string file;
  std::string module;
  int line = 0;
};

struct Event {
  std::string role;
  std::string function;
  Fields thread;
  std::vector<Frame> stack;
};

struct Finding {
  std::string kind;
  std::string severity;
  Fields fields;
  std::vector<Event> events;

  // Throws if there is none.
  [[nodiscard]] const Event& event(const std::string& role) const;
};

struct Process {
  std::vector<std::string> command;
  std::string end;
  uint64_t allocations = 0;
  std::vector<Fields> threads;
  Fields fields;
};

struct Report {
  int status = 0;
  std::vector<Process> processes;
  std::vector<Fields> pools;
  std::vector<Finding> findings;

  // The kinds of the errors and warnings.
  [[nodiscard]] std::vector<std::string> problems() const;
  [[nodiscard]] uint64_t allocations() const;
};

// Throws if `json` is not a report.
Report parse_report(const std::string& json);

}  // namespace whofreed::e2e
