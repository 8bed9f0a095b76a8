// The charts of a summary, and the slider that moves their cursors.
#pragma once

#include <vector>

#include "report/html/chart.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report::html {

inline constexpr const char* kFarTitle = "False alarm rate (FAR)";
inline constexpr const char* kDetTitle = "Detection rate (DET)";

std::vector<Point> points_of(const std::vector<CurvePoint>& curve);

/// Each is empty, and so not drawn, if the summary lacks its figures.
Chart score_chart(const Summary& summary);
Chart roc_chart(const Summary& summary);
Chart log_roc_chart(const Summary& summary);
Chart precision_chart(const Summary& summary);
Chart gains_chart(const Summary& summary);
Chart lift_chart(const Summary& summary);
Chart cost_chart(const Summary& summary);
Chart bound_chart(const Summary& summary, bool positives);
Chart calibration_chart(const Summary& summary);
Chart backtest_chart(const Summary& summary, bool positives);
Chart probability_chart(const Summary& summary);

/// The slider's stops are the points of the ROC curve. This one is at the decision's threshold.
std::size_t chosen_stop(const Summary& summary);

/// The slider, with the counts of both errors. Empty without a ROC curve.
Markup slider(const Summary& summary);

}  // namespace rocwood::report::html
