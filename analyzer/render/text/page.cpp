#include "analyzer/render/text/page.h"

namespace whofreed::report {

std::string_view Page::short_path(std::string_view path) const {
  const std::string& folder = display_.current_folder;
  const bool below =
      !folder.empty() && path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
  return below ? path.substr(folder.size() + 1) : path;
}

}  // namespace whofreed::report
