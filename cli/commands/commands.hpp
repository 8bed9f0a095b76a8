// The commands, one to a file but for tune, which is in train.cpp. run.cpp lists them.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/flags.hpp"

namespace rocwood::cli {

Command train_command();
Command tune_command();
Command predict_command();
Command evaluate_command();
Command inspect_command();
Command diagnose_command();
Command compare_command();
Command study_command();

inline Flag data_argument(std::string& path) {
  return {"DATA", "", "A table: CSV, ARFF or LIBSVM, plain or gzipped; - is stdin", store(path)};
}

inline Flag model_argument(std::string& path) {
  return {"MODEL", "", "A file from rocwood train -o; - is stdin", store(path)};
}

}  // namespace rocwood::cli
