// A result of any type as Python sees it: text, JSON and HTML, each made when it is asked for.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "binding.hpp"
#include "rocwood/report.hpp"

namespace rocwood::python {

struct Views {
  std::function<std::string(const TextOptions&)> text;
  std::function<std::string()> json;
  std::function<std::string(const HtmlOptions&)> html;
  std::vector<Notice> notices;
};

template <class Result>
const std::vector<Notice>& notices_in(const Result& result) {
  if constexpr (requires { result.facts; }) {
    return result.facts.notices;
  } else {
    return result.notices;
  }
}

template <class Result>
Views views_of(Result value) {
  const auto result = std::make_shared<const Result>(std::move(value));
  return {.text = [result](const TextOptions& options) { return to_text(*result, options); },
          .json = [result] { return to_json(*result, as_parameter); },
          .html = [result](const HtmlOptions& options) { return to_html(*result, options); },
          .notices = notices_in(*result)};
}

}  // namespace rocwood::python
