// Results as text for people and as JSON for programs.
#pragma once

#include <cstddef>
#include <string>

#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

struct TextOptions {
  std::size_t width = 100;  ///< Sentences wrap here. Tables take up to 80 columns.
  bool details = false;     ///< Every figure but the curves, in place of one screen.
};

/// Safe for a terminal. The wording may change in any version, so programs should read the JSON.
std::string to_text(const Summary& summary, const TextOptions& options = {});
std::string to_text(const Schema& schema, const TextOptions& options = {});

/// One object, in ASCII, as docs/json.md describes. A model's schema adds the key "schema".
std::string to_json(const Summary& summary);
std::string to_json(const Summary& summary, const Schema& schema);

}  // namespace rocwood
