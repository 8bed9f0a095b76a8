#include "cli/command.hpp"

#include <algorithm>

namespace rocwood::cli {
namespace {

Section filter_flags(Section section, const std::vector<std::string_view>& names, bool keep) {
  std::erase_if(section.flags, [&](const Flag& flag) {
    return (std::find(names.begin(), names.end(), flag.names) != names.end()) != keep;
  });
  return section;
}

}  // namespace

Section Section::without(const std::vector<std::string_view>& names) const {
  return filter_flags(*this, names, false);
}

Section Section::only(const std::vector<std::string_view>& names) const {
  return filter_flags(*this, names, true);
}

Section Section::reworded(std::string_view name, std::string_view help) const {
  Section section = *this;
  for (Flag& flag : section.flags) {
    if (flag.names == name) flag.help = help;
  }
  return section;
}

}  // namespace rocwood::cli
