// A result of any type as Python sees it: text, JSON and HTML, each made when it is asked for.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "rocwood/report.hpp"

namespace rocwood::python {

struct Views {
  std::function<std::string(const TextOptions&)> text;
  std::function<std::string()> json;
  std::function<std::string()> html;
  std::vector<std::string> warnings;
};

template <class Result>
const std::vector<std::string>& warnings_of(const Result& result) {
  if constexpr (requires { result.facts; }) {
    return result.facts.warnings;
  } else {
    return result.warnings;
  }
}

template <class Result>
Views views_of(Result value) {
  const auto result = std::make_shared<const Result>(std::move(value));
  return {.text = [result](const TextOptions& options) { return to_text(*result, options); },
          .json = [result] { return to_json(*result); },
          .html = [result] { return to_html(*result); },
          .warnings = warnings_of(*result)};
}

}  // namespace rocwood::python
