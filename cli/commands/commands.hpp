// The commands, one to a file but for tune and explain, which are with train and predict. run.cpp
// lists them.
#pragma once

#include <array>
#include <exception>
#include <string>

#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/flags.hpp"
#include "cli/view.hpp"
#include "rocwood/rocwood.hpp"

namespace rocwood::cli {

Command train_command();
Command tune_command();
Command threshold_command();
Command predict_command();
Command explain_command();
Command evaluate_command();
Command monitor_command();
Command inspect_command();
Command diagnose_command();
Command compare_command();
Command study_command();

/// Ends a command that has shown its result with the exit code of --fail-if-broken.
struct Broken : std::exception {};

inline Flag data_argument(std::string& path) {
  return {"DATA", "", "A table: CSV, ARFF or LIBSVM, plain or gzipped; - is stdin", store(path)};
}

inline Flag model_argument(std::string& path) {
  return {"MODEL", "", "A file from rocwood train -o; - is stdin", store(path)};
}

/// What every command is given that reads labelled rows and shows a result.
struct TableArguments {
  std::string data;
  ColumnRoles roles;
  ReadOptions reading;
  ViewOptions view;
  Control control;

  /// The command's files and its `own` flags, and then those that all such commands share.
  std::vector<Section> sections(std::vector<Flag> files,
                                std::initializer_list<std::vector<Section>> own) {
    return joined({{{"Files", std::move(files)}},
                   joined(own),
                   {view_flags(view)},
                   flags_for(reading),
                   flags_for(control)});
  }
};

// Saving a model, in train.cpp.

/// The output of -o, or null without one.
Output* model_output(Files& files, const std::string& path);
/// A command's last step.
void save_and_show(const Model& model, Output* output, View& view);

// The A and B of compare, in contenders.cpp.

/// The column that an argument names, or none if it names a model file.
std::optional<std::string> score_column(const std::string& argument);

Contender load_contender(const std::string& argument, std::optional<double> threshold);

/// Reads the file once, since it may be a pipe, and gives each contender its own table.
Dataset read_for_both(const std::string& path, std::array<Contender, 2>& pair,
                      const ColumnRoles& roles, const ReadOptions& options, const Control& control);

/// The labelled rows of a file, with one column of scores as their only feature.
Dataset read_scores(const std::string& path, const std::string& column, const ColumnRoles& roles,
                    const ReadOptions& options, const Control& control);

}  // namespace rocwood::cli
