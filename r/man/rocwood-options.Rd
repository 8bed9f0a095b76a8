% `make docs` writes this from src/spec/table.cpp. Edit that, and not this file.
\name{rocwood-options}
\alias{rocwood-options}
\title{Options of Training, Tuning and Thresholds}
\description{
  Each option has the name of the command line's flag, with underscores for dashes. \code{NULL}
  stands for the default, and \code{"none"} for none. A share may be a percentage, such as
  \code{"5\%"}. Where both a count and a share will do, \code{1L} is a count and \code{"100\%"} is
  a share.

  Without a \code{seed}, training draws one from R's generator, so \code{\link{set.seed}} fixes the
  model. With \code{seed = 0} it is the model that the command line trains.
}
\section{Method}{\describe{
  \item{\code{method = "forest"}}{forest, boost (boosted trees) or additive.}
}}
\section{Threshold (set by a limit, by costs, or to a fixed score)}{\describe{
  \item{\code{max_far}}{Promise to flag at most this share of negatives. It takes a share above 0 and below 1, such as 0.05.}
  \item{\code{max_miss}}{Promise to miss at most this share of positives. With a limit on false alarms too, the rows between the two thresholds need review. It takes a share above 0 and below 1, such as 0.05.}
  \item{\code{max_alerts}}{Promise to flag at most this share of all rows. It takes a share above 0 and below 1, such as 0.05.}
  \item{\code{min_precision}}{Promise that at least this share of alerts is positive. It takes a share above 0 and below 1, such as 0.05.}
  \item{\code{cost_miss}}{Minimise expected cost, with this cost for a miss. It takes a number above 0 and at most 1e+100.}
  \item{\code{cost_false_alarm}}{Minimise expected cost, with this cost for a false alarm. If only one of the two costs is given, the other is 1. It takes a number above 0 and at most 1e+100.}
  \item{\code{threshold}}{Flag rows that score above this; with no rule it is 0.5. It takes a number from 0 to 1, or -1 to flag every row.}
  \item{\code{confidence = 0.95}}{Of the promise and of intervals. It takes a share from 0.5 to below 1, such as 0.95.}
  \item{\code{holdout}}{Keep these rows from all trees, for an exact promise. It takes a share above 0 and below 1, such as 0.05.}
  \item{\code{prevalence}}{The share of positives in use, if unlike these rows. Probabilities, precision and costs are then for that share. It takes a share from 1e-15 to below 1, such as 0.05.}
  \item{\code{every_segment = FALSE}}{Keep the limit in each of the segments, with one threshold.}
  \item{\code{periods}}{Periods in the backtest of rows with times; without it, up to 8. Each has about as many rows, and together they are the later half of the rows. It takes a whole number from 3 to 100.}
  \item{\code{block_size}}{The side of a spatial block; without it, there are about 100. It is in the units of the coordinates. It takes a number from 1e-100 to 1e+100.}
}}
\section{Analysis}{\describe{
  \item{\code{unlabeled = FALSE}}{The negative class is unlabeled and hides positives.}
  \item{\code{importance = FALSE}}{Measure how much each class relies on each feature.}
  \item{\code{copies = "auto"}}{Keep identical rows as a group: auto, together, apart. With auto they stay together if they repeat far more often than chance explains.}
  \item{\code{seed}}{Of every random draw. It takes a whole number from 0 up.}
  \item{\code{oob = TRUE}}{Score the training rows out of bag. Figures, calibration and every threshold but a fixed one need this or a holdout.}
}}
\section{Trees}{\describe{
  \item{\code{trees = 500}}{Trees in the forest. It takes a whole number from 1 to 1,000,000.}
  \item{\code{max_depth}}{Most splits above a leaf. Without it, trees grow until their leaves are pure. It takes a whole number from 1 to 1,000,000,000.}
  \item{\code{max_bins = 256}}{Bins per feature; 0 or none gives exact splits. It takes a whole number from 2 to 1,000,000,000, or 0 for exact splits.}
  \item{\code{voting = "soft"}}{soft: a leaf votes its share; hard: 0 or 1.}
  \item{\code{max_features = "sqrt"}}{Features per split: a count, a share, sqrt or log2. None means all of them. It takes a whole number from 1 to 1,000,000,000, a share above 0 and at most 1, sqrt or log2.}
  \item{\code{min_leaf = 1}}{Fewest draws in a leaf. A row drawn twice counts twice. With weights, a row of mean weight counts once. It takes a whole number from 1 to 1,000,000,000.}
  \item{\code{criterion = "gini"}}{The impurity that splits lower: gini or entropy.}
  \item{\code{splitter = "auto"}}{best, random for extremely randomised trees, or auto. With unlabeled rows, auto gives random cuts to more trees the fewer the positives are. Otherwise it is best.}
  \item{\code{additive_share}}{The share of the score that additive members give. Without it, the share is 0.4 with unlabeled rows and per-class samples, and otherwise 0. It takes a share from 0 to below 1, such as 0.05.}
}}
\section{Each tree's sample in a forest}{\describe{
  \item{\code{sampling = "auto"}}{auto, bootstrap or per-class. With a sample size or unlabeled rows, auto is per-class, and otherwise the bootstrap.}
  \item{\code{sample_positives}}{Positives per tree: a count, or a share of the class. Without it, a per-class sample takes as many as 63.2\% of the smaller class. It takes a whole number from 1 to 1,000,000,000, or a share above 0 and at most 1.}
  \item{\code{sample_negatives}}{Negatives per tree, in the same way. It takes a whole number from 1 to 1,000,000,000, or a share above 0 and at most 1.}
  \item{\code{replace = FALSE}}{Draw per-class samples with replacement.}
}}
\section{Boosters}{\describe{
  \item{\code{members = 10}}{How many boosters. Each leaves out a fifth of the rows, so every five give a row one out-of-bag vote. It takes a whole number from 1 to 1,000.}
  \item{\code{trees = 2000}}{Most trees in one booster. It takes a whole number from 1 to 1,000,000.}
  \item{\code{patience = 20}}{Stop after this many trees that do not help. A trial on rows set aside settles each booster's number of trees. With 0 or none there is no trial, and it grows them all. It takes a whole number from 0 to 1,000,000.}
  \item{\code{learning_rate = 0.05}}{The share of its full step that each tree takes. It takes a share above 0 and at most 1.}
  \item{\code{asymmetry = 1.0}}{A positive's loss counts as so many negatives'. It takes a number from 0.0001 to 10,000.}
  \item{\code{subsample = 0.8}}{The share of a booster's rows that each tree gets. It takes a share above 0 and at most 1.}
  \item{\code{max_features = 0.5}}{Features per tree. None means all of them. A share gives at least four, and counts derived features too. It takes a whole number from 1 to 1,000,000,000, a share above 0 and at most 1, sqrt or log2.}
  \item{\code{max_leaves = 24}}{Most leaves in a tree. It takes a whole number from 2 to 4,096.}
  \item{\code{max_depth}}{Most splits above a leaf. It takes a whole number from 1 to 1,000,000,000.}
  \item{\code{min_leaf = 5}}{Fewest rows in a leaf. It takes a whole number from 1 to 1,000,000,000.}
  \item{\code{l2 = 2.0}}{The penalty on the square of a leaf's value. It takes a number from 0 to 1,000,000.}
  \item{\code{max_bins = 256}}{Bins per feature, at most 256. It takes a whole number from 2 to 256, since boosters have no exact splits.}
  \item{\code{splitter = "best"}}{best, or random to draw each feature's cut.}
  \item{\code{max_derived = 32}}{Most features that a booster derives; 0 for none. They are statistics of levels, and differences and ratios of numbers. It takes a whole number from 0 to 256.}
}}
\section{Additive members}{\describe{
  \item{\code{members = 10}}{How many members. Each leaves out a fifth of the rows, so every five give a row one out-of-bag vote. It takes a whole number from 1 to 1,000.}
  \item{\code{knots = 5}}{Places where a number's curve may bend. It takes a whole number from 0 to 32.}
  \item{\code{l2}}{The penalty on squared coefficients. Without it, a trial on rows set aside chooses one for each member. It takes a number from 0.001 to 1,000,000.}
}}
\section{Running}{\describe{
  \item{\code{threads = 0}}{Results do not depend on it; 0 uses every processor. It takes a whole number from 0 to 4,096.}
}}
\section{Only in rocwood_tune}{\describe{
  \item{\code{budget}}{End the search after this many seconds. If they run out, the result depends on the machine's speed. It takes a number above 0.}
}}
\section{Only in rocwood_threshold}{\describe{
  \item{\code{calibrate = FALSE}}{Fit the model's probabilities to the labelled rows too.}
}}
