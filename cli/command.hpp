// A command and its flags as plain values. Only parse.cpp knows the parser behind them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rocwood::cli {

/// Stores a flag's text. If it cannot, it throws OptionError with what to give instead.
using Setter = std::function<void(const std::string&)>;

/// With several values, `set` takes each in turn. Flags are set in the order of a command's
/// sections, whatever their order on the command line.
struct Flag {
  std::string names;  ///< "--trees" or "-o,--output"; or "DATA" or "[DATA]" for a positional.
  std::string value;  ///< What help calls its value, such as "N". Empty for a switch.
  std::string help;
  Setter set;
  std::function<void()> admit = {};  ///< Throws OptionError if earlier flags rule this one out.
};

struct Section {
  std::string title;
  std::vector<Flag> flags;
};

struct Command {
  std::string name;
  std::string purpose;
  std::vector<std::string> examples = {};  ///< Without the program's name.
  std::vector<Section> sections = {};
  std::function<void()> run = {};      ///< It keeps alive what the flags write to.
  std::vector<Command> commands = {};  ///< In place of `run`.
};

/// Sets the flags and runs the command that `words` name, or prints help or the version.
/// Throws OptionError for bad usage.
void parse_and_run(const Command& program, const std::vector<std::string>& words);

}  // namespace rocwood::cli
