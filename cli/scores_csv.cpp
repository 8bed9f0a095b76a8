#include "cli/scores_csv.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <utility>

#include "base/catalogue/formats.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "rocwood/report.hpp"

namespace rocwood::cli {
namespace {

constexpr std::size_t kFlushSize = 1 << 20;
constexpr std::string_view kParquet = ".parquet";
constexpr std::string_view kOnlyRead[] = {".arrow", ".feather", ".xlsx",     ".xls", ".ods",
                                          ".dta",   ".sav",     ".sas7bdat", ".xpt"};

std::string extension_of(const Output& output) {
  std::string extension = std::filesystem::path(output.path()).extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

ParquetEncoder parquet_encoder(const Output& output, const ScoreColumns& columns) {
  ParquetEncoder encoder = converters.to_parquet ? converters.to_parquet(columns) : nullptr;
  if (!encoder) throw msg::parquet_needs_formats(output.path());
  return encoder;
}

std::vector<std::string> score_columns(const Model& model, std::size_t reasons) {
  std::vector<std::string> names = {"score", "probability", "prediction"};
  if (model.review_threshold()) names.emplace_back("action");
  for (std::size_t i = 1; i <= reasons; ++i) names.push_back("reason_" + std::to_string(i));
  return names;
}

/// Whether what follows a sign is a number in some locale, such as 1,234.5, 1e-3 or 5%.
bool is_unsigned_number(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,"), text.size());
  if (text.substr(0, end).find_first_not_of(".,") == std::string_view::npos) return false;
  text.remove_prefix(end);
  if (text.empty()) return true;
  if (text[0] != 'e' && text[0] != 'E') return false;
  text.remove_prefix(text.size() > 1 && (text[1] == '-' || text[1] == '+') ? 2 : 1);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool could_be_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with('=') || text.starts_with('@')) return true;
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  return has_sign && text.size() > 1 && !is_unsigned_number(text.substr(1));
}

/// A column named like one of ours gets a prefix, and more of them until the name is its own.
std::string header_name(std::string name, const std::vector<std::string>& others,
                        const std::vector<std::string>& own) {
  if (std::ranges::count(own, name) == 0) return name;
  while (std::ranges::count(others, name) + std::ranges::count(own, name) > 0)
    name.insert(0, "input_");
  return name;
}

}  // namespace

Output* scores_output(Files& files, std::string_view flag, std::string path) {
  Output* const output = files.output(flag, std::move(path));
  if (output == nullptr) return nullptr;
  const std::string extension = extension_of(*output);
  if (extension == kParquet) parquet_encoder(*output, {});
  if (std::ranges::count(kOnlyRead, extension) > 0) {
    tell("warning", sentence(msg::scores_are_csv(output->path())));
  }
  return output;
}

CsvRows::CsvRows(Output& output, const std::vector<std::string>& leading,
                 const std::vector<std::string>& own, const ScoreColumns& types)
    : output_(output), terminal_(output.is_terminal()), parquet_(extension_of(output) == kParquet) {
  if (parquet_) output.encode_with(parquet_encoder(output, types));
  for (const std::string& name : leading) cell(header_name(name, leading, own));
  for (const std::string& name : own) cell(name);
  pending_.back() = '\n';
}

void CsvRows::cell(std::string_view text) { add_safe(safe_cell(text)); }

void CsvRows::end_row() {
  pending_.back() = '\n';
  if (pending_.size() >= kFlushSize) flush();
}

bool CsvRows::flush() {
  const bool read = output_.write(pending_);
  pending_.clear();
  return read;
}

std::string CsvRows::safe_cell(std::string_view text) const {
  std::string plain = terminal_ ? printable(text) : std::string(text);
  if (!parquet_ && could_be_formula(plain)) plain.insert(0, 1, '\'');
  // Some spreadsheets also split at semicolons and tabs.
  if (plain.find_first_of(",\"\r\n;\t") == std::string::npos) return plain;
  std::string quoted = "\"";
  for (const char letter : plain) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void CsvRows::number(double value) {
  if (!std::isnan(value)) {
    std::array<char, 32> digits = {};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    pending_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  }
  pending_ += ',';
}

ScoresCsv::ScoresCsv(Output& output, Model model, const std::vector<std::string>& leading_columns,
                     bool are_kept, std::size_t reasons)
    : CsvRows(output, leading_columns, score_columns(model, reasons),
              {{model.schema().classes.negative, model.schema().classes.positive},
               are_kept ? leading_columns : std::vector<std::string>()}),
      model_(std::move(model)),
      reasons_(reasons),
      positive_(safe_cell(model_.schema().classes.positive)),
      negative_(safe_cell(model_.schema().classes.negative)) {}

void ScoresCsv::end_with(double score, std::span<const Reason> reasons) {
  const bool scored = !std::isnan(score);
  number(score);
  number(scored ? model_.probability(score) : score);
  add_safe(!scored ? std::string_view() : model_.flags(score) ? positive_ : negative_);
  if (model_.review_threshold()) add_safe(scored ? name(model_.action(score)) : std::string_view());
  for (std::size_t i = 0; i < reasons_; ++i) {
    cell(i < reasons.size() ? to_text(reasons[i], model_.schema()) : "");
  }
  end_row();
}

}  // namespace rocwood::cli
