// The whole public interface. docs/library.md shows it in use.
#pragma once

#include "rocwood/compare.hpp"
#include "rocwood/control.hpp"
#include "rocwood/diagnose.hpp"
#include "rocwood/error.hpp"
#include "rocwood/files.hpp"
#include "rocwood/model.hpp"
#include "rocwood/notice.hpp"
#include "rocwood/option_table.hpp"
#include "rocwood/options.hpp"
#include "rocwood/read.hpp"
#include "rocwood/report.hpp"
#include "rocwood/study.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"
#include "rocwood/tune.hpp"
#include "rocwood/version.hpp"
