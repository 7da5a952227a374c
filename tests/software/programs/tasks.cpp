// Blocks that OpenMP's tasks make on one thread and free on another.
#include <iostream>
#include <map>
#include <string>
#include <vector>

int main() {
  constexpr size_t kTasks = 20000;
  std::vector<std::map<size_t, std::string>> tables(kTasks);
  size_t total = 0;
#pragma omp parallel
  {
#pragma omp single
    for (size_t task = 0; task < kTasks; ++task) {
#pragma omp task firstprivate(task)
      for (size_t key = 0; key < task % 16; ++key) tables[task][key] = std::string(task % 300, 'x');
    }
#pragma omp for schedule(dynamic) reduction(+ : total)
    for (size_t task = 0; task < kTasks; ++task) {
      for (const auto& [key, text] : tables[task]) total += key * text.size();
      tables[task].clear();
    }
  }
  std::cout << total << '\n';
}
