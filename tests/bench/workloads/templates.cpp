// For clang to parse: large headers, and templates to instantiate.
#include <filesystem>
#include <future>
#include <iostream>
#include <map>
#include <random>
#include <regex>
#include <unordered_map>
#include <variant>

using Value = std::variant<int, double, std::string, std::filesystem::path, std::vector<std::wstring>>;

int main() {
  std::map<std::string, Value> ordered{{"seed", 1}};
  const std::unordered_map<std::string, Value> hashed(ordered.begin(), ordered.end());
  auto narrow = std::async([] { return std::regex_match("text", std::regex("t.*")); });
  auto wide = std::async([] { return std::regex_match(L"text", std::wregex(L"t.*")); });
  std::mt19937 random;
  std::cout << narrow.get() << wide.get() << std::normal_distribution<>()(random) << hashed.size() << '\n';
}
