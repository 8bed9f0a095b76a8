#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "rocwood/error.hpp"
#include "rocwood/version.hpp"

namespace rocwood::cli {
namespace {

constexpr std::size_t kHelpColumn = 30;
constexpr std::size_t kCommandColumn = 17;
constexpr std::size_t kMostTypos = 2;

bool is_positional(const Flag& flag) { return !flag.names.starts_with('-'); }

/// "--output" of "-o,--output".
std::string long_name(const Flag& flag) {
  if (flag.names.starts_with('[')) return flag.names.substr(1, flag.names.size() - 2);
  return flag.names.substr(flag.names.rfind(',') + 1);
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  for (const Section& section : command.sections) {
    flags.insert(flags.end(), section.flags.begin(), section.flags.end());
  }
  return flags;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t changed = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

/// " Did you mean X?" for the nearest known word, if one is near.
std::string suggestion(const std::string& word, const std::vector<std::string>& known) {
  std::string words;
  std::size_t least = std::min(kMostTypos, word.size() / 2) + 1;
  for (const std::string& candidate : known) {
    const bool shortened = word.size() > 3 && candidate.starts_with(word);
    const std::size_t distance = shortened ? 1 : edit_distance(word, candidate);
    if (distance >= least) continue;
    least = distance;
    words = fmt::format(" Did you mean {}?", candidate);
  }
  return words;
}

/// One command, as reached by the words in `path`, such as "rocwood train".
class Parser {
 public:
  Parser(const Command& command, std::string path)
      : command_(command), path_(std::move(path)), app_(command.purpose, path_) {
    app_.allow_extras();
    app_.set_help_flag();  // so that it can be added last
    for (const Section& section : command.sections) {
      for (const Flag& flag : section.flags) add(flag)->group(section.title);
    }
    app_.set_help_flag("-h,--help", "Show this help")->group("Help");
    app_.set_version_flag("--version", fmt::format("rocwood {}", version()), "Show the version")
        ->group("Help");
  }

  void run(const std::vector<std::string>& words) {
    for (const Command& inner : command_.commands) {
      if (words.empty() || words[0] != inner.name) continue;
      Parser(inner, path_ + " " + inner.name).run({words.begin() + 1, words.end()});
      return;
    }
    if (!command_.run && !words.empty() && words[0] == "help") {
      std::vector<std::string> asked(words.begin() + 1, words.end());
      asked.emplace_back("--help");
      run(asked);
    } else if (parse(words)) {
      refuse_extras();
      for (const Flag& flag : flags_of(command_)) set(flag);
      command_.run();
    }
  }

 private:
  CLI::Option* add(const Flag& flag) {
    if (is_positional(flag)) return app_.add_option(long_name(flag))->description(flag.help);
    if (flag.value.empty()) {
      return app_.add_flag(flag.names)->description(flag.help)->disable_flag_override();
    }
    return app_.add_option(flag.names)
        ->description(flag.help)
        ->option_text(flag.value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  /// False when the words asked only for help or the version.
  bool parse(const std::vector<std::string>& words) {
    try {
      app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
      return true;
    } catch (const CLI::CallForHelp&) {
      print(help());
    } catch (const CLI::CallForVersion& asked) {
      print(fmt::format("{}\n", asked.what()));
    } catch (const CLI::ParseError& error) {
      // A flag takes whatever word follows it, so only the last word can lack its value.
      const CLI::Option* last = app_.get_option_no_throw(words.back());
      if (last != nullptr && last->get_expected_min() > 0 && last->nonpositional()) {
        refuse(fmt::format("{} needs a value ({}).", words.back(), last->get_option_text()));
      }
      refuse(fmt::format("{}.", error.what()));
    }
    return false;
  }

  [[nodiscard]] std::string help() {
    const auto formatter = std::make_shared<CLI::Formatter>();
    formatter->column_width(kHelpColumn);
    formatter->label("Positionals", "Arguments");
    std::string text = fmt::format("{}\n\nUsage: {}\n", command_.purpose, usage());
    if (!command_.commands.empty()) text += "\nCommands:\n";
    for (const Command& inner : command_.commands) {
      text += fmt::format("  {:<{}}{}\n", inner.name, kCommandColumn, inner.purpose);
    }
    text += "\nExamples:\n";
    for (const std::string& example : command_.examples) text += "  rocwood " + example + "\n";
    text += formatter->make_positionals(&app_);
    for (const std::string& group : app_.get_groups()) {
      const auto options = std::as_const(app_).get_options([&](const CLI::Option* option) {
        return option->get_group() == group && option->nonpositional();
      });
      if (!options.empty()) text += formatter->make_group(group, false, options);
    }
    return text;
  }

  [[nodiscard]] std::string usage() const {
    std::string text = command_.run ? path_ : path_ + " COMMAND";
    for (const Flag& flag : flags_of(command_)) {
      if (is_positional(flag)) text += " " + flag.names;
    }
    return text + " [OPTIONS]";
  }

  void refuse_extras() const {
    std::vector<std::string> extras = app_.remaining();
    std::erase(extras, "--");
    std::vector<std::string> known;
    if (!command_.run) {
      for (const Command& inner : command_.commands) known.push_back(inner.name);
      const std::string listed = quote_list(known, known.size());
      if (extras.empty()) refuse(fmt::format("a command is missing. There are {}.", listed));
      refuse(fmt::format("{} is not a command.{} There are {}.", quote(extras[0]),
                         suggestion(extras[0], known), listed));
    }
    for (const Flag& flag : flags_of(command_)) known.push_back(long_name(flag));
    for (const std::string& word : extras) {
      if (word.size() < 2 || word[0] != '-') continue;
      const std::string name = word.substr(0, word.find('='));
      refuse(fmt::format("{} has no option {}.{}", path_, quote(name), suggestion(name, known)));
    }
    if (!extras.empty()) {
      refuse(fmt::format("{} was not expected. Usage: {}. A list takes commas and no spaces.",
                         quote(extras[0]), usage()));
    }
  }

  void set(const Flag& flag) const {
    const std::string name = long_name(flag);
    const std::vector<std::string>& values = app_.get_option(name)->results();
    if (is_positional(flag) && values.empty() && !flag.names.starts_with('[')) {
      refuse(fmt::format("{} is missing. Usage: {}.", name, usage()));
    }
    if (flag.admit && !values.empty()) flag.admit();
    for (const std::string& value : values) {
      if (value.starts_with("--") && app_.get_option_no_throw(value) != nullptr) {
        refuse(fmt::format("{} needs a value ({}) before {}.", name, flag.value, value));
      }
      try {
        flag.set(value);
      } catch (const OptionError& advice) {
        if (advice.notice().code != "text") throw;  // The library names the option itself.
        throw OptionError(fmt::format("{} is {}; {}", name, quote(value), advice.what()));
      }
    }
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw OptionError(fmt::format("{} See {} --help", reason, path_));
  }

  const Command& command_;
  std::string path_;
  CLI::App app_;
};

}  // namespace

void parse_and_run(const Command& program, const std::vector<std::string>& words) {
  Parser(program, program.name).run(words);
}

}  // namespace rocwood::cli
