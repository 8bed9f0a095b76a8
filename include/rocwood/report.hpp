// Results as text and HTML for people, and as JSON for programs.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "rocwood/compare.hpp"
#include "rocwood/explain.hpp"
#include "rocwood/monitor.hpp"
#include "rocwood/study.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace ROCWOOD_API rocwood {

struct TextOptions {
  std::size_t width = 100;  ///< Sentences wrap here. Tables take up to 80 columns.
  bool details = false;     ///< Every figure but the curves, in place of one screen.
  Spelling spelling = {};
};

/// Safe for a terminal. The wording may change in any version, so programs should read the JSON.
std::string to_text(const Summary& summary, const TextOptions& options = {});
std::string to_text(const Schema& schema, const TextOptions& options = {});
std::string to_text(const Comparison& comparison, const TextOptions& options = {});
std::string to_text(const Monitoring& monitoring, const TextOptions& options = {});
std::string to_text(const SplitDimensionStudy& study, const TextOptions& options = {});
std::string to_text(const ClassSamplingStudy& study, const TextOptions& options = {});
std::string to_text(const OneSidedNoiseStudy& study, const TextOptions& options = {});

/// Such as "amount = 1250 (+0.214)". It holds the name and the level as they are, safe or not.
std::string to_text(const Reason& reason, const Schema& schema);

/// One object, in ASCII, as docs/reference/json.md describes. A schema adds the key "schema".
std::string to_json(const Summary& summary, const Spelling& spelling = {});
std::string to_json(const Summary& summary, const Schema& schema, const Spelling& spelling = {});
std::string to_json(const Comparison& comparison, const Spelling& spelling = {});
std::string to_json(const Monitoring& monitoring, const Spelling& spelling = {});
std::string to_json(const SplitDimensionStudy& study, const Spelling& spelling = {});
std::string to_json(const ClassSamplingStudy& study, const Spelling& spelling = {});
std::string to_json(const OneSidedNoiseStudy& study, const Spelling& spelling = {});

struct HtmlOptions {
  std::string subject = {};  ///< What the report is about, such as a file's name, for its title.
  Spelling spelling = {};
};

/// One page in UTF-8 that needs no other file and no network. Its look may change in any version.
std::string to_html(const Summary& summary, const HtmlOptions& options = {});
std::string to_html(const Comparison& comparison, const HtmlOptions& options = {});
std::string to_html(const Monitoring& monitoring, const HtmlOptions& options = {});
std::string to_html(const SplitDimensionStudy& study, const HtmlOptions& options = {});
std::string to_html(const ClassSamplingStudy& study, const HtmlOptions& options = {});
std::string to_html(const OneSidedNoiseStudy& study, const HtmlOptions& options = {});

/// Saves a view, or any other bytes. It replaces the file whole or not at all. Throws FileError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace rocwood
